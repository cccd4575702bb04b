import { blankLike } from "../../support/typed-arrays.ts";
import type { Ids, RawRecords } from "./raw-records.ts";

/** A run of records, or of their diagnoses. */
export type Batch = [first: number, end: number];

function joined<T extends Ids>(values: T, batches: Batch[]): T {
  const result = blankLike(values, values.length);
  let size = 0;
  for (const [first, end] of batches) {
    result.set(values.subarray(first, end), size);
    size += end - first;
  }
  return result;
}

function shift(values: Int32Array, first: number, end: number, by: number): void {
  for (let i = first; i < end; i++) values[i] += by;
}

/** Threads deliver their batches in any order. This lays the records out as `batches` lists them. */
export function putInOrder(raw: RawRecords, batches: Batch[]): void {
  if (batches.every(([first], i) => first === (batches[i - 1]?.[1] ?? 0))) return;
  const { starts } = raw;
  const rows = batches.map(([first, end]): Batch => [starts[first], starts[end]]);
  for (const column of Object.values(raw.visit)) column.ids = joined(column.ids, batches);
  for (const column of Object.values(raw.diagnosis)) column.ids = joined(column.ids, rows);
  let size = 0;
  for (const [i, [first, end]] of rows.entries()) {
    shift(starts, ...batches[i], size - first);
    size += end - first;
  }
  raw.starts = joined(starts, batches);
  raw.starts[starts.length - 1] = size;
}
