import { cleaningOf } from "../input/cleaning-columns.ts";
import { EMPTY } from "../input/scan/dictionary.ts";
import type { RawRecords } from "../input/scan/raw-records.ts";
import { REASONS } from "../input/source/exclusions.ts";
import type { CleaningOptions } from "../input/source/options.ts";
import { BadValue } from "../input/values/bad-value.ts";
import { parseClearOutcome, parseInpatient } from "../input/values/stay.ts";
import { folded } from "../input/values/text.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { firstFew } from "../support/wording.ts";
import { tidyIdentifiers } from "./identifiers.ts";
import type { RecordFilter } from "./record-filter.ts";

/** Leaves out footers and records of no known patient. With no column of patients, each visit is its own. */
export function dropUnidentified({ visit }: RawRecords, filter: RecordFilter): void {
  for (const role of ["patient_id", "visit_id"] as const) {
    if (visit[role]) filter.drop(visit[role], tidyIdentifiers(visit[role], role), REASONS.titleOrFooter);
  }
  if (visit.patient_id) filter.drop(visit.patient_id, [EMPTY], REASONS.noPatient);
  else if (visit.visit_id) filter.drop(visit.visit_id, [EMPTY], REASONS.noVisitId);
}

const STAY_EXCLUSIONS = [
  {
    role: "setting",
    own: "inpatientValues",
    parse: parseInpatient,
    reason: REASONS.outpatient,
  },
  {
    role: "outcome",
    own: "curedValues",
    parse: parseClearOutcome,
    reason: REASONS.uncured,
  },
] as const;

/** Leaves out outpatient records and uncured or unclear stays, as asked. A spelling is never guessed at. */
export function dropStays({ visit }: RawRecords, filter: RecordFilter, options: CleaningOptions & Task): void {
  const cleaning = cleaningOf(options);
  for (const { role, own, parse, reason } of STAY_EXCLUSIONS) {
    const column = visit[role];
    if (!cleaning[role] || !column) continue;
    const texts = column.dictionary.texts();
    const wanted = options[own]?.map(folded);
    const keeps = texts.map((text) => (wanted ? wanted.includes(folded(text)) : parse(text)));
    const unknown = filter.first(
      column,
      indexesWhere(texts.length, (id) => keeps[id] === undefined),
    );
    if (unknown !== undefined) {
      const values = firstFew(texts.filter((text) => text !== "").sort(), 12);
      throw new BadValue(
        role,
        unknown,
        (option) => `is no ${role} that Sequela knows. Name those to keep with ${option(own)}, from ${values}.`,
      );
    }
    const absent = options[own]?.filter((value) => !texts.some((text) => folded(text) === folded(value))) ?? [];
    if (absent.length > 0) options.onNotice?.((option) => `${option(own)}: no record has ${firstFew(absent)}.`);
    filter.drop(
      column,
      indexesWhere(texts.length, (id) => !keeps[id]),
      reason,
    );
  }
}
