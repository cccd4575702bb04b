import { SequelaError } from "../../support/errors.ts";
import { checkpoint, type Task } from "../../support/task.ts";
import type { Sample } from "../columns/profile.ts";
import { BATCH_ROWS, type BatchSink } from "./collector.ts";

/** One row of a table, by column name. An array of codes is several diagnoses. */
export type InputRecord = Readonly<Record<string, unknown>> | object;

function cellText(value: unknown, column: string): string {
  if (typeof value === "string") return value;
  if (value === null || value === undefined) return "";
  if (typeof value !== "object") return String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? String(value) : value.toISOString();
  if (Array.isArray(value)) return value.map((each) => cellText(each, column)).join(";");
  throw new SequelaError(`A record's "${column}" is an object. Give text, a number, a Date or an array of codes.`);
}

function checkRecord(record: unknown): asserts record is Record<string, unknown> {
  if (typeof record !== "object" || record === null || Array.isArray(record)) {
    throw new SequelaError('Each record must be an object, such as { patient_id: "1", code: "E11.9" }.');
  }
}

/** Takes in records one at a time. Call `flush` after the last. */
class RowWriter {
  readonly #sink: BatchSink;
  readonly #lastValues: unknown[] = [];
  #rows = 0;

  constructor(sink: BatchSink) {
    this.#sink = sink;
  }

  /** Gives true when it has just completed a batch. */
  add(record: Readonly<Record<string, unknown>>): boolean {
    const { fields } = this.#sink;
    const row = this.#rows++;
    for (let i = 0; i < fields.length; i++) {
      const { column, dictionary, ids } = fields[i];
      const value = record[column];
      const isRepeat = row > 0 && typeof value !== "object" && value === this.#lastValues[i];
      ids[row] = isRepeat ? ids[row - 1] : dictionary.idOfText(cellText(value, column));
      this.#lastValues[i] = value;
    }
    if (this.#rows < BATCH_ROWS) return false;
    this.flush();
    return true;
  }

  flush(): void {
    this.#sink.addBatch(this.#rows);
    this.#rows = 0;
  }
}

export type Records = Iterable<InputRecord> | AsyncIterable<InputRecord>;

/**
 * Reads records in memory. `open` is given the keys seen so far, at the start and again whenever a record brings a
 * new one, and gives nothing while no key holds codes. Gives the number of records that came before one did.
 */
export async function scanRecords(
  records: Records,
  open: (columns: string[]) => BatchSink | undefined,
  task: Task,
): Promise<number> {
  const known = new Set<string>();
  let latestKeys: string[] = [];
  let writer: RowWriter | undefined;
  let withoutCodes = 0;
  function learnKeys(record: object): void {
    const before = known.size;
    latestKeys = Object.keys(record);
    for (const key of latestKeys) known.add(key);
    if (known.size === before) return;
    writer?.flush();
    const sink = open([...known]);
    writer = sink && new RowWriter(sink);
  }
  function add(record: unknown): boolean {
    checkRecord(record);
    let place = 0;
    for (const key in record) {
      if (key === latestKeys[place++]) continue;
      learnKeys(record);
      break;
    }
    if (!writer) withoutCodes++;
    return writer?.add(record) === true;
  }
  if (Symbol.iterator in records) {
    for (const record of records) if (add(record)) await checkpoint(task, "Reading");
  } else {
    for await (const record of records) if (add(record)) await checkpoint(task, "Reading");
  }
  writer?.flush();
  return withoutCodes;
}

/** The first records as a table, and all of them to be read once more. */
export async function sampleRecords(all: Records, most: number): Promise<{ sample: Sample; records: Records }> {
  const iterator = Symbol.iterator in all ? all[Symbol.iterator]() : all[Symbol.asyncIterator]();
  const first: Record<string, unknown>[] = [];
  while (first.length < most) {
    const { done, value } = await iterator.next();
    if (done) break;
    checkRecord(value);
    // A source may hand over one object again and again, with other values.
    first.push({ ...value });
  }
  const columns = [...new Set(first.flatMap(Object.keys))];
  const isText = (value: unknown): boolean =>
    [value].flat().every((each) => Object(each) !== each || each instanceof Date);
  const textOf = (value: unknown): string => (isText(value) ? cellText(value, "") : "");
  const sample = { columns, rows: first.map((record) => columns.map((column) => textOf(record[column]))) };
  if (Array.isArray(all)) return { sample, records: all };
  function* syncRecords(): Generator<InputRecord> {
    yield* first;
    yield* Iterator.from(iterator as Iterator<InputRecord>);
  }
  async function* records(): AsyncGenerator<InputRecord> {
    yield* first;
    yield* { [Symbol.asyncIterator]: () => iterator as AsyncIterator<InputRecord> };
  }
  return { sample, records: Symbol.iterator in all ? syncRecords() : records() };
}
