import { possibleVersions, splitDaggerPair, splitVersion } from "../../codes/icd.ts";
import type { IcdVersion } from "../../codes/vocabulary.ts";
import { isMissing, tidyText } from "./text.ts";

/** A distinct value of the code columns, with what the version column says beside it. */
export interface CodeCell {
  text: string;
  version?: IcdVersion;
  /** How many rows have it. */
  count: number;
}

/** How a whole column may be written: 401,9, E11,9, 4019.0, or "I10 - Hypertension". */
export type CellStyle = "decimal comma" | "trailing zero" | "with title";

const TEXT_SEPARATORS = /[;|；]/;
const CODE_SEPARATORS = /[,，、/\s]+/;
const DECIMAL_COMMA = /^\s*(?:\d{1,3}|[A-Z]\d\d\d?),\d\d?\s*$/i;
const NEARLY_ALL = 0.9;
const BEFORE_TITLE = /^([A-Z\d]\d[\dA-Z.x]{1,10})(?:[\s:：\-–—]+[(（]?\p{L}\D|\p{Script=Han})/u;
const AFTER_TITLE = /\p{L}\S?\s*[(（[]([\dA-Z.x]{3,12})[)）\]]$/u;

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
  const dotted = cells.filter(({ text }) => /^\s*\d+\./.test(text));
  if (dotted.length === 0) return cells.some(({ text }) => DECIMAL_COMMA.test(text)) ? "decimal comma" : undefined;
  const wereFloats = dotted.every(({ text }) => /^\d+\.0$/.test(text)) && dotted.some(({ text }) => text.length > 5);
  return wereFloats ? "trailing zero" : undefined;
}

function splitIcdList(text: string): string[] {
  const pieces = text.split(CODE_SEPARATORS).filter((piece) => piece !== "");
  const isCode = (piece: string): boolean => piece.length > 2 && possibleVersions(splitVersion(piece).rest).length > 0;
  return (pieces.length > 1 && pieces.every(isCode) ? pieces : [text]).flatMap(splitDaggerPair);
}

/** The diagnoses in one cell. Names may hold commas and spaces, so those part only what is all codes. */
export function splitCell(cell: string, isIcd: boolean, style?: CellStyle): string[] {
  if (style === "trailing zero" && cell.endsWith(".0")) return [cell.slice(0, -2)];
  if (/^[\w.]+$/.test(cell)) return [cell];
  const text = tidyText(cell);
  if (style === "decimal comma" && DECIMAL_COMMA.test(text)) return [text.replace(",", ".")];
  // A list as DuckDB, Python or PostgreSQL prints it.
  const listed = isIcd && /^[[{].*[\]}]$/.test(text) ? text.slice(1, -1).replace(/["']/g, "") : text;
  const parts = listed
    .split(TEXT_SEPARATORS)
    .map(tidyText)
    .filter((part) => !isMissing(part));
  if (style === "with title") return parts.flatMap((part) => codeBesideTitle(part) ?? splitIcdList(part));
  if (isIcd) return parts.flatMap(splitIcdList);
  return parts.flatMap((part) => (/^\d{6,}(?:[,\s]+\d{6,})+$/.test(part) ? part.split(CODE_SEPARATORS) : part));
}
