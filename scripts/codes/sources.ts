import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import type { IcdVersion } from "../../src/codes/vocabulary.ts";

/** A file of the folder `terminology` in SEQUELA_DATA. data/README.md says what each is. */
export function sourceText(path: string): string {
  if (!process.env.SEQUELA_DATA) throw new Error("Set SEQUELA_DATA to the folder that holds terminology/.");
  const bytes = readFileSync(join(process.env.SEQUELA_DATA, "terminology", path));
  // Some of the files are not UTF-8, in words that are not used.
  return (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().replaceAll("\r", "");
}

export function sourceRows(path: string): Record<string, string>[] {
  const dialect = path.includes(".csv") ? { relax_quotes: true } : { delimiter: "\t", quote: null };
  return parse(sourceText(path), { columns: true, trim: true, skip_empty_lines: true, bom: true, ...dialect });
}

export const undotted = (code: string): string => code.replace(".", "");

export interface GemRow {
  source: string;
  target: string;
  isApproximate: boolean;
  hasNoMap: boolean;
  /** Above 1, the target is written beside the main one and not in its place. */
  choice: number;
}

export function gemRows(from: IcdVersion): GemRow[] {
  return Array.from(
    sourceText(`gem/2018_I${from}gem.txt.gz`).matchAll(/^(\w+) +(\w+) +(\d)(\d)\d\d(\d)/gm),
    ([, source, target, approximate, noMap, choice]) => ({
      source,
      target,
      isApproximate: approximate === "1",
      hasNoMap: noMap === "1",
      choice: Number(choice),
    }),
  );
}

export function lastIcd9Codes(): Set<string> {
  return new Set(gemRows(9).map(({ source }) => source));
}

export function latestIcd10Codes(): Set<string> {
  return new Set(sourceRows("icd10cm-2026.tsv.gz").flatMap(({ code, billable }) => (billable === "1" ? code : [])));
}

/** The codes under one edit of the Medicare Code Editor, in its last release for ICD-9 or its last with sex edits. */
export function editedCodes(version: IcdVersion): (edit: string) => Set<string> {
  const rows = sourceRows(`conventions/${version === 9 ? "mce-v32-icd9cm.tsv" : "mce-v37-icd10cm.tsv.gz"}`);
  return (edit) =>
    new Set(rows.filter((row) => row.ICD_Code_Type === "D" && row.MCE_Edit_Type === edit).map((row) => row.ICD_Code));
}

export function editedCodesOf2026(): (edit: string) => Set<string> {
  const rows = sourceRows("conventions/mce-2026-icd10cm.csv.gz");
  return (edit) => new Set(rows.filter((row) => row.edit === edit).map((row) => row.code));
}

/** Each code's CCS category. */
export function ccsCategories(version: IcdVersion): Map<string, string> {
  if (version === 10) {
    return new Map(sourceRows("ccs/ccs-icd10cm-2019.1-map.csv.gz").map((row) => [row.I10_DX, row.CCS.slice(2)]));
  }
  const categories = sourceText("CCS-SingleDiagnosisGrouper.txt").matchAll(/^(\d+) .*\n((?: .*\n?)+)/gm);
  return new Map(
    categories.flatMap(([, category, codes]) => (codes.match(/\w+/g) ?? []).map((code) => [code, category] as const)),
  );
}

/** By category, its title in the last tabular list of ICD-9-CM or the latest order file of ICD-10-CM. */
export function officialCategoryTitles(version: IcdVersion): Map<string, string> {
  if (version === 10) {
    return new Map(
      sourceRows("icd10cm-2026.tsv.gz").flatMap(({ code, title }) => (code.length === 3 ? [[code, title]] : [])),
    );
  }
  const headings = sourceText("conventions/icd9cm-tabular-fy2012.txt.gz").matchAll(
    /^(E\d{3}|V\d\d|\d{3}) ([A-Z"].*)$/gm,
  );
  // A later line that begins with a category is a note on it.
  return new Map(Array.from(headings, ([, code, title]): [string, string] => [code, title.trim()]).reverse());
}
