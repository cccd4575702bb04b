import { SequelaError } from "../support/errors.ts";
import { normalName } from "./columns/column-names.ts";
import { decodeText, detectEncoding } from "./files/encoding.ts";
import { checkExists, fileKind, unpackedChunks } from "./files/file-kind.ts";
import { filledCount, findDialect, type Row, splitRows } from "./files/header.ts";
import { isDecoration, isRemark } from "./files/stray-lines.ts";
import { isFooterText, tidyText } from "./values/text.ts";

const LARGEST_BYTES = 2 ** 28;

export interface SideTableSpec<Column extends string> {
  /** What the user knows the file as, such as "weights file". */
  what: string;
  /** For each column, the other headers that it may have. Case, spacing and accents do not matter. */
  columns: Record<Column, readonly string[]>;
  /** Columns that may be absent. Their cells are then "". */
  optional?: readonly NoInfer<Column>[];
  /** Where given, a file with none of the headers is read by position if its first row passes this test. */
  isFirstRow?: (cells: string[]) => boolean;
}

export interface SideTable<Column extends string> {
  /** Trimmed text, without titles, footers, blank rows or repeated headers. */
  rows: ({ line: number } & Record<Column, string>)[];
}

/** The whole text of a small file, whatever its encoding, with every line ending in \n. */
export async function readSideText(path: string, what: string): Promise<string> {
  checkExists(path, what);
  const kind = await fileKind(path);
  if (kind === "zip") return (await import("./formats/excel/workbook.ts")).onlySheetText(path);
  if (kind !== "text") throw new SequelaError(`The ${what} ${path} is not a table in text or Excel. Save it as CSV.`);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of unpackedChunks(path)) {
    size += chunk.length;
    if (size > LARGEST_BYTES) throw new SequelaError(`The ${what} ${path} is over 256 MB. Is it the right file?`);
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  return decodeText(bytes, await detectEncoding(bytes));
}

/** Drops the totals and remarks under a table. */
function withoutFooter(rows: Row[], width: number): Row[] {
  const isFooter = ({ cells }: Row): boolean =>
    cells.some(isFooterText) || (width > 1 && cells.length === 1 && isRemark(cells[0]));
  return rows.slice(0, rows.findLastIndex((row) => !isFooter(row)) + 1);
}

/** Reads a side table from text that `readSideText` gave. */
export async function parseSideTable<Column extends string>(
  text: string,
  path: string,
  { what, columns, optional = [], isFirstRow }: SideTableSpec<Column>,
): Promise<SideTable<Column>> {
  const wanted = Object.keys(columns) as Column[];
  const namesOf = (column: Column): string[] => [column, ...columns[column]].map(normalName);
  const known = new Set(wanted.flatMap(namesOf));
  const { separator, rows: first, header } = findDialect(text, (cell) => known.has(normalName(cell)));
  if (header < 0) throw new SequelaError(`The ${what} ${path} is empty.`);

  const headers = first[header].cells.map(tidyText);
  const names = headers.map(normalName);
  const hasHeader = names.some((name) => known.has(name)) || !isFirstRow?.(headers);
  const indexes: number[] = [];
  for (const [position, column] of wanted.entries()) {
    const found = namesOf(column).map((name) => names.indexOf(name));
    indexes.push(hasHeader ? (found.find((index) => index >= 0 && !indexes.includes(index)) ?? -1) : position);
    if ((indexes[position] < 0 || indexes[position] >= headers.length) && !optional.includes(column)) {
      const needed = wanted.filter((each) => !optional.includes(each)).join(",");
      throw new SequelaError(`The ${what} ${path} has no "${column}" column. Start it with the header ${needed}.`);
    }
  }

  const skipped = first[header].line - 1;
  const body = splitRows(text.split("\n").slice(skipped).join("\n"), separator)
    .map(({ line, cells }) => ({ line: line + skipped, cells: cells.map(tidyText) }))
    .slice(hasHeader ? 1 : 0);
  checkQuotes(body, text, path);
  const isRow = ({ cells }: Row): boolean =>
    !isDecoration(cells.join(separator)) && !(hasHeader && indexes.every((at) => cells[at] === headers[at]));
  const rows = withoutFooter(body.filter(isRow), headers.length).map(({ line, cells }) => {
    if (filledCount(cells.slice(headers.length)) > 0) {
      throw new SequelaError(
        `${path}, line ${line}: ${cells.length} values under ${headers.length} columns. Put a value that holds "${separator}" in double quotes.`,
      );
    }
    return { line, ...Object.fromEntries(wanted.map((column, position) => [column, cells[indexes[position]] ?? ""])) };
  });
  return { rows } as SideTable<Column>;
}

/** A quote that is never closed swallows the rest of the file, so that its last lines are in no row. */
function checkQuotes(body: Row[], text: string, path: string): void {
  const last = body.at(-1);
  const next = last ? last.line + last.cells.join("").split("\n").length : 2;
  if (
    text.includes('"') &&
    text
      .split("\n")
      .slice(next - 1)
      .some((line) => line.includes('"'))
  ) {
    throw new SequelaError(`${path}, line ${next}: a double quote is never closed. Close it or remove it.`);
  }
}

/** Reads a small table, such as weights or names, as people save it. DuckDB is not started for it. */
export async function readSideTable<Column extends string>(
  path: string,
  spec: SideTableSpec<Column>,
): Promise<SideTable<Column>> {
  return parseSideTable(await readSideText(path, spec.what), path, spec);
}
