import { type Column, type Table, tableOf } from "../output/table.ts";
import type { Prediction, Question, RulePrediction } from "../prediction/types.ts";
import { describeMainReasons, describeReason } from "../prediction/wording.ts";
import type { Method, PatientResult } from "./predict.ts";

export interface View {
  method: Method;
  question: Question;
  /** Whether to give every term of each score. */
  explain: boolean;
}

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
