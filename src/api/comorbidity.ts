import { readCohort } from "../cleaning/read-cohort.ts";
import type { Cohort, CohortSummary } from "../cohort/cohort.ts";
import { filterCohort } from "../cohort/filter.ts";
import { FILTER_OPTIONS } from "../cohort/options.ts";
import { comorbidityColumns } from "../comorbidity/scores.ts";
import type { Input } from "../input/read-records.ts";
import { CLEANING_OPTIONS, SOURCE_OPTIONS } from "../input/source/options.ts";
import { TASK_OPTIONS } from "../options/common.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions } from "../options/parse.ts";
import { choice, SWITCH } from "../options/values.ts";
import { type Cell, type Column, rowAt, type Table } from "../output/table.ts";
import { isoDate } from "../support/duration.ts";
import { SequelaError } from "../support/errors.ts";

export const COMORBIDITY_OPTIONS = {
  basket: {
    ...choice(["patient", "visit"]),
    default: "patient",
    help: "score each patient's whole record, or each visit",
  },
  onAdmission: { ...SWITCH, help: "count only what was present on admission" },
  ...FILTER_OPTIONS,
  ...SOURCE_OPTIONS,
  ...CLEANING_OPTIONS,
  ...TASK_OPTIONS,
} as const;

export type ComorbidityOptions = Given<typeof COMORBIDITY_OPTIONS>;

/** Besides these, 0 or 1 for each condition, such as `charlson_chf` and `elixhauser_obes`. */
export type Comorbidity = { patient_id: string; charlson: number; charlson_quan: number; elixhauser: number } & Record<
  string,
  Cell
>;

/** Iterate for one object a row, or pass `table` to `writeTable`. */
export interface ComorbidityResult extends Iterable<Comorbidity> {
  table: Table;
  cohort: CohortSummary;
}

function patientColumn({ patientIds = [], patientStarts }: Cohort, basket: string): Column {
  if (basket === "patient") return { name: "patient_id", kind: "text", values: patientIds };
  const indexes = new Int32Array(patientStarts[patientIds.length]);
  for (let patient = 0; patient < patientIds.length; patient++)
    indexes.fill(patient, patientStarts[patient], patientStarts[patient + 1]);
  return { name: "patient_id", kind: "label", labels: patientIds, indexes };
}

/** What tells a patient's visits apart: their ids and dates, or else their number. */
function visitColumns({ visitIds, days, patientStarts, visitStarts }: Cohort): Column[] {
  const columns: Column[] = [];
  if (visitIds) columns.push({ name: "visit_id", kind: "text", values: visitIds });
  if (days) columns.push({ name: "date", kind: "text", values: Array.from(days, isoDate) });
  if (columns.length > 0) return columns;
  const values = new Int32Array(visitStarts.length - 1);
  for (let visit = 0, patient = 0; visit < values.length; visit++) {
    if (visit === patientStarts[patient + 1]) patient++;
    values[visit] = visit - patientStarts[patient] + 1;
  }
  return [{ name: "visit_order", kind: "number", values }];
}

/** Charlson's and Elixhauser's conditions and scores, for each patient or visit. */
export async function comorbidity(input: Input, given?: ComorbidityOptions): Promise<ComorbidityResult> {
  const options = parseOptions("comorbidity", COMORBIDITY_OPTIONS, given);
  const { basket, onAdmission = false, onNotice } = options;
  const isByVisit = basket === "visit";
  const reading = { group: "code", convert: "none", patientIds: true, visitIds: isByVisit } as const;
  const cohort = filterCohort(await readCohort(input, { ...options, ...reading }), options);
  const { coding, codes } = cohort.vocabulary;
  if (coding.system === "none")
    throw new SequelaError("Comorbidity scores need ICD codes, and these diagnoses are none.");
  if (onAdmission && !cohort.admissionFlags) {
    throw new SequelaError(
      (option) =>
        `${option({ onAdmission })} needs present-on-admission flags. Name their column with ${option({ map: { present_on_admission: "COLUMN" } })}.`,
    );
  }
  if (codes.filter((code) => !code.includes(".")).length > codes.length / 2) {
    onNotice?.(
      "Most codes are bare categories. Conditions that need a full code are then missed, so the scores are too low.",
    );
  }
  const columns = [
    patientColumn(cohort, basket),
    ...comorbidityColumns(cohort, basket, onAdmission),
    ...(isByVisit ? visitColumns(cohort) : []),
  ];
  const table = { rowCount: isByVisit ? cohort.summary.visits : cohort.summary.patients, columns };
  return {
    table,
    cohort: cohort.summary,
    *[Symbol.iterator]() {
      for (let row = 0; row < table.rowCount; row++) yield rowAt(table, row) as Comorbidity;
    },
  };
}
