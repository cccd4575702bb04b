import { type Dictionary, EMPTY } from "../input/scan/dictionary.ts";
import { type CodedColumn, idsFor } from "../input/scan/raw-records.ts";
import type { Role } from "../input/source/roles.ts";
import { BadValue } from "../input/values/bad-value.ts";
import { isFooterText, isNoId, tidyId } from "../input/values/text.ts";

/** What spreadsheets leave of a long number, such as 1.23457E+11, or floats of one beyond 2^53. */
const ROUNDED = /^-?\d[.,](?:\d{1,5}E\+1[1-5]|\d+E\+(?:1[6-9]|[2-9]\d)|\d{14}E\+15)$/i;

const DIGIT = 1;
const UNUSUAL = 2;
/** A table, since a test of each byte of a random id would be mispredicted half the time. */
const BYTE_KINDS = new Uint8Array(256).fill(UNUSUAL).fill(0, 45, 123).fill(DIGIT, 48, 58);
const DOT = 46;

/** Whether a value has a digit, and no byte outside "-" to "z" that could need a second look. Nearly every id passes. */
function isPlainId(bytes: Uint8Array, start: number, length: number): boolean {
  let kinds = 0;
  for (let at = start; at < start + length; at++) kinds |= BYTE_KINDS[bytes[at]];
  return kinds === DIGIT && bytes[start + length - 2] !== DOT;
}

function unusualIds(dictionary: Dictionary): number[] {
  const unusual: number[] = [];
  for (let id = 1; id < dictionary.size; id++) {
    if (!isPlainId(dictionary.bytesOf(id), dictionary.startOf(id), dictionary.lengthOf(id))) unusual.push(id);
  }
  return unusual;
}

/**
 * Unites ids that `tidyId` makes the same, and empties those that mean "nothing". Otherwise ids are
 * text: 007 is not 7. Gives the values that open a footer.
 */
export function tidyIdentifiers(column: CodedColumn, role: Role): number[] {
  const { dictionary } = column;
  const footers: number[] = [];
  const changes: [from: number, to: number][] = [];
  for (const id of unusualIds(dictionary)) {
    const text = dictionary.text(id);
    const tidy = tidyId(text);
    if (ROUNDED.test(tidy)) {
      throw new BadValue(
        role,
        text,
        "is an id that a spreadsheet has rounded, which would merge different people. Export the column as text.",
      );
    }
    if (isFooterText(tidy)) footers.push(id);
    else if (isNoId(tidy)) changes.push([id, EMPTY]);
    else if (tidy !== text) changes.push([id, dictionary.idOfText(tidy)]);
  }
  if (changes.length === 0) return footers;
  const tidied = new Int32Array(dictionary.size).map((_, id) => id);
  for (const [from, to] of changes) tidied[from] = to;
  const ids = idsFor(dictionary.size, column.ids.length);
  for (let i = 0; i < ids.length; i++) ids[i] = tidied[column.ids[i]];
  column.ids = ids;
  return footers;
}
