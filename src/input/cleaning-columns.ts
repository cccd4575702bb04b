import { SequelaError } from "../support/errors.ts";
import { type CleaningOptions, cleaningOf } from "./options.ts";
import type { VisitField } from "./scan/raw-records.ts";

function missingColumn(option: string, role: string, options: CleaningOptions): SequelaError {
  const asked = options.cohort === "strict" ? `--cohort strict includes ${option}, which` : option;
  return new SequelaError(
    `${asked} needs the ${role} column, and the input has none. Name it with --map ${role}=COLUMN, or leave the option out.`,
  );
}

/** Refuses an exclusion whose column is missing, which would otherwise seem to have been made. */
export function checkCleaningColumns(
  visit: Partial<Record<VisitField, unknown>>,
  rowsAreVisits: boolean,
  options: CleaningOptions,
): void {
  const cleaning = cleaningOf(options);
  if (cleaning.setting && !visit.setting) throw missingColumn("--exclude-outpatient", "setting", options);
  if (cleaning.outcome && !visit.outcome) throw missingColumn("--exclude-uncured", "outcome", options);
  if (cleaning.minVisits === 1) return;
  if (!visit.patient_id) throw missingColumn("--min-visits", "patient_id", options);
  if (!(visit.visit_id || visit.date || visit.visit_order || rowsAreVisits))
    throw missingColumn("--min-visits", "visit_id", options);
}
