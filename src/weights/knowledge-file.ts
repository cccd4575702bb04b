import { possibleVersions, splitVersion } from "../codes/icd.ts";
import { type CodeRange, parseRanges } from "../codes/ranges.ts";
import type { IcdVersion } from "../codes/vocabulary.ts";
import { readSideTable } from "../input/side-table.ts";
import { isMissing } from "../input/values/text.ts";
import { SequelaError } from "../support/errors.ts";
import type { Knowledge, KnownDisease } from "./knowledge.ts";
import { checkLeadingZeros } from "./leading-zeros.ts";

function entriesOf(cell: string, separator: RegExp): string[] {
  return cell
    .split(separator)
    .map((entry) => entry.trim())
    .filter((entry) => !isMissing(entry));
}

function isCode(text: string): boolean {
  return possibleVersions(splitVersion(text).rest).length > 0;
}

/** A comma or a space may be part of a name, so it separates only codes and the file's own diseases. */
function splitLooseList(entry: string, diseases: ReadonlySet<string>): string[] {
  if (diseases.has(entry) || !/[\s,，]/.test(entry)) return [entry];
  const readings = [/\s*[,，]\s*/, /[\s,，]+/].map((separator) => entry.split(separator));
  return readings.find((parts) => parts.every((part) => diseases.has(part) || isCode(part))) ?? [entry];
}

function rangesOf(cell: string, version: IcdVersion, place: string): CodeRange[] {
  return entriesOf(cell, /[;|,\n]|(?<=\w) +(?=\w)/).flatMap((code) => {
    const ranges = parseRanges(`icd${version}:${code}`);
    if (ranges.length > 0) return ranges;
    throw new SequelaError(`${place}: "${code}" is not an ICD-${version} code. Correct it or leave it out.`);
  });
}

/** Reads a user's knowledge base: a row for each disease, or for each pair of a disease and a complication. */
export async function readKnowledgeFile(path: string): Promise<Knowledge> {
  const { rows } = await readSideTable(path, {
    what: "knowledge file",
    columns: {
      disease: ["diseases", "disease_name", "name", "diagnosis", "from", "disease_code", "code", "疾病", "enfermedad"],
      complications: ["complication_code", "complication", "complication_name", "to", "并发症", "complicaciones"],
      icd10: ["icd10cm", "icd10_code"],
      icd9: ["icd9cm", "icd9_code"],
      code: ["codes", "disease_code", "snomed"],
    },
    optional: ["icd10", "icd9", "code"],
    isFirstRow: (cells) => cells.length === 2 && isCode(cells[0]),
  });
  if (rows.length === 0) throw new SequelaError(`The knowledge file ${path} lists no disease.`);
  checkLeadingZeros(
    rows.flatMap(({ icd9 }) => icd9.split(/[;|, ]+/)),
    path,
  );
  const names = new Set(rows.map(({ disease }) => disease));
  const diseases = rows.map(({ disease, complications, icd10, icd9, code, line }): KnownDisease => {
    const place = `${path}, line ${line}`;
    if (disease === "") throw new SequelaError(`${place}: no disease is named. Name it on every row.`);
    return {
      disease,
      ranges: [...rangesOf(icd10, 10, place), ...rangesOf(icd9, 9, place)],
      codes: entriesOf(code, /[;|,\n]/),
      complications: entriesOf(complications, /[;|；、\n]/).flatMap((entry) => splitLooseList(entry, names)),
    };
  });
  return { origin: "user", source: path, diseases };
}
