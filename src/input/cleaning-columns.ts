import { SequelaError } from "../support/errors.ts";
import type { NameOption } from "../support/option-names.ts";
import type { VisitField } from "./scan/raw-records.ts";
import type { CleaningOptions } from "./source/options.ts";

/** The cleaning that the options come to. */
export interface Cleaning {
  setting: boolean;
  outcome: boolean;
  minVisits: number;
}

export function cleaningOf(options: CleaningOptions): Cleaning {
  const isStrict = options.cohort === "strict";
  return {
    setting: options.excludeOutpatient ?? (isStrict || options.inpatientValues !== undefined),
    outcome: options.excludeUncured ?? (isStrict || options.curedValues !== undefined),
    minVisits: options.minVisits ?? (isStrict ? 2 : 1),
  };
}

function missingColumn(key: string, role: string, options: CleaningOptions): SequelaError {
  const asked = (option: NameOption): string =>
    options.cohort === "strict" ? `${option({ cohort: "strict" })} includes ${option(key)}, which` : option(key);
  return new SequelaError(
    (option) =>
      `${asked(option)} needs the ${role} column, and the input has none. Name it with ${option({ map: { [role]: "COLUMN" } })}, or leave the option out.`,
  );
}

/** Refuses an exclusion whose column is missing, which would otherwise seem to have been made. */
export function checkCleaningColumns(
  visit: Partial<Record<VisitField, unknown>>,
  rowsAreVisits: boolean,
  options: CleaningOptions,
): void {
  const cleaning = cleaningOf(options);
  if (cleaning.setting && !visit.setting) throw missingColumn("excludeOutpatient", "setting", options);
  if (cleaning.outcome && !visit.outcome) throw missingColumn("excludeUncured", "outcome", options);
  if (cleaning.minVisits === 1) return;
  if (!visit.patient_id) throw missingColumn("minVisits", "patient_id", options);
  if (!(visit.visit_id || visit.date || visit.visit_order || rowsAreVisits))
    throw missingColumn("minVisits", "visit_id", options);
}
