import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { sqlPath, sqlText } from "../../duckdb/session.ts";
import { SequelaError } from "../../support/errors.ts";
import { checkpoint } from "../../support/task.ts";
import { LONGEST_LINE_BYTES } from "../files/delimited.ts";
import type { SourceContext, SqlTable } from "../source/source.ts";

export type Cell = string | null | undefined;
export type CsvText = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

const PIECE_LENGTH = 1 << 16;
let names = 0;

/** A name for a temporary table or file that nothing else has. */
export function freshName(): string {
  return `staged_${names++}`;
}

function needsQuotes(cell: Cell): cell is string {
  return !!cell && /[",\r\n]/.test(cell);
}

function csvCell(cell: Cell): Cell {
  return needsQuotes(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

/** One row of a private file that only Sequela reads back. Unlike in an export, no cell is altered. */
export function csvLine(cells: readonly Cell[]): string {
  const line = `${(cells.some(needsQuotes) ? cells.map(csvCell) : cells).join()}\n`;
  // DuckDB would drop a longer line without a word.
  if (line.length < LONGEST_LINE_BYTES / 3 || Buffer.byteLength(line) < LONGEST_LINE_BYTES) return line;
  throw new SequelaError(`A record is longer than ${LONGEST_LINE_BYTES / 1e6} MB. Export it without its long texts.`);
}

/** Rows as CSV, in pieces large enough to be written quickly. */
export function* csvText(rows: Iterable<readonly Cell[]>): Iterable<string> {
  let text = "";
  for (const row of rows) {
    text += csvLine(row);
    if (text.length < PIECE_LENGTH) continue;
    yield text;
    text = "";
  }
  yield text;
}

/** Streams text into a new file in the session's private folder. */
export async function stageFile({ session, task }: SourceContext, text: CsvText): Promise<string> {
  const path = join(session.folder, `${freshName()}.csv`);
  async function* watched(): CsvText {
    for await (const piece of text) {
      await checkpoint(task, "Reading");
      yield piece;
    }
  }
  await pipeline(watched, createWriteStream(path, { highWaterMark: 1 << 20 }));
  return path;
}

/** What may follow FROM, for files that `csvLine` or a database wrote: nothing about them needs detecting. */
export function stagedSql(path: string, columns: readonly string[], { ragged = false } = {}): string {
  const types = columns.map((column) => `${sqlText(column)}: 'VARCHAR'`);
  return `read_csv(${sqlPath(path)}, auto_detect = false, header = false, delim = ',', quote = '"', escape = '"',
    new_line = '\\n', columns = {${types}}, compression = 'none'${ragged ? ", null_padding = true, parallel = false" : ""})`;
}

export async function stageTable(
  context: SourceContext,
  name: string,
  columns: string[],
  text: CsvText,
): Promise<SqlTable> {
  return { name, columns, sql: stagedSql(await stageFile(context, text), columns) };
}

/** Rows worked out in TypeScript, for SQL to join. */
export async function stageRows(context: SourceContext, columns: string[], rows: Iterable<Cell[]>): Promise<string> {
  return stagedSql(await stageFile(context, csvText(rows)), columns);
}
