import { settingNumber } from "../codes/settings.ts";
import { namesOf } from "../codes/titles.ts";
import { isDisease } from "../codes/traits.ts";
import { FEMALE } from "../cohort/cohort.ts";
import { DAYS_A_YEAR } from "../support/duration.ts";
import { countRows, onEachSide } from "./counts.ts";
import type { FollowedCohort } from "./entries.ts";
import type { Rows } from "./matching.ts";
import type { Characteristic } from "./study.ts";

const COMMON_DISEASES_SHOWN = 8;
const FIRST_YEAR = 1970;

/** What was known of each row at entry. */
export interface Covariate {
  name: string;
  /** Its column among the exported rows, where the adjusted model has it. */
  column?: string;
  /** NaN where it is not known. */
  values: Float64Array;
  isBinary?: boolean;
  /** What the model takes in its place. */
  transform?: (value: number) => number;
}

/** Diseases that the user or the data chose. */
export interface Selection {
  typed: string;
  label: string;
  items: Uint8Array;
}

/** Calls `visitor` with each diagnosis that a row's patient had by entry, repeats included. */
function eachDiagnosis(
  { patientStarts, visitStarts, items }: FollowedCohort,
  rows: Rows,
  visitor: (row: number, item: number) => void,
): void {
  for (let row = 0; row < rows.visits.length; row++) {
    const end = visitStarts[rows.visits[row] + 1];
    for (let i = visitStarts[patientStarts[rows.patients[row]]]; i < end; i++) visitor(row, items[i]);
  }
}

function commonDiseases(cohort: FollowedCohort, rows: Rows, isTaken: (item: number) => boolean): Selection[] {
  const { codes, coding } = cohort.vocabulary;
  const counts = new Float64Array(codes.length);
  const lastRows = new Int32Array(codes.length).fill(-1);
  eachDiagnosis(cohort, rows, (row, item) => {
    if (lastRows[item] !== row) counts[item] += rows.weights[row];
    lastRows[item] = row;
  });
  const common = [...codes.keys()]
    .sort((a, b) => counts[b] - counts[a])
    .values()
    .filter((item) => counts[item] > 0 && !isTaken(item) && isDisease(codes[item], coding))
    .take(COMMON_DISEASES_SHOWN)
    .toArray();
  const names = namesOf({ ...cohort.vocabulary, codes: common.map((item) => codes[item]) });
  return common.map((item, place) => ({
    typed: codes[item],
    label: names[place] ? `${names[place]} (${codes[item]})` : codes[item],
    items: new Uint8Array(codes.length).fill(1, item, item + 1),
  }));
}

export function covariatesOf(
  cohort: FollowedCohort,
  rows: Rows,
  adjusted: Selection[],
  exposure: Uint8Array,
): Covariate[] {
  const { ages, sexes, settings, followUp } = cohort;
  const byRow = (valueAt: (visit: number, row: number) => number): Float64Array =>
    Float64Array.from(rows.visits, valueAt);
  const diseases = [
    ...adjusted,
    ...commonDiseases(cohort, rows, (item) =>
      [exposure, ...adjusted.map(({ items }) => items)].some((each) => each[item]),
    ),
  ];
  const had = diseases.map(() => new Float64Array(rows.visits.length));
  const diseasesOf = cohort.vocabulary.codes.map((_, item) =>
    had.filter((_values, place) => diseases[place].items[item]),
  );
  eachDiagnosis(cohort, rows, (row, item) => {
    for (const values of diseasesOf[item]) values[row] = 1;
  });
  const covariates: (Covariate | undefined)[] = [
    ages && { name: "Age, years", column: "age", values: byRow((visit) => Math.round(100 * ages[visit]) / 100) },
    sexes && {
      name: "Female",
      column: "female",
      isBinary: true,
      values: byRow((_, row) =>
        sexes[rows.patients[row]] ? Number(sexes[rows.patients[row]] === FEMALE) : Number.NaN,
      ),
    },
    {
      name: "Year of entry",
      column: "year",
      values: byRow((visit) => FIRST_YEAR + Math.round((1000 * followUp.from[visit]) / DAYS_A_YEAR) / 1000),
    },
    {
      name: "Diagnoses so far",
      column: "log_diagnoses",
      values: Float64Array.from(rows.diagnoses),
      transform: Math.log,
    },
    { name: "Visits so far", column: "log_visits", values: Float64Array.from(rows.episodes), transform: Math.log },
    settings && {
      name: "Entered as an inpatient",
      isBinary: true,
      values: byRow((visit) => Number(settings[visit] === settingNumber("inpatient"))),
    },
    ...diseases.map(({ typed, label }, place) => ({
      name: label,
      column: place < adjusted.length ? `had_${typed.replace(/[^\p{L}\d]+/gu, "_")}` : undefined,
      isBinary: true,
      values: had[place],
    })),
  ];
  return covariates
    .filter((covariate) => covariate !== undefined)
    .filter(({ values, column }) => values.some((value) => value > 0 || (column && value === 0)));
}

/** The covariates as the adjusted model takes them. What is not known is the mean. */
export function modelColumns(covariates: Covariate[]): (Covariate & { column: string })[] {
  return covariates.flatMap(({ column, values, transform = (value) => value, ...covariate }) => {
    if (!column) return [];
    const known = values.filter((value) => !Number.isNaN(value));
    const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
    return { ...covariate, column, values: values.map((value) => transform(Number.isNaN(value) ? mean : value)) };
  });
}

export function standardisedDifference(mean: Characteristic["mean"], deviation: Characteristic["deviation"]): number {
  return (mean.exposed - mean.comparators) / Math.sqrt((deviation.exposed ** 2 + deviation.comparators ** 2) / 2) || 0;
}

export function characteristicOf({ name, column, values, isBinary }: Covariate, rows: Rows): Characteristic {
  const moments = onEachSide((side) => {
    let [total, sum, squares] = [0, 0, 0];
    for (let row = 0; row < values.length; row++) {
      if (rows.isExposed[row] !== side || Number.isNaN(values[row])) continue;
      total += rows.weights[row];
      sum += rows.weights[row] * values[row];
      squares += rows.weights[row] * values[row] ** 2;
    }
    return { mean: sum / total, deviation: Math.sqrt(Math.max(0, squares / total - (sum / total) ** 2)) };
  });
  const mean = { exposed: moments.exposed.mean, comparators: moments.comparators.mean };
  const deviation = { exposed: moments.exposed.deviation, comparators: moments.comparators.deviation };
  return {
    name,
    mean,
    deviation,
    counts: isBinary ? countRows(rows, (row) => values[row] === 1) : undefined,
    standardisedDifference: standardisedDifference(mean, deviation),
    isAdjusted: column !== undefined,
  };
}
