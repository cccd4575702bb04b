import { parse } from "csv-parse/sync";
import { isUsualName } from "../columns/column-names.ts";
import { tidyText } from "../values/text.ts";

export interface Row {
  /** Where it starts, counting from 1. */
  line: number;
  cells: string[];
}

/** Says whether a cell is a column name that the caller expects. */
export type NameTest = (cell: string) => boolean;

const SEPARATORS = [",", "\t", ";", "|"];
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*\n/i;

/** A header is looked for among this many rows. */
const SAMPLE_ROWS = 40;

export function filledCount(cells: readonly string[]): number {
  return cells.reduce((count, cell) => count + (cell.trim() === "" ? 0 : 1), 0);
}

/** The rows of delimited text, read leniently. */
export function splitRows(text: string, separator: string, most?: number): Row[] {
  const lenient = { relax_quotes: true, relax_column_count: true, skip_records_with_error: true, ltrim: true };
  const records: string[][] = parse(text, { ...lenient, delimiter: separator, record_delimiter: "\n", to: most });
  let next = 1;
  return records.map((cells) => {
    const line = next;
    next += cells.join("").split("\n").length;
    return { line, cells };
  });
}

/** A number or a date. */
function isFigure(cell: string): boolean {
  return /^\s*-?\d[\d\s.,:/-]*$/.test(cell);
}

/**
 * The index of the header among a table's first rows, below any titles: the row with the most expected names, or else
 * the first that is about as full as the fullest. -1 if all are blank.
 */
export function findHeader(rows: readonly (readonly string[])[], isName: NameTest = isUsualName): number {
  const filled = rows.slice(0, SAMPLE_ROWS).map(filledCount);
  const fullest = Math.max(1, ...filled);
  let best = filled.findIndex((count) => count >= Math.min(fullest, Math.max(2, 0.7 * fullest)));
  let bestScore = 0;
  for (let index = 0; index < filled.length; index++) {
    const score = new Set(rows[index].filter((cell) => !isFigure(cell) && isName(cell))).size;
    if (score <= bestScore || filled[index] < Math.min(fullest, 2)) continue;
    // Values can be spelled like names, so a row needs more than a few to displace a sound header above it.
    const followsHeader = best >= 0 && index > best && filled[best] >= filled[index] && !rows[best].some(isFigure);
    const isConvincing = !rows[index].some(isFigure) && score > 1 && 2 * score >= filled[index];
    if (followsHeader ? isConvincing : score > 1 || (index <= best + 5 && filled[index] >= fullest / 2))
      [best, bestScore] = [index, score];
    if (bestScore > 1 && filled[best] === fullest) break;
  }
  return best;
}

/** Trimmed, with a name for each blank and a number after each repeat. DuckDB takes no notice of case. */
export function distinctNames(header: readonly string[]): string[] {
  /** For each name that is taken, the number to try after it. */
  const repeats = new Map<string, number>();
  return header.map((cell, index) => {
    const plain = tidyText(cell.replace(/[\s\p{Cc}]+/gu, " ")) || `column${index + 1}`;
    let name = plain;
    let repeat = repeats.get(plain.toLowerCase()) ?? 2;
    while (repeats.has(name.toLowerCase())) name = `${plain}_${repeat++}`;
    repeats.set(name.toLowerCase(), 2).set(plain.toLowerCase(), repeat);
    return name;
  });
}

export interface Dialect {
  separator: string;
  /** The first rows, titles included. */
  rows: Row[];
  /** The index of the header among them, or -1 if there is no text. */
  header: number;
}

/** How many of the rows from the header on are as wide as it, and how wide that is. */
function regularity({ rows, header }: Dialect): number {
  const width = rows[header]?.cells.length ?? 0;
  if (width < 2) return 0;
  const body = rows.slice(header).filter(({ cells }) => filledCount(cells) > 0);
  // A header that has rows above it, and is itself like them, is likelier a row that happens to split so.
  const regular = body.filter(({ cells }) => cells.length === width).length;
  return (regular / (body.length + header / 2)) * Math.min(body.length, 3) + Math.min(width, 50) / 10_000;
}

/** Finds the separator and the header of delimited text, from its start. */
export function findDialect(text: string, isName: NameTest = isUsualName): Dialect {
  const declared = SEPARATOR_LINE.exec(text);
  const sample = declared ? text.slice(declared[0].length - 1) : text;
  const start = sample.split("\n", SAMPLE_ROWS).join("\n");
  // A table of one column is read with a separator that its header lacks.
  const candidates = declared ? [declared[1]] : SEPARATORS.filter((separator) => start.includes(separator));
  const [firstLine] = start.split("\n", 1);
  if (candidates.length === 0)
    candidates.push(!isName(firstLine) && firstLine.split(" ").filter(isName).length > 1 ? " " : ",");
  const dialects: Dialect[] = [];
  for (const separator of candidates) {
    const rows = splitRows(sample, separator, SAMPLE_ROWS);
    const cells = rows.map((row) => row.cells);
    dialects.push({ separator, rows, header: findHeader(cells, isName) });
  }
  if (dialects.length === 1 && (declared || !isName(firstLine))) return dialects[0];
  const names = ({ rows, header }: Dialect): number =>
    regularity({ rows, header, separator: "" }) > 0 ? rows[header].cells.filter(isName).length : 0;
  // A value can be spelled like a name, but no wrong separator gives a first line of words and rows all as wide.
  const isPerfect = ({ rows, header }: Dialect): number =>
    Number(
      header === 0 &&
        rows.length > 5 &&
        rows[0].cells.length > 1 &&
        rows.every(({ cells }) => cells.length === rows[0].cells.length),
    );
  const isRagged = (dialect: Dialect): number => Number(regularity(dialect) < 1.5 && dialects.some(isPerfect));
  const [best] = dialects.toSorted(
    (a, b) => isRagged(a) - isRagged(b) || names(b) - names(a) || regularity(b) - regularity(a),
  );
  const [first] = best.rows;
  if (names(best) > 0 || first?.cells.length !== 1 || !isName(first.cells[0])) return best;
  return { separator: "\t", rows: splitRows(sample, "\t", SAMPLE_ROWS), header: 0 };
}
