import { parseIcd, possibleVersions, splitDaggerPair, splitVersion } from "../../codes/icd.ts";
import { isListed } from "../../codes/official.ts";
import type { IcdVersion } from "../../codes/vocabulary.ts";
import { isMissing, tidyText } from "./text.ts";

/** A distinct value of the code columns, with what the version column says beside it. */
export interface CodeCell {
  text: string;
  version?: IcdVersion;
  /** How many rows have it. */
  count: number;
}

/**
 * How a whole column may be written: 401,9; 4019.0; "I10 - Hypertension"; Denmark's DI109; "401.9, I10" for one diagnosis;
 * or Germany's "I21.9 A", with its certainty and side.
 */
export type CellStyle = "decimal comma" | "trailing zero" | "with title" | "danish" | "both versions" | "certainty";

const TEXT_SEPARATORS = /[;|；]/;
const CODE_SEPARATORS = /[,，、/\s]+/;
/** The slash of a morphology, as in M8140/3, parts nothing. */
const LIST_SEPARATORS = /[,，、\n]|\/(?!\d\b(?!\.))/;
const DANISH = /^D[A-Z]\d\d[\dA-Z]{0,4}$/i;
const GERMAN = /^([A-Z]\d\d(?:\.(?:\d\d?|\d?-))?)[!*+†]? ?([GVAZ])? ?([LRB])?$/i;
/** Where a list of codes with titles goes on to its next code. */
const NEXT_TITLED = /\s*\n\s*|(?<=[)）\]])\s*[,，]\s*|[,，]\s*(?=[A-Z\d]\d[\dA-Z.]+[\s:：\-–—]+\p{L})/u;
const DECIMAL_COMMA = /^\s*(?:\d{1,3}|[A-Z]\d\d\d?),\d\d?\s*$/i;
const NEARLY_ALL = 0.9;
const BEFORE_TITLE = /^([A-Z\d]\d[\dA-Z.x]{1,10})(?:[\s:：\-–—]+[(（]?\p{L}\D|\p{Script=Han})/u;
const AFTER_TITLE = /\p{L}(?:\S?| \d)\s*[(（[]([\dA-Z.x]{3,12})[)）\]]$/u;

/** The code that stands before a title, or in brackets after it. */
function codeBesideTitle(text: string): string | undefined {
  const code = (BEFORE_TITLE.exec(text) ?? AFTER_TITLE.exec(text))?.[1];
  return code && possibleVersions(code).length > 0 ? code : undefined;
}

function rowsOf(cells: CodeCell[]): number {
  return cells.reduce((rows, { count }) => rows + count, 0);
}

export function styleOf(cells: CodeCell[]): CellStyle | undefined {
  const titled = cells.filter(({ text }) => text.length > 6 && codeBesideTitle(tidyText(text)));
  if (titled.length > 0 && rowsOf(titled) >= NEARLY_ALL * rowsOf(cells)) return "with title";
  const isUsual = (share: number, passes: (text: string) => boolean): boolean =>
    cells.length > 0 && rowsOf(cells.filter(({ text }) => passes(text))) >= share * rowsOf(cells);
  if (isUsual(NEARLY_ALL, (text) => DANISH.test(text.trim()))) return "danish";
  if (isUsual(0.5, (text) => text.includes(",") && hasBothVersions(splitIcdList(text)))) return "both versions";
  if (cells.some(({ text }) => /[GVAZLRB]$/.test(text) && hasGermanEnding(text))) return "certainty";
  const dotted = cells.filter(({ text }) => /^\s*\d+\./.test(text));
  if (dotted.length === 0) return cells.some(({ text }) => DECIMAL_COMMA.test(text)) ? "decimal comma" : undefined;
  const wereFloats = dotted.every(({ text }) => /^\d+\.0$/.test(text)) && dotted.some(({ text }) => text.length > 5);
  return wereFloats ? "trailing zero" : undefined;
}

/** A code with the letter of its certainty: G for confirmed, V for suspected, A for ruled out and Z for past. */
export function splitCertainty(text: string): { code: string; certainty?: string } {
  const [, code = text, certainty] = GERMAN.exec(text) ?? [];
  return { code, certainty: certainty?.toUpperCase() };
}

/** ICD-10-CM has letters there too, as in C82.9A. */
function hasGermanEnding(text: string): boolean {
  const [, , certainty, side] = GERMAN.exec(text) ?? [];
  return Boolean(certainty ?? side) && !isListed(parseIcd(text, 10));
}

function hasBothVersions(codes: string[]): boolean {
  const versions = codes.filter(isCode).map((code) => possibleVersions(code).join());
  return versions.includes("9") && versions.includes("10");
}

const isCode = (piece: string): boolean => piece.length > 2 && possibleVersions(splitVersion(piece).rest).length > 0;

/** One bad entry never costs a list its other codes. Spaces part only what is all codes. */
function splitIcdList(text: string): string[] {
  const entries = text.split(LIST_SEPARATORS).flatMap((entry) => {
    const pieces = entry.trim().split(/\s+/);
    return isMissing(entry) ? [] : pieces.every(isCode) ? pieces : entry.trim();
  });
  return (entries.some(isCode) ? entries : [text]).flatMap(splitDaggerPair);
}

/** The diagnoses in one cell. Names may hold commas and spaces, so those part only what is all codes. */
export function splitCell(cell: string, isIcd: boolean, style?: CellStyle): string[] {
  if (style === "trailing zero" && cell.endsWith(".0")) return [cell.slice(0, -2)];
  if (style === "danish")
    return cell.split(/[;|,\s]+/).flatMap((part) => (DANISH.test(part) ? part.slice(1) : part || []));
  if (/^[\w.]+$/.test(cell)) return [cell];
  const text = tidyText(cell);
  if (style === "decimal comma" && DECIMAL_COMMA.test(text)) return [text.replace(",", ".")];
  // A list as DuckDB, Python or PostgreSQL prints it.
  const listed = isIcd && /^[[{].*[\]}]$/.test(text) ? text.slice(1, -1).replace(/["']/g, "") : text;
  const parts = listed
    .split(TEXT_SEPARATORS)
    .map(tidyText)
    .filter((part) => !isMissing(part));
  if (style === "with title") {
    return parts
      .flatMap((part) => part.split(NEXT_TITLED))
      .flatMap((part) => codeBesideTitle(part) ?? splitIcdList(part));
  }
  if (style === "both versions") {
    const codes = parts.flatMap(splitIcdList);
    return hasBothVersions(codes) ? codes.filter((code) => possibleVersions(code).includes(10)) : codes;
  }
  if (isIcd) return parts.flatMap(splitIcdList);
  return parts.flatMap((part) => (/^\d{6,}(?:[,\s]+\d{6,})+$/.test(part) ? part.split(CODE_SEPARATORS) : part));
}
