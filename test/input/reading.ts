import type { Cohort } from "../../src/cohort/cohort.ts";
import type { ReadOptions } from "../../src/input/source/options.ts";
import { scratchFolder } from "../support/files.ts";
import { readCohort } from "../support/stages.ts";

/** Each patient's visits, oldest first, as their codes joined by spaces. */
export function historiesOf({ patientIds, patientStarts, visitStarts, items, vocabulary }: Cohort) {
  const codesOf = (visit: number) =>
    Array.from(items.subarray(visitStarts[visit], visitStarts[visit + 1]), (item) => vocabulary.codes[item]).join(" ");
  const visitsOf = (patient: number) =>
    Array.from({ length: patientStarts[patient + 1] - patientStarts[patient] }, (_, i) =>
      codesOf(patientStarts[patient] + i),
    );
  return Object.fromEntries(patientIds.map((id, patient) => [id, visitsOf(patient)]));
}

/** Reads an input, with its histories and notices at hand. */
export async function read(input, options: ReadOptions = {}) {
  const notices: string[] = [];
  const cohort = await readCohort(input, { patientIds: true, onNotice: (notice) => notices.push(notice), ...options });
  return { ...cohort, histories: historiesOf(cohort), excluded: cohort.summary.excluded, notices: notices.join("\n") };
}

/** Records in memory, from a header and rows of comma-separated cells. */
export function recordsOf(header: string, ...rows: string[]) {
  const keys = header.split(",");
  return rows.map((row) => Object.fromEntries(row.split(",").map((cell, index) => [keys[index], cell])));
}

/** A scratch folder that can also read what it writes. Call at the top level. */
export function readingFolder() {
  const folder = scratchFolder();
  let files = 0;
  return {
    ...folder,
    readFile: (content: string | Uint8Array, options?: ReadOptions, ending = "csv") =>
      read(folder.write(`input-${files++}.${ending}`, content), options),
  };
}
