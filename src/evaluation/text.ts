import { type Table, tableOf } from "../output/table.ts";
import { renderTable } from "../output/text.ts";
import { describeQuestion } from "../prediction/wording.ts";
import type { Estimate } from "../statistics/normal.ts";
import { withCommas } from "../support/wording.ts";
import { type Evaluation, LIST_LENGTHS, type MethodResult } from "./evaluation.ts";
import { outcomeSections } from "./outcome-tables.ts";
import { describeSizes } from "./table.ts";
import { describeSplit, inPoints, VERDICT_LENGTH, weightVerdict } from "./wording.ts";

function percent(share: number | undefined): string {
  return share === undefined || Number.isNaN(share) ? "" : `${inPoints(share)}%`;
}

function withInterval({ value, low, high }: Estimate): string {
  return `${inPoints(value)} (${inPoints(low)}-${inPoints(high)})`;
}

const label = (method: MethodResult): string => method.label;

export function hitRateTable({ methods }: Evaluation): Table {
  const columns = LIST_LENGTHS.filter((length) => !Number.isNaN(methods[0].hitRate[length].value)).map((length) => [
    length === "any" ? "Whole list" : `Top ${length}`,
    (method: MethodResult) => withInterval(method.hitRate[length]),
  ]);
  return tableOf(methods, { Method: label, ...Object.fromEntries(columns) });
}

export function listTable({ methods }: Evaluation): Table {
  return tableOf(methods, {
    Method: label,
    "Mean list\nlength": (method) => method.meanListLength,
    "Frequency's hit rate\nat those lengths": (method) => percent(method.baselineAtSameLength),
    "Recall,\ntop 10": (method) => percent(method.recall[10]),
    "Recall,\nwhole list": (method) => percent(method.recall.any),
    Coverage: (method) => percent(method.coverage),
    "Calibration\nerror": (method) => percent(method.calibration?.error),
  });
}

function costTable({ methods }: Evaluation): Table {
  return tableOf(methods, {
    Method: label,
    ...(methods[0].seconds && {
      "Seconds\nto learn": (method: MethodResult) => method.seconds?.learn,
      "Seconds\nto test": (method: MethodResult) => method.seconds?.predict,
    }),
    Rules: (method) => method.rules,
    "Items:rules": (method) => describeSizes(method.ruleSizes, " "),
  });
}

function subgroupTable({ methods }: Evaluation): Table {
  const subgroups = Number.isNaN(methods[0].hitRate[VERDICT_LENGTH].value) ? [] : methods[0].subgroups;
  const columns = subgroups.map(({ by, group, cases }, i) => [
    `${by === "age" ? "age " : ""}${group}\n${withCommas(cases)}`,
    (method: MethodResult) => percent(method.subgroups[i].hitRate[VERDICT_LENGTH].value),
  ]);
  return tableOf(methods, { "Method\ncases": label, ...Object.fromEntries(columns) });
}

function calibrationTable({ methods }: Evaluation): Table {
  const bins = methods.find(({ name }) => name === "combined")?.calibration?.bins ?? [];
  const columns = bins.map((bin, i) => [`bin ${i + 1}`, (side: "predicted" | "observed") => percent(bin[side])]);
  return tableOf(["predicted", "observed"] as const, { " ": (side) => side, ...Object.fromEntries(columns) });
}

function listSections(evaluation: Evaluation): [heading: string, table: Table][] {
  if (evaluation.methods.length === 0) return [];
  return [
    ["Hit rate: % of cases whose list held a true new disease (95% interval)", hitRateTable(evaluation)],
    ["Lists", listTable(evaluation)],
    ["Rules", costTable(evaluation)],
    [`Hit rate in the top ${VERDICT_LENGTH}, by sex and age`, subgroupTable(evaluation)],
    ["Calibration of the combined prediction, from its least to its most likely", calibrationTable(evaluation)],
  ];
}

/** The whole comparison, for people. */
export async function renderEvaluation(evaluation: Evaluation): Promise<string> {
  const sections = [...listSections(evaluation), ...(evaluation.outcomes ?? []).flatMap(outcomeSections)];
  const paragraphs = [
    `Predicting new diseases ${describeQuestion(evaluation.question)}.\n${describeSplit(evaluation)}`,
  ];
  for (const [heading, table] of sections) {
    if (table.columns.length > 1) paragraphs.push(`${heading}\n\n${await renderTable(table)}`);
  }
  const remarks = [weightVerdict(evaluation) ?? [], evaluation.notes].flat();
  return [...paragraphs, remarks.join("\n")].join("\n\n").trimEnd();
}
