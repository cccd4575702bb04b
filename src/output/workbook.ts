import writeWorkbook from "write-excel-file/universal-single-thread";
import { type Cell, cellAt, type Table } from "./table.ts";

/** A longer table takes a browser over ten seconds, and belongs in a CSV file. */
export const MOST_WORKBOOK_ROWS = 50_000;

function sheetValue(cell: Cell): string | number | null {
  if (typeof cell !== "number") return [cell].flat().join("|");
  return Number.isFinite(cell) ? cell : Number.isNaN(cell) ? null : String(cell);
}

/** Unlike CSV, a workbook keeps 038 as text in a spreadsheet. `about` goes on a sheet of its own, a sentence a row. */
export function workbookOf({ rowCount, columns }: Table, about: string[]): Promise<Blob> {
  const rows = Array.from({ length: rowCount }, (_, row) => columns.map((column) => sheetValue(cellAt(column, row))));
  return writeWorkbook([
    { sheet: "Results", stickyRowsCount: 1, data: [columns.map(({ name }) => name), ...rows] },
    { sheet: "About", data: about.map((sentence) => [sentence]) },
  ]).toBlob();
}
