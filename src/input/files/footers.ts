import { statSync } from "node:fs";
import { sqlName, sqlText } from "../../duckdb/session.ts";
import { isFooterText } from "../values/text.ts";
import { readBytes, readHead, unpackedChunks } from "./file-kind.ts";
import { splitRows } from "./header.ts";
import { isDecoration } from "./stray-lines.ts";

const TAIL_BYTES = 2 ** 14;
const MOST_FOOTER_LINES = 5;

/** The last lines of a file that are not blank, latest first. */
export async function lastLines(path: string): Promise<string[]> {
  let tail = readBytes(path, Math.max(0, statSync(path).size - TAIL_BYTES), TAIL_BYTES);
  if ((await readHead(path, 2)).gzipped) {
    for await (const chunk of unpackedChunks(path)) tail = Buffer.concat([tail, chunk]).subarray(-TAIL_BYTES);
  }
  const lines = tail.toString().split(/[\r\n]+/);
  return lines
    .map((line) => line.trimEnd())
    .filter((line) => !isDecoration(line))
    .reverse();
}

/** The column in which a row of totals has its label, or -1 for any other row. */
function labelOfTotals(cells: string[]): number {
  const label = cells.findIndex((cell) => cell.trim() !== "");
  const rest = cells.filter((_, column) => column !== label);
  const isSparse = rest.every((cell) => /^[\d\s.,%]*$/.test(cell)) && rest.some((cell) => cell.trim() === "");
  return label >= 0 && isSparse && isFooterText(cells[label]) ? label : -1;
}

/**
 * A row of totals is as wide as any other, and its counts could pass for an id and a code. Where the file ends in one,
 * this gives its label to all its cells, so that it is known for a footer whichever columns are read.
 */
export async function withTotalsMarked(
  scan: string,
  path: string,
  separator: string,
  columns: string[],
): Promise<string> {
  for (const line of (await lastLines(path)).slice(0, MOST_FOOTER_LINES)) {
    const cells = splitRows(line, separator, 1)[0]?.cells ?? [];
    const label = labelOfTotals(cells);
    if (label < 0 || label >= columns.length) continue;
    const isTotals = `trim(${sqlName(columns[label])}) = ${sqlText(cells[label].trim())}`;
    const marked = columns.map(sqlName).map((name) => `CASE WHEN ${isTotals} THEN 'Total' ELSE ${name} END AS ${name}`);
    return `(SELECT ${marked} FROM ${scan})`;
  }
  return scan;
}
