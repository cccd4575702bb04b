import { type Table, tableOf } from "../output/table.ts";
import { type Evaluation, LIST_LENGTHS, type MethodResult, type SubgroupResult } from "./evaluation.ts";
import { outcomeTable } from "./outcome-tables.ts";

interface Row {
  method: MethodResult;
  /** Absent in the method's row for all cases. */
  subgroup?: SubgroupResult;
}

/** One row for each method, then one for each method in each subgroup. */
export function evaluationTable({ methods, cases, outcomes }: Evaluation): Table {
  if (outcomes && methods.length === 0) return outcomeTable(outcomes);
  const rows: Row[] = [
    ...methods.map((method) => ({ method })),
    ...methods.flatMap((method) => method.subgroups.map((subgroup) => ({ method, subgroup }))),
  ];
  const part = ({ method, subgroup }: Row): MethodResult | SubgroupResult => subgroup ?? method;
  const whole = ({ method, subgroup }: Row): MethodResult | undefined => (subgroup ? undefined : method);
  const hitRates = LIST_LENGTHS.flatMap((length) => [
    [`hit_${length}`, (row: Row) => part(row).hitRate[length].value],
    [`hit_${length}_low`, (row: Row) => part(row).hitRate[length].low],
    [`hit_${length}_high`, (row: Row) => part(row).hitRate[length].high],
  ]);
  return tableOf(rows, {
    method: ({ method }) => method.name,
    group: ({ subgroup }) => (subgroup ? `${subgroup.by} ${subgroup.group}` : "all"),
    cases: ({ subgroup }) => subgroup?.cases ?? cases,
    ...Object.fromEntries(hitRates),
    mean_list_length: (row) => part(row).meanListLength,
    baseline_at_same_length: (row) => whole(row)?.baselineAtSameLength,
    recall_10: (row) => part(row).recall[10],
    recall_any: (row) => part(row).recall.any,
    coverage: (row) => part(row).coverage,
    calibration_error: (row) => part(row).calibration?.error,
    rules: (row) => whole(row)?.rules,
    rule_sizes: (row) => describeSizes(whole(row)?.ruleSizes, "|"),
    learn_seconds: (row) => whole(row)?.seconds?.learn,
    predict_seconds: (row) => whole(row)?.seconds?.predict,
  });
}

/** Each length with its number of rules: "2:950 3:4100". */
export function describeSizes(sizes: readonly number[] | undefined, separator: string): string {
  return (sizes ?? []).flatMap((count, length) => (count > 0 ? [`${length}:${count}`] : [])).join(separator);
}
