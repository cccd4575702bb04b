import { SequelaError } from "../../../support/errors.ts";
import { withCommas } from "../../../support/wording.ts";

/** What the library that reads cells does not tell of a sheet. */
export interface SheetOutline {
  isHidden: boolean;
  /** Cells that are merged downwards, counting from 0. */
  merges: { column: number; firstRow: number; lastRow: number }[];
}

/** Twice what a full sheet of a million diagnoses takes. */
export const MOST_UNPACKED_MEGABYTES = 1024;
const MOST_CELLS = 100_000_000;
/** Ordinary text comes to under 30 times the size of its workbook. */
const [MOST_EXPANSION, MOST_REPEATED_BYTES, LONG_STRING] = [100, 100e6, 200];
const SLICE_BYTES = 2 ** 24;

export function tooLarge(path: string): SequelaError {
  return new SequelaError(`${path} unpacks to over ${withCommas(MOST_UNPACKED_MEGABYTES)} MB. Save its sheets as CSV.`);
}

function columnNumber(letters: string): number {
  return [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
}

const attribute = (tag: string, name: string): string | undefined =>
  new RegExp(`[\\s:]${name}=["']([^"']*)`).exec(tag)?.[1];

/** The library fills in the whole rectangle up to the furthest value, so one stray cell could exhaust the memory. */
function checkExtent(path: string, xml: Buffer): void {
  let [columns, rows] = [26, 0];
  for (let start = 0; start < xml.length; start += SLICE_BYTES) {
    const text = xml.toString("latin1", start, start + SLICE_BYTES + 256);
    for (const [, letters] of text.matchAll(/c r="([A-Z]{2,})\d+"[^>/]*>/g))
      columns = Math.max(columns, columnNumber(letters));
    for (const [, row] of text.matchAll(/row r="(\d{5,})"/g)) rows = Math.max(rows, Number(row));
  }
  if (columns * rows <= MOST_CELLS) return;
  throw new SequelaError(
    `${path} has a sheet that spans over ${withCommas(MOST_CELLS)} cells. Delete stray cells far from the table, or save it as CSV.`,
  );
}

/** Many cells may stand for one long shared string, so that a small file holds gigabytes of text. */
function checkRepeats(path: string, strings: Buffer, sheets: Buffer[], fileBytes: number): void {
  const lengths = Array.from(
    strings.toString("latin1").matchAll(/<(?:\w+:)?si\b(?:\s*\/>|.*?si>)/gs),
    ([entry]) => entry.length,
  );
  if (lengths.every((length) => length < LONG_STRING)) return;
  let room = MOST_REPEATED_BYTES + MOST_EXPANSION * fileBytes;
  for (const xml of sheets) {
    for (const [, index] of xml.toString("latin1").matchAll(/t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)/g)) {
      room -= lengths[Number(index)] ?? 0;
      if (room < 0)
        throw new SequelaError(`${path} repeats long texts in very many cells. Delete that column, and save it again.`);
    }
  }
}

function mergesOf(xml: Buffer): SheetOutline["merges"] {
  const tail = xml.toString("latin1", xml.lastIndexOf("sheetData"));
  return Array.from(tail.matchAll(/mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"/g), ([, letters, first, last]) => ({
    column: columnNumber(letters) - 1,
    firstRow: Number(first) - 1,
    lastRow: Number(last) - 1,
  }));
}

/** Checks that an archive is a workbook within the limits, and outlines its sheets, in their order. */
export async function outlineWorkbook(path: string, bytes: Uint8Array): Promise<SheetOutline[]> {
  const { unzipSync } = await import("fflate");
  let size = 0;
  const parts = unzipSync(bytes, {
    filter({ name, originalSize }) {
      size += originalSize >>> 0;
      if (size > MOST_UNPACKED_MEGABYTES * 2 ** 20) throw tooLarge(path);
      return /^xl\/(workbook\.xml|sharedStrings\.xml|_rels\/workbook|worksheets\/[^/]+\.xml)/.test(name);
    },
  });
  const part = (name: string): Buffer => {
    const { buffer, byteOffset, length } = parts[name] ?? new Uint8Array();
    return Buffer.from(buffer, byteOffset, length);
  };
  const tags = (name: string, pattern: RegExp): string[] => part(name).toString().match(pattern) ?? [];
  const sheets = tags("xl/workbook.xml", /<(\w+:)?sheet\s[^>]*/g);
  if (sheets.length === 0) {
    throw new SequelaError(`${path} is a zip archive but no Excel workbook. Unpack it, or save it as .xlsx or CSV.`);
  }
  const sheetParts = Object.keys(parts).filter((name) => name.startsWith("xl/worksheets/"));
  checkRepeats(path, part("xl/sharedStrings.xml"), sheetParts.map(part), bytes.length);
  const relations = tags("xl/_rels/workbook.xml.rels", /Relationship\s[^>]*/g);
  return sheets.map((sheet) => {
    const relation = relations.find((each) => attribute(each, "Id") === attribute(sheet, "id"));
    const xml = part(`xl/${attribute(relation ?? "", "Target")?.replace(/^\/xl\//, "")}`);
    checkExtent(path, xml);
    return { isHidden: (attribute(sheet, "state") ?? "visible") !== "visible", merges: mergesOf(xml) };
  });
}
