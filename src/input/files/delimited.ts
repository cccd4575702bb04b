import { resolve } from "node:path";
import { possibleVersions } from "../../codes/icd.ts";
import { type Session, sqlName, sqlPath, sqlText } from "../../duckdb/session.ts";
import { SequelaError } from "../../support/errors.ts";
import { withCommas } from "../../support/wording.ts";
import { SAMPLE_ROWS } from "../columns/profile.ts";
import type { SqlTable } from "../source/source.ts";
import { isMissing } from "../values/text.ts";
import { decodeText, detectFileEncoding, textChunks, UTF8, wholeLines, writeCopy } from "./encoding.ts";
import { readHead } from "./file-kind.ts";
import { withTotalsMarked } from "./footers.ts";
import { distinctNames, filledCount, findDialect, splitRows } from "./header.ts";
import { findLineFault, type LineFault } from "./line-check.ts";

/** Enough for a header of some thousands of columns, and some rows. */
const SAMPLE_BYTES = 2 ** 17;
const MOST_COLUMNS = 5000;
export const LONGEST_LINE_BYTES = 2_000_000;
export const MOST_REJECTS = 1_000_000;

/** What a first reading showed a file to need. None of it is looked for beforehand, so clean files pay nothing. */
export interface Repairs {
  /** Its encoding or its line ends change along the way. */
  recode?: boolean;
  /** Quotes within quotes follow a backslash, or quotes mean nothing. */
  quoting?: "backslash" | "none";
  /** Values span lines, so that a thread that starts midway could take a part of one for a row. */
  oneThread?: boolean;
  /** Rows stop at their last diagnosis. */
  shortRows?: boolean;
}

export interface DelimitedFile extends SqlTable {
  /** What DuckDB reads: UTF-8 with the header on its first line, be it the user's file or a private copy. */
  path: string;
  separator: string;
  repairs: Repairs;
  encoding: string;
  /** The lines above the header. */
  titles: string[];
  /** The table in which DuckDB lists the lines that it could not parse. */
  rejects: string;
  /** Starts to look for what DuckDB would drop unseen, if that has not begun, and gives the answer. */
  lineFault(): Promise<LineFault | undefined>;
}

async function* withoutFirstLines(chunks: AsyncIterable<string>, lines: number): AsyncGenerator<string> {
  let left = lines;
  for await (let text of chunks) {
    for (; left > 0 && text !== ""; left--) {
      const end = text.indexOf("\n");
      text = end < 0 ? "" : text.slice(end + 1);
      if (end < 0) break;
    }
    yield text;
  }
}

/** The line on which a value first stands in a column. */
async function findLine(file: DelimitedFile, column: string, value: string): Promise<string | undefined> {
  const index = file.columns.indexOf(column);
  const [clue] = value.split(/["\n]/);
  let number = file.titles.length;
  for await (const text of wholeLines(textChunks(file.path, UTF8))) {
    for (const line of text.slice(0, -1).split("\n")) {
      number++;
      const [row] = line.includes(clue) ? splitRows(line, file.separator) : [];
      if (row?.cells[index]?.trim() === value.trim()) return `line ${number}`;
    }
  }
  return undefined;
}

/** The names of a table's columns, from its header and first rows. */
export function columnsOf([header, ...rows]: string[][]): string[] {
  const body = rows.filter((cells) => filledCount(cells) > 1);
  // R numbers the rows in a column that its header leaves out.
  const isNumbered =
    body.length > 0 &&
    body.every(
      (cells, i) => cells.length === header.length + 1 && cells[0] === `${i + 1}` && cells[header.length] !== "",
    );
  const names = isNumbered ? ["", ...header] : [...header];
  const valuesOf = (column: number): string[] =>
    rows.map((cells) => cells[column] ?? "").filter((cell) => !isMissing(cell));
  const holdsCodes = (column: number): boolean => {
    const values = valuesOf(column);
    return values.length > 0 && values.every((value) => value.length > 2 && possibleVersions(value).length > 0);
  };
  // A header may be merged across several columns of codes.
  for (let column = 1; column < names.length; column++) {
    if (names[column].trim() === "" && holdsCodes(column - 1) && holdsCodes(column)) names[column] = names[column - 1];
  }
  if (rows[0]?.length === names.length) return distinctNames(names);
  // A separator at the end of the header alone makes no column.
  const last = names.findLastIndex((name, column) => name.trim() !== "" || valuesOf(column).length > 0);
  return distinctNames(names.slice(0, last + 1));
}

let opened = 0;

/** Finds a text table's encoding, separator and header. DuckDB's own guesses can silently drop rows, so it makes none. */
export async function openDelimited(
  path: string,
  name: string,
  session: Session,
  { repairs, encoding: given, trustsQuotes }: { repairs: Repairs; encoding?: string; trustsQuotes: boolean },
): Promise<DelimitedFile> {
  const head = await readHead(path, SAMPLE_BYTES);
  const encoding = given ?? (await detectFileEncoding(path, repairs.recode ? undefined : SAMPLE_BYTES));
  const sample = decodeText(head.bytes, encoding);
  if (head.bytes.length === SAMPLE_BYTES && !sample.includes("\n")) {
    throw new SequelaError(
      `${name} starts with a line of over 128 KB, which is no header. Export a table with only the columns that are needed.`,
    );
  }
  const { separator, rows, header } = findDialect(sample);
  if (header < 0) throw new SequelaError(`${name} is empty. Export it again, with a header and its rows.`);

  const { line } = rows[header];
  const columns = columnsOf(rows.slice(header).map(({ cells }) => cells));
  if (columns.length > MOST_COLUMNS) {
    throw new SequelaError(`${name} has over ${withCommas(MOST_COLUMNS)} columns. Export only those that are needed.`);
  }
  const titles = sample.split("\n", line - 1);
  const needsCopy = encoding !== UTF8 || titles.length > 0 || repairs.recode;
  const read = needsCopy
    ? await writeCopy(withoutFirstLines(textChunks(path, encoding, session.options), titles.length), session.folder)
    : resolve(path);

  const rejects = `rejects_${opened++}`;
  const quote = repairs.quoting === "none" ? "" : '"';
  const settings = {
    auto_detect: false,
    header: true,
    hive_partitioning: false,
    compression: sqlText(head.gzipped && !needsCopy ? "gzip" : "none"),
    delim: sqlText(separator),
    quote: sqlText(quote),
    escape: sqlText(repairs.quoting === "backslash" ? "\\" : quote),
    columns: `{${columns.map((column) => `${sqlName(column)}: 'VARCHAR'`)}}`,
    max_line_size: LONGEST_LINE_BYTES,
    // Each thread takes a buffer, so small ones let all of them share a small file.
    buffer_size: LONGEST_LINE_BYTES + 2 ** 16,
    rejects_table: sqlText(rejects),
    rejects_scan: sqlText(`${rejects}_scans`),
    rejects_limit: MOST_REJECTS,
    null_padding: repairs.shortRows === true,
    parallel: !(repairs.shortRows || repairs.oneThread || rows.some(({ cells }) => cells.join("").includes("\n"))),
  };
  const scan = `read_csv(${sqlPath(read)}, ${Object.entries(settings).map(([key, value]) => `${key} = ${value}`)})`;
  // The end of a gzipped file cannot be reached without unpacking it all.
  const sql = head.gzipped && !needsCopy ? scan : await withTotalsMarked(scan, read, separator, columns);
  const escaping = trustsQuotes || repairs.quoting === "none" ? undefined : (repairs.quoting ?? "doubled");
  let fault: Promise<LineFault | undefined> | undefined;
  const lineFault = (): Promise<LineFault | undefined> =>
    (fault ??= findLineFault(
      read,
      { separator, columns: columns.length, longest: LONGEST_LINE_BYTES, escape: escaping },
      session.options.signal,
    ));
  const firstRows = (): string[][] => {
    const body = splitRows(
      sample.slice(titles.reduce((length, title) => length + title.length + 1, 0)),
      separator,
      SAMPLE_ROWS,
    );
    const whole = body.slice(1, head.bytes.length === SAMPLE_BYTES ? -1 : undefined).map(({ cells }) => cells);
    return whole.filter(
      (cells) => filledCount(cells) > 1 && cells.length <= columns.length + 1 && cells[0] !== rows[header].cells[0],
    );
  };
  const file: DelimitedFile = {
    name,
    columns,
    sql,
    path: read,
    separator,
    repairs,
    encoding,
    titles,
    rejects,
    lineFault,
    firstRows,
  };
  return Object.assign(file, {
    onScan: () => void lineFault().catch(() => {}),
    locate: (column: string, value: string) => findLine(file, column, value),
  });
}
