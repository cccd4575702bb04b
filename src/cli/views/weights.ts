import type { DiseaseWeight, WeightsResult } from "../../api/weights.ts";
import { type Table, tableOf } from "../../output/table.ts";
import { percent, renderTable } from "../../output/text.ts";
import { counted } from "../../support/wording.ts";
import { trialWinner } from "../../weights/assessment.ts";
import type { CrossValidation, NetworkReport } from "../../weights/item-weights.ts";

const ROWS_SHOWN = 20;
const COLUMNS = ["code", "weight", "source", "name", "diagnoses", "share", "position", "importance", "order"] as const;

export function weightsTable(weights: DiseaseWeight[], columns: readonly (keyof DiseaseWeight)[] = COLUMNS): Table {
  return tableOf(weights, Object.fromEntries(columns.map((name) => [name, (row: DiseaseWeight) => row[name]])));
}

export function accuracyText({ folds, accuracy, baselineAccuracy }: CrossValidation): string {
  return `In ${folds}-fold cross-validation the network gets the class of ${percent(accuracy)} of diseases right; always guessing the commonest class gets ${percent(baselineAccuracy)}.`;
}

function networkText({ hiddenSize, examples, epochs, trial, crossValidation }: NetworkReport): string {
  const lines = [
    `The 3-${hiddenSize}-2 network learned from ${counted(examples, "disease")} in ${counted(epochs, "epoch")}.`,
  ];
  if (crossValidation) {
    const { predictedShare, accuracyWherePredicted: right } = crossValidation;
    const among = right === undefined ? "" : `, and right for ${percent(right)} of those`;
    lines.push(accuracyText(crossValidation), `Its outputs are clear for ${percent(predictedShare)}${among}.`);
  }
  if (trial) {
    const row = (label: string, values: number[]): string =>
      label.padEnd(24) + values.map((value) => String(value).padStart(4)).join("");
    const sizes = trial.map((each) => each.hiddenSize);
    const efforts = trial.map((each) => each.epochs);
    lines.push("", row("Trial of hidden sizes", sizes), row("Epochs to the same error", efforts));
    const winner = trialWinner(trial);
    lines.push(`${winner} trains fastest here${winner === hiddenSize ? "." : "; --hidden-size trial uses it."}`);
  }
  return lines.join("\n");
}

/** How many diseases have each weight, by source. */
function classTable(weights: DiseaseWeight[]): Table {
  const levels = [...new Set(weights.map(({ weight }) => weight))].sort((a, b) => b - a);
  const countOf = (source: DiseaseWeight["source"]) => (level: number) =>
    weights.filter((row) => row.weight === level && row.source === source).length;
  return tableOf(levels, {
    weight: (level) => String(level),
    "from knowledge": countOf("knowledge"),
    "from the network": countOf("network"),
    unpredicted: countOf("unpredicted"),
  });
}

export async function weightsText({ mode, weights, network }: WeightsResult): Promise<string> {
  const commonest = weights.toSorted((a, b) => b.diagnoses - a.diagnoses).slice(0, ROWS_SHOWN);
  const sections = [await renderTable(weightsTable(commonest, COLUMNS.slice(0, 6)))];
  if (weights.length > ROWS_SHOWN) {
    sections.push(`The ${ROWS_SHOWN} commonest of ${counted(weights.length, "disease")}. For all, add -o weights.csv.`);
  }
  if (mode === "learned" || mode === "published") sections.push(await renderTable(classTable(weights)));
  if (network) sections.push(networkText(network));
  return sections.join("\n\n");
}
