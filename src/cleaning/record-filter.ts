import type { CodedColumn, RawRecords } from "../input/scan/raw-records.ts";
import { addExcluded, REASONS } from "../input/source/exclusions.ts";
import type { Role } from "../input/source/roles.ts";
import { unparseable } from "../input/values/bad-value.ts";

/** What each of a column's values means, by its number. */
export interface ParsedColumn {
  meanings: Float64Array;
  /** 1 for each value that cannot be parsed, where there are any. Its meaning is NaN. */
  bad?: Uint8Array;
}

/** 1 for each of the values; undefined if there are none. */
function marksOf({ dictionary }: CodedColumn, values: Iterable<number>): Uint8Array | undefined {
  let marks: Uint8Array | undefined;
  for (const id of values) {
    marks ??= new Uint8Array(dictionary.size);
    marks[id] = 1;
  }
  return marks;
}

/** Marks records as left out, and counts the diagnoses of each under the first reason that applies. */
export class RecordFilter {
  /** By record. */
  readonly dropped: Uint8Array;
  readonly #raw: RawRecords;
  readonly #skipBadRows: boolean;

  constructor(raw: RawRecords, skipBadRows: boolean) {
    this.dropped = new Uint8Array(raw.starts.length - 1);
    this.#raw = raw;
    this.#skipBadRows = skipBadRows;
  }

  /** Leaves out the records that have one of these values. */
  drop(column: CodedColumn, values: Iterable<number>, reason: string): void {
    const marks = marksOf(column, values);
    if (!marks) return;
    const { dropped } = this;
    const { ids } = column;
    const { starts, excluded } = this.#raw;
    let diagnoses = 0;
    for (let record = 0; record < ids.length; record++) {
      if (marks[ids[record]] === 0 || dropped[record] === 1) continue;
      dropped[record] = 1;
      diagnoses += starts[record + 1] - starts[record];
    }
    addExcluded(excluded, reason, diagnoses);
  }

  /** The first of these values to stand in a record that is still kept. */
  first(column: CodedColumn, values: Iterable<number>): string | undefined {
    const marks = marksOf(column, values);
    if (!marks) return undefined;
    const { starts } = this.#raw;
    const isByRecord = this.#isByRecord(column);
    for (let record = 0; record < this.dropped.length; record++) {
      if (this.dropped[record] === 1) continue;
      const end = isByRecord ? record + 1 : starts[record + 1];
      for (let i = isByRecord ? record : starts[record]; i < end; i++) {
        if (marks[column.ids[i]] === 1) return column.dictionary.text(column.ids[i]);
      }
    }
    return undefined;
  }

  /**
   * Parses each distinct value, and stops at the first kept row where that fails. Where such rows are to be skipped,
   * it drops them, unless the column is by diagnosis: then that is left to the caller.
   */
  parse(role: Role, column: CodedColumn, parse: (text: string) => number | undefined): ParsedColumn {
    const meanings = new Float64Array(column.dictionary.size);
    const bad: number[] = [];
    for (let id = 0; id < meanings.length; id++) {
      const meaning = parse(column.dictionary.text(id));
      if (meaning === undefined) bad.push(id);
      meanings[id] = meaning ?? Number.NaN;
    }
    const culprit = this.#skipBadRows ? undefined : this.first(column, bad);
    if (culprit !== undefined) throw unparseable(role, culprit);
    if (this.#isByRecord(column)) this.drop(column, bad, REASONS.badRow);
    return { meanings, bad: marksOf(column, bad) };
  }

  #isByRecord(column: CodedColumn): boolean {
    return Object.values(this.#raw.visit).includes(column);
  }
}
