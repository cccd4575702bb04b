import type { Method, PatientResult, ResultOf } from "../../api/predict.ts";
import { type Column, type Table, tableOf } from "../../output/table.ts";
import { percent, renderTable } from "../../output/text.ts";
import type { Prediction, Question, RulePrediction } from "../../prediction/types.ts";
import { describeMainReasons, describeReason, formatChance, formatFactor } from "../../prediction/wording.ts";
import { withCommas } from "../../support/wording.ts";

export interface View {
  method: Method;
  question: Question;
  /** Whether to give every term of each score. */
  explain: boolean;
}

const REASONS_IN_BRIEF = 2;

interface Row<Entry> {
  patientId: string;
  rank: number;
  entry: Entry;
}

function rowsOf<Entry>(results: readonly PatientResult[]): Row<Entry>[] {
  const rows: Row<Entry>[] = [];
  for (const { patientId, predictions } of results) {
    for (let i = 0; i < predictions.length; i++) rows.push({ patientId, rank: i + 1, entry: predictions[i] as Entry });
  }
  return rows;
}

/** Ids, codes and names come again and again, and as labels each is encoded only once. */
function asLabels(column: Column): Column {
  if (column.kind !== "text") return column;
  const numbers = new Map<string, number>();
  const indexes = column.values.map((text) => numbers.get(text) ?? numbers.set(text, numbers.size).size - 1);
  return { name: column.name, kind: "label", labels: [...numbers.keys()], indexes };
}

/** One row for each prediction, for files and programs. */
export function predictionTable(results: readonly PatientResult[], view: View): Table {
  const { rowCount, columns } = textTable(results, view);
  return { rowCount, columns: columns.map(asLabels) };
}

function textTable(results: readonly PatientResult[], { method, question, explain }: View): Table {
  const leading = {
    patient_id: ({ patientId }: Row<unknown>) => patientId,
    rank: ({ rank }: Row<unknown>) => rank,
    code: ({ entry }: Row<{ code: string }>) => entry.code,
  };
  if (method === "backoff") {
    return tableOf(rowsOf<RulePrediction>(results), {
      ...leading,
      confidence: ({ entry }) => entry.confidence,
      name: ({ entry }) => entry.name,
      antecedent: ({ entry }) => entry.rule.antecedent.join("|"),
      consequent: ({ entry }) => entry.rule.consequent.join("|"),
      count: ({ entry }) => entry.rule.count,
    });
  }
  return tableOf(rowsOf<Prediction>(results), {
    ...leading,
    probability: ({ entry }) => entry.probability,
    baseline: ({ entry }) => entry.baseline,
    name: ({ entry }) => entry.name,
    ...lastColumns(question, explain),
  });
}

function lastColumns(
  question: Question,
  explain: boolean,
): Record<string, (row: Row<Prediction>) => string | number | undefined> {
  return {
    ...(explain && {
      because: ({ entry }) => entry.because.map((reason) => describeReason(reason, question)).join(" "),
    }),
    ...(question.target === "period" && { risk_days: () => question.horizonDays }),
  };
}

/** One row for each patient at risk of each disease. */
export function worklistTable(
  results: readonly PatientResult[],
  { question, explain }: View,
  hasReasons: boolean,
): Table {
  const { rowCount, columns } = tableOf(rowsOf<Prediction>(results), {
    patient_id: ({ patientId }) => patientId,
    code: ({ entry }) => entry.code,
    probability: ({ entry }) => entry.probability,
    baseline: ({ entry }) => entry.baseline,
    name: ({ entry }) => entry.name,
    ...(hasReasons && { reasons: ({ entry }: Row<Prediction>) => describeMainReasons(entry) }),
    ...lastColumns(question, explain),
  });
  return { rowCount, columns: columns.map(asLabels) };
}

function strongestRules({ because }: Prediction): string {
  return because
    .filter((reason) => reason.kind === "rule")
    .filter(({ contribution }) => contribution >= Math.log(1.05))
    .slice(0, REASONS_IN_BRIEF)
    .map(
      ({ code, contribution, count, total }) =>
        `${code} ${formatFactor(contribution)} (${withCommas(count)} of ${withCommas(total)})`,
    )
    .join("\n");
}

function explanationOf({ code, name, probability, score, because }: Prediction, question: Question): string {
  const signed = (value: number): string => `${value < 0 ? "" : "+"}${value.toFixed(2)}`.padStart(7);
  return [
    `${code}${name && ` ${name}`}: ${formatChance(probability)}`,
    ...because.map((reason) => `${signed(reason.contribution)}  ${describeReason(reason, question)}`),
    `${signed(score)}  in all: the log-odds of ${formatChance(probability)}.`,
  ].join("\n");
}

/** One patient's list, for people. */
export async function predictionText(result: ResultOf<Method>, { method, question, explain }: View): Promise<string> {
  if (result.predictions.length === 0) return "Nothing to list.";
  const heading = `Likely new diagnoses ${result.meaning}:`;
  const naming = {
    code: ({ code }: { code: string }) => code,
    ...(result.predictions.some(({ code, name }) => name && name !== code) && {
      name: ({ name }: { name: string }) => name,
    }),
  };
  if (method === "backoff") {
    const table = tableOf(result.predictions as RulePrediction[], {
      ...naming,
      confidence: ({ confidence }) => percent(confidence),
      rule: ({ rule }) => `${rule.antecedent.join(" + ")} → ${rule.consequent.join(" + ")}`,
      count: ({ rule }) => rule.count,
    });
    return `${heading}\n\n${await renderTable(table)}`;
  }
  const predictions = result.predictions as Prediction[];
  if (explain) return [heading, ...predictions.map((each) => explanationOf(each, question))].join("\n\n");
  const usesHistory = predictions.some(({ because }) => because.length > 1);
  const showsRules = predictions.some((each) => strongestRules(each) !== "");
  const table = tableOf(predictions, {
    ...naming,
    chance: ({ probability }) => formatChance(probability),
    ...(usesHistory && { baseline: ({ baseline }) => formatChance(baseline) }),
    ...(showsRules && { "odds raised by": strongestRules }),
  });
  const group = predictions[0].because.find((reason) => reason.kind === "baseline")?.group;
  const brackets = showsRules
    ? ` In brackets: the patients who got it, of those with that disease${question.target === "period" ? `, ${result.meaning} of its first record` : ""}.`
    : "";
  const legend = usesHistory
    ? `The baseline is for ${group}.${brackets}\nAdd --explain for every term of each score.`
    : `These are the rates for ${group}, whatever their history.`;
  return `${heading}\n\n${await renderTable(table)}\n\n${legend}`;
}
