import type { Session } from "../../duckdb/session.ts";
import { SequelaError } from "../../support/errors.ts";
import type { NameOption } from "../../support/option-names.ts";
import { counted } from "../../support/wording.ts";
import { startOfNumberedEnd } from "../columns/column-names.ts";
import { addExcluded, REASONS } from "../source/exclusions.ts";
import { type DelimitedFile, LONGEST_LINE_BYTES, MOST_REJECTS, type Repairs } from "./delimited.ts";
import { unpackedChunks } from "./file-kind.ts";
import { lastLines } from "./footers.ts";
import { splitRows } from "./header.ts";
import type { LineFault } from "./line-check.ts";
import { isDecoration, isRemark } from "./stray-lines.ts";

const NEWLINE = 10;

/** A line that DuckDB could not parse. After an unclosed quote it is several. */
interface Reject {
  kind: string;
  text: string;
  /** Near its start, from the file's start. */
  byte: number;
  cells: string[];
}

async function loadRejects(file: DelimitedFile, session: Session): Promise<Reject[] | undefined> {
  // A file that was opened and never scanned has no such table.
  const any = await session.hasRows(`FROM ${file.rejects} LIMIT 1`).catch((error: Error) => {
    if (!error.message.startsWith("Catalog Error")) throw error;
  });
  if (!any) return any === undefined ? undefined : [];
  const rows = await session.rows(
    `SELECT max(error_type), max(csv_line), line_byte_position, count(*) FROM ${file.rejects} GROUP BY line_byte_position ORDER BY 3`,
  );
  if (rows.reduce((sum, row) => sum + Number(row[3]), 0) >= MOST_REJECTS) {
    throw new SequelaError(
      `${file.name} has too many rows that do not fit its header. Check its separator and quotes.`,
    );
  }
  const rejects: Reject[] = [];
  for (const [kind, line, byte] of rows) {
    const text = (line ?? "").replace(/^[\r\n]+/, "").trimEnd();
    const [row] = splitRows(text, file.separator, 1);
    rejects.push({ kind: kind ?? "", text, byte: Number(byte), cells: row?.cells ?? [text] });
  }
  return rejects;
}

function repairFor(rejects: Reject[], { repairs, separator, columns }: DelimitedFile): Repairs | undefined {
  if (!repairs.recode && rejects.some(({ kind }) => kind === "INVALID ENCODING")) return { recode: true };
  const misquoted = rejects.filter(({ kind }) => kind === "UNQUOTED VALUE");
  if (!repairs.quoting && misquoted.some(({ text }) => text.includes('\\"'))) return { quoting: "backslash" };
  if (!repairs.quoting && misquoted.length > 0 && separator === "\t") return { quoting: "none" };
  if (!repairs.oneThread && rejects.some(({ text, byte }) => byte > LONGEST_LINE_BYTES && text.includes('"')))
    return { oneThread: true };
  const numberedFrom = startOfNumberedEnd(columns);
  const short = rejects.filter(({ kind, cells }) => kind === "MISSING COLUMNS" && cells.length > numberedFrom);
  return !repairs.shortRows && short.length > 1 ? { shortRows: true } : undefined;
}

async function withoutFooter(rejects: Reject[], path: string): Promise<Reject[]> {
  let end = rejects.length;
  for (const line of end > 0 ? await lastLines(path) : []) {
    if (end === 0 || rejects[end - 1].text !== line || !isRemark(rejects[end - 1].cells[0])) break;
    end--;
  }
  return rejects.slice(0, end);
}

/** DuckDB numbers rows, and a row may have several lines. */
async function lineNumber(file: DelimitedFile, { byte, text }: Pick<Reject, "byte" | "text">): Promise<number> {
  let line = file.titles.length + 1;
  let offset = 0;
  for await (const chunk of unpackedChunks(file.path)) {
    const lineEnd = chunk.includes(NEWLINE) ? NEWLINE : 13;
    for (let at = chunk.indexOf(lineEnd); at >= 0; at = chunk.indexOf(lineEnd, at + 1)) {
      const isBlank = chunk[at - 1] === lineEnd || (chunk[at - 1] === 13 && chunk[at - 2] === NEWLINE);
      if (offset + at >= byte && !(isBlank && text !== "")) return line;
      line++;
    }
    offset += chunk.length;
  }
  return line;
}

function causeOf({ kind, cells }: Reject, { columns, separator }: DelimitedFile, option: NameOption): string {
  const widths = `${counted(cells.length, "value")} under ${counted(columns.length, "column")}`;
  if (kind === "MISSING COLUMNS") return `it has ${widths}, and may have been cut off`;
  if (kind === "TOO MANY COLUMNS") return `it has ${widths}; a value that holds "${separator}" needs double quotes`;
  if (kind === "INVALID ENCODING")
    return `its bytes are not text in the file's encoding, which ${option("encoding")} can name`;
  if (kind === "UNQUOTED VALUE") return "a double quote is not closed, or one within quotes is not doubled";
  return `it is longer than ${LONGEST_LINE_BYTES / 1e6} MB`;
}

async function refusalFor({ kind, byte }: LineFault, file: DelimitedFile): Promise<SequelaError> {
  const where = `${file.name}, line ${await lineNumber(file, { byte, text: "" })}`;
  if (kind === "too long")
    return new SequelaError(`${where}: it is longer than ${LONGEST_LINE_BYTES / 1e6} MB. Shorten or remove it.`);
  return new SequelaError(
    (option) =>
      `${where}: a double quote opens a value whose lines look like whole rows. If it is a stray one, remove it or add ` +
      `${option({ quotes: "none" })}. If the value is right, add ${option({ quotes: "strict" })}.`,
  );
}

/**
 * Accounts for the lines of a scanned file that are not rows of its table. Gives their counts by reason, or what the
 * file needs before it is read again; throws at a row that cannot be parsed, unless told to skip those.
 */
export async function checkRejects(
  file: DelimitedFile,
  session: Session,
  skipBadRows: boolean,
): Promise<{ excluded: Record<string, number>; repair?: Repairs }> {
  const excluded: Record<string, number> = {};
  const scanned = await loadRejects(file, session);
  const fault = scanned && (await file.lineFault());
  // Tab-separated files are seldom quoted.
  if (fault?.kind === "swallowed rows" && file.separator === "\t") return { excluded, repair: { quoting: "none" } };
  if (fault) throw await refusalFor(fault, file);
  const titles = file.titles.map((title) => title.trimEnd()).filter((title) => !isDecoration(title));
  const rejects = (scanned ?? []).filter(({ text }) => text.trim() !== "");
  const strays = rejects.filter(({ text }) => !isDecoration(text) && !titles.includes(text));
  const bad = await withoutFooter(strays, file.path);
  const repair = repairFor(bad, file);
  if (repair) return { excluded, repair };
  if (bad.length > 0 && !skipBadRows) {
    const others = bad.length > 1 ? ` and the ${counted(bad.length - 1, "other")} like it` : "";
    const line = await lineNumber(file, bad[0]);
    throw new SequelaError(
      (option) =>
        `${file.name}, line ${line}: ${causeOf(bad[0], file, option)}. Fix this row${others}, or add ${option({ skipBadRows: true })}.`,
    );
  }
  addExcluded(excluded, REASONS.titleOrFooter, titles.length + rejects.length - bad.length);
  for (const { text } of bad) addExcluded(excluded, REASONS.badRow, text.split(/[\r\n]+/).length);
  return { excluded };
}
