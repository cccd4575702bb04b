import { kindOfTitle } from "../table-kinds.ts";
import { BadRecord, MOST_NESTING } from "./pieces.ts";

/** Text, numbers, booleans or null, by column. */
export type FlatRow = Record<string, unknown>;

type JsonObject = Record<string, unknown>;

const NUMBER_THAT_PARSING_ALTERS = /[:,[]\s*(?:-?\d{16}|-?\d+\.\d|NaN)/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|NaN/g;

/**
 * Parses JSON with its numbers as they are written: the code 250.10 is not 250.1, ids go beyond 2^53, and Python writes
 * a missing value as NaN.
 */
export function parseKeepingDigits(json: string): unknown {
  if (!NUMBER_THAT_PARSING_ALTERS.test(json)) return JSON.parse(json);
  return JSON.parse(json.replace(STRING_OR_NUMBER, (token) => (token[0] === '"' ? token : `"${token}"`)));
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Within a patient, a visit or a diagnosis, `sex` or `code` means what it says. Within a procedure it does not. */
function columnOf(key: string, parent: string | undefined): string {
  if (parent === undefined) return key;
  const kind = kindOfTitle(parent);
  const subject = { patients: "patient", visits: "visit", diagnoses: "diagnosis", other: undefined }[kind ?? "other"];
  if (subject === undefined) return `${parent}.${key}`;
  if (/^(name|display|text|title)$/i.test(key)) return `${subject}_name`;
  return /^(id|type|number)$/i.test(key) ? `${subject}_${key}` : key;
}

/** The one list that makes rows. Two would multiply each other, so a patient's procedures, say, are passed over. */
function listOfRows(lists: [string, unknown[]][], isOutermost: boolean): [string, unknown[]] | undefined {
  const ofKind = (kind?: string): typeof lists => lists.filter(([key]) => kindOfTitle(key) === kind);
  const known = [...ofKind("diagnoses"), ...ofKind("visits"), ...ofKind("patients")];
  const candidates = known.length === 0 && isOutermost ? ofKind(undefined) : known;
  if (candidates.length > 1) throw new BadRecord("more than one list of diagnoses or visits in a record");
  return candidates[0];
}

function addFields(row: FlatRow, lists: [string, unknown[]][], record: JsonObject, parent?: string, depth = 0): void {
  if (depth > MOST_NESTING) throw new BadRecord(`nested more than ${MOST_NESTING} deep`);
  for (const key in record) {
    const value = record[key];
    if (isObject(value)) addFields(row, lists, value, key, depth + 1);
    else if (!Array.isArray(value)) row[columnOf(key, parent)] = value;
    else if (value.some((each) => typeof each === "object" && each !== null)) lists.push([key, value]);
    else if (value.length > 0) row[columnOf(key, parent)] = value.join(";");
  }
}

function isFlat(record: JsonObject): boolean {
  for (const key in record) if (typeof record[key] === "object" && record[key] !== null) return false;
  return true;
}

/** The rows that a record stands for: one, or one for each diagnosis within it, with what the record says around it. */
export function rowsOf(value: unknown, outer?: FlatRow, parent?: string, depth = 0): FlatRow[] {
  if (depth > MOST_NESTING) throw new BadRecord(`nested more than ${MOST_NESTING} deep`);
  if (Array.isArray(value)) return value.flatMap((each) => rowsOf(each, outer, parent, depth + 1));
  if (!isObject(value)) throw new BadRecord("not a JSON object");
  if (!outer && isFlat(value)) return [value];
  const row = { ...outer };
  const lists: [string, unknown[]][] = [];
  addFields(row, lists, value, parent, depth);
  const [key, list] = listOfRows(lists, depth === 0 && !("code" in row)) ?? [];
  if (!key) return [row];
  // A list with no telling name only wraps the records.
  return kindOfTitle(key) === undefined
    ? rowsOf(list, undefined, undefined, depth + 1)
    : rowsOf(list, row, key, depth + 1);
}
