import { readFile, stat } from "node:fs/promises";
import { MILLISECONDS_A_DAY } from "../../../support/duration.ts";
import { SequelaError } from "../../../support/errors.ts";
import type { SourceContext } from "../../source/source.ts";
import { printDate } from "../../values/date.ts";
import { type CatalogTable, wholeTable } from "../catalog.ts";
import type { ListedFile } from "../list-files.ts";
import { csvText, stageFile } from "../staging.ts";
import { MOST_UNPACKED_MEGABYTES, outlineWorkbook, type SheetOutline, tooLarge } from "./outline.ts";

interface Sheet extends SheetOutline {
  sheet: string;
  /** Absent for a sheet that is a chart. */
  data?: unknown[][];
}

/** Excel keeps 15 digits and stores 401.9 as 401.89999999999998. A whole number may be an id, and keeps all its own. */
function numberText(stored: string): string {
  if (/^-?\d+$/.test(stored)) return stored;
  const number = Number(Number(stored).toPrecision(15));
  // Written out, it would pass for an id that still had all its digits.
  return Math.abs(number) >= 1e15 ? number.toExponential(14).toUpperCase() : String(number);
}

function cellText(cell: unknown): string {
  if (!(cell instanceof Date)) return String(cell ?? "");
  return Number.isNaN(cell.getTime()) ? "no date" : printDate(cell.getTime() / MILLISECONDS_A_DAY);
}

/** A patient's id is often merged across the rows of their diagnoses, and then stands for each. */
function* rowsOf({ data = [], merges }: Sheet): Iterable<string[]> {
  for (const { column, firstRow, lastRow } of merges) {
    for (const row of data.slice(firstRow + 1, lastRow + 1))
      if (column < row.length) row[column] = data[firstRow][column];
  }
  for (const row of data) yield row.map(cellText);
}

/** Those that have anything in them. */
async function readSheets(path: string): Promise<Sheet[]> {
  if ((await stat(path)).size > MOST_UNPACKED_MEGABYTES * 2 ** 20) throw tooLarge(path);
  const bytes = await readFile(path);
  const { default: readWorkbook } = await import("read-excel-file/node");
  let filled: Sheet[];
  try {
    const outlines = await outlineWorkbook(path, bytes);
    const sheets = await readWorkbook(bytes, { parseNumber: numberText });
    filled = sheets.map((sheet, i) => ({ ...outlines[i], ...sheet })).filter(({ data }) => data?.length);
  } catch (error) {
    if (error instanceof SequelaError) throw error;
    throw new SequelaError(`${path} is a damaged or incomplete workbook. Open it in Excel and save it again.`);
  }
  if (filled.length === 0) throw new SequelaError(`${path} has nothing in its sheets.`);
  return filled;
}

/** The CSV text of a workbook that holds one small table. */
export async function onlySheetText(path: string): Promise<string> {
  const sheets = (await readSheets(path)).filter(({ isHidden }) => !isHidden);
  if (sheets.length !== 1) throw new SequelaError(`${path} should have one visible sheet. Save the one to use as CSV.`);
  return [...csvText(rowsOf(sheets[0]))].join("");
}

/** Each sheet as a table. It goes through CSV, so that titles and footers are found as in any file. */
export async function workbookTables(
  { path, title, depth }: ListedFile,
  context: SourceContext,
): Promise<CatalogTable[]> {
  const sheets = await readSheets(path);
  return sheets.map((sheet) => {
    // A hidden sheet lies deeper, so that it is read only where no other will do.
    const about =
      sheets.length === 1
        ? { name: path, title, alias: sheet.sheet, depth }
        : { name: `${path} [${sheet.sheet}]`, title: sheet.sheet, depth: Math.max(depth, 1) + Number(sheet.isHidden) };
    return wholeTable({ ...about, container: "Excel workbook" }, async () =>
      context.openTable(await stageFile(context, csvText(rowsOf(sheet))), about.name),
    );
  });
}
