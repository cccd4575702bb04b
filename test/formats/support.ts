import { FEMALE, MALE, NO_DAY } from "../../src/cohort/cohort.ts";
import { readCohort } from "../support/stages.ts";

const isoOf = (day: number) => new Date(day * 86_400_000).toISOString().slice(0, 10);

/** What was read, in a form that a test can spell out: each patient's visits as "date code code". */
export async function read(input: string | string[], options = {}) {
  const notices: string[] = [];
  const cohort = await readCohort(input, {
    group: "code",
    patientIds: true,
    onNotice: (notice) => notices.push(notice),
    ...options,
  });
  const { patientIds, patientStarts, visitStarts, items, days, ranked, vocabulary, summary } = cohort;
  const visits: Record<string, string[]> = {};
  const people: Record<string, object> = {};
  for (let patient = 0; patient + 1 < patientStarts.length; patient++) {
    const id = patientIds?.[patient] ?? String(patient);
    visits[id] = [];
    for (let visit = patientStarts[patient]; visit < patientStarts[patient + 1]; visit++) {
      const codes = Array.from(items.subarray(visitStarts[visit], visitStarts[visit + 1]), (i) => vocabulary.codes[i]);
      visits[id].push([...(days ? [isoOf(days[visit])] : []), ...(ranked ? codes : codes.sort())].join(" "));
    }
    const [age, death] = [cohort.ages?.[patientStarts[patient]], cohort.deathDays?.[patient]];
    people[id] = {
      sex: { [FEMALE]: "female", [MALE]: "male" }[cohort.sexes?.[patient]],
      age: age >= 0 ? Math.floor(age) : undefined,
      died: death === undefined || death === NO_DAY ? undefined : isoOf(death),
    };
  }
  const names = Object.fromEntries(vocabulary.names ?? []);
  return { ...summary, cohort, visits, people, names, notices: notices.join("\n") };
}

/** Writes files into a new folder of the scratch folder, each given as its lines, and gives the folder. */
export function folderOf(scratch, folder: string, files: Record<string, string[]>) {
  for (const [name, lines] of Object.entries(files)) scratch.write(`${folder}/${name}`, `${lines.join("\n")}\n`);
  return scratch.path(folder);
}

export const jsonLines = (...values: unknown[]) => values.map((value) => JSON.stringify(value));
