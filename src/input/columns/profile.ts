import { parseIcd, possibleVersions } from "../../codes/icd.ts";
import { listingOf } from "../../codes/official.ts";
import type { IcdVersion } from "../../codes/vocabulary.ts";
import { splitCell, styleOf } from "../values/code-cells.ts";
import { dateOrderOf, parseDate } from "../values/date.ts";
import { folded, isMissing } from "../values/text.ts";

/** The first rows of a table. */
export interface Sample {
  columns: readonly string[];
  rows: readonly (readonly (string | null | undefined)[])[];
}

export const SAMPLE_ROWS = 500;

/** What a column's values show of ICD codes. Each share is the lower of that by rows and that by distinct values. */
export interface CodeEvidence {
  /** In an official list, if only as a heading or with a national edition's further characters; and billable. */
  listed: number;
  complete: number;
  /** Whether most begin with a letter, which a count or a cost never does. */
  isLettered: boolean;
  version: IcdVersion;
}

const NO_CODES: CodeEvidence = { listed: 0, complete: 0, isLettered: false, version: 10 };
const MOST_VALUES_JUDGED = 60;
const WRITTEN_DATE = /\d[-/.年 ]\w+[-/.月 ]+\d|^\d\d?[a-z]{3}\d{4}|^[a-z]{3,}\.? \d\d?,|^(?:19|20)\d\d[01]\d[0-3]\d/i;

/** One column of a sample. What is costly to tell is worked out when first asked for. */
export class Profile {
  readonly name: string;
  /** In lower case and without accents, with a space between its words. */
  readonly words: string;
  /** By row, and empty where the value is missing. */
  readonly cells: string[];
  /** The rows of each distinct value. */
  readonly counts = new Map<string, number>();
  readonly filled: number;
  #codes?: CodeEvidence;
  #days?: number[];

  constructor({ columns, rows }: Sample, index: number) {
    this.name = columns[index];
    this.words = folded(this.name.replace(/(?<=[a-z])(?=[A-Z])/g, " ")).replace(/[^\p{L}\d]+/gu, " ");
    const blanks = new Map<string, boolean>();
    // Some exports fill an unused place for a code with zeros.
    const isBlank = (cell: string): boolean => isMissing(cell) || /^0{3,}$/.test(cell);
    this.cells = rows.map((row) => {
      const cell = row[index]?.trim() ?? "";
      if (blanks.getOrInsertComputed(cell, isBlank)) return "";
      this.counts.set(cell, (this.counts.get(cell) ?? 0) + 1);
      return cell;
    });
    this.filled = this.counts.values().reduce((sum, count) => sum + count, 0);
  }

  /** The share of the rows with a value in which that passes the test. */
  share(passes: (value: string) => boolean): number {
    let rows = 0;
    for (const [value, count] of this.counts) if (passes(value)) rows += count;
    return rows / Math.max(1, this.filled);
  }

  /** By row: days since 1970, or NaN. Empty unless nearly all its values are written as dates. */
  get days(): number[] {
    if (this.#days) return this.#days;
    const isWritten = this.share((value) => WRITTEN_DATE.test(value)) >= 0.9;
    const order = isWritten && this.counts.keys().some((value) => dateOrderOf(value) === "mdy") ? "mdy" : "dmy";
    const days = isWritten ? this.cells.map((cell) => parseDate(cell, { order }) ?? Number.NaN) : [];
    this.#days = days.filter((day) => !Number.isNaN(day)).length >= 0.5 * this.filled ? days : [];
    return this.#days;
  }

  get codes(): CodeEvidence {
    this.#codes ??= this.share((value) => /\d\d/.test(value) && value.length > 2) < 0.5 ? NO_CODES : this.#judgeCodes();
    return this.#codes;
  }

  #judgeCodes(): CodeEvidence {
    const cells = [...this.counts].slice(0, MOST_VALUES_JUDGED).map(([text, count]) => ({ text, count }));
    const style = styleOf(cells);
    const judged = cells.map(({ text, count }) => {
      const [code = ""] = splitCell(text, true, style);
      const readings = possibleVersions(code).flatMap((version) => parseIcd(code, version) ?? []);
      const listings = readings.map(listingOf);
      const isLettered = /^[a-z]/i.test(code);
      return {
        count,
        listed: listings.some(
          (each) => each === "complete" || each === "heading" || (each === "extended" && isLettered),
        ),
        complete: listings.includes("complete"),
        isLettered,
        isOlder: readings[0]?.version === 9,
      };
    });
    const shareOf = (key: "listed" | "complete" | "isLettered" | "isOlder"): number => {
      const own = judged.filter((each) => each[key]);
      const rows = (some: typeof judged): number => some.reduce((sum, { count }) => sum + count, 0);
      return Math.min(own.length / judged.length, rows(own) / rows(judged));
    };
    return {
      listed: shareOf("listed"),
      complete: shareOf("complete"),
      isLettered: shareOf("isLettered") > 0.5,
      version: shareOf("isOlder") > 0.5 ? 9 : 10,
    };
  }
}

export function profilesOf(sample: Sample): Profile[] {
  return sample.columns.map((_, index) => new Profile(sample, index));
}

/** The share of the rows that have both in which `other` is what it was in the last row with the same `key`. NaN if no key repeats. */
export function shareConstant(key: Profile, other: Profile): number {
  const seen = new Map<string, string>();
  let [repeats, same] = [0, 0];
  for (const [row, id] of key.cells.entries()) {
    const value = other.cells[row];
    if (id === "" || value === "") continue;
    if (seen.has(id)) repeats++;
    if (seen.get(id) === value) same++;
    seen.set(id, value);
  }
  return same / repeats;
}

/** Whether the two have their values in nearly the same rows. */
export function linesUp(a: Profile, b: Profile): boolean {
  return (
    a.cells.filter((cell, row) => (cell === "") !== (b.cells[row] === "")).length <= 0.05 * Math.max(a.filled, b.filled)
  );
}

/** What the numbered columns of one kind share: `41270-0.3` and `dx12` without their last number. */
export function familyOf({ name }: Profile): string {
  return name.replace(/\d+(?=\D*$)/, "#");
}

export function numberOf({ name }: Profile): number {
  return Number(/\d+(?=\D*$)/.exec(name)?.[0] ?? 0);
}
