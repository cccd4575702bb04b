import { SequelaError } from "../support/errors.ts";
import type { NameOption } from "../support/option-names.ts";
import type { Task } from "../support/task.ts";
import { counted } from "../support/wording.ts";
import { type Cohort, FEMALE, MALE, patientCount, visitCount } from "./cohort.ts";

/** A label for each visit: visit v has `labels[values[v]]`, or none where that is -1. A label may have no visit. */
export type Strata = NonNullable<Cohort["stratum"]>;

/** The ages at which a new band begins: 0-17, 18-44, 45-64, 65-79 and 80+. */
export const DEFAULT_AGE_BANDS: readonly number[] = [18, 45, 65, 80];

/** Narrow enough that little confounding by age is left within a band. */
export const FINE_AGE_BANDS: readonly number[] = [1, ...Array.from({ length: 18 }, (_, band) => 5 * (band + 1))];

export function ageBandLabels(cuts: readonly number[]): string[] {
  return [0, ...cuts].map((start, band) => {
    if (band === cuts.length) return `${start}+`;
    return cuts[band] - 1 === start ? `${start}` : `${start}-${cuts[band] - 1}`;
  });
}

/** The index of the band that a value such as an age falls in, or -1 for NaN. */
export function bandOf(value: number, cuts: readonly number[]): number {
  if (Number.isNaN(value)) return -1;
  let band = 0;
  while (band < cuts.length && value >= cuts[band]) band++;
  return band;
}

/** `bandOf` for whole numbers from 0 up, by a table. */
export function bandTable(cuts: readonly number[]): (value: number) => number {
  const last = Math.ceil(cuts[cuts.length - 1]);
  const bands = Uint8Array.from({ length: last + 1 }, (_, value) => bandOf(value, cuts));
  return (value) => bands[Math.min(value, last)];
}

/** Returns a column of the cohort, or says that the option `asked` cannot work without it. */
export function required<T>(column: T | undefined, asked: Parameters<NameOption>[0], role: string): T {
  if (column !== undefined) return column;
  throw new SequelaError(
    (option) =>
      `${option(asked)} needs the ${role} column, and none was found. Name it with ${option({ map: { [role]: "COLUMN" } })}.`,
  );
}

function ageStrata(ages: Float32Array, bands: readonly number[]): Strata {
  const cuts = bands[0] === 0 ? bands.slice(1) : bands;
  const values = new Int32Array(ages.length);
  for (let visit = 0; visit < ages.length; visit++) values[visit] = bandOf(ages[visit], cuts);
  return { column: "age", labels: ageBandLabels(cuts), values };
}

function sexStrata(cohort: Cohort, sexes: Uint8Array): Strata {
  const values = new Int32Array(visitCount(cohort));
  for (let patient = 0; patient < patientCount(cohort); patient++) {
    const value = sexes[patient] === FEMALE ? 0 : sexes[patient] === MALE ? 1 : -1;
    values.fill(value, cohort.patientStarts[patient], cohort.patientStarts[patient + 1]);
  }
  return { column: "sex", labels: ["female", "male"], values };
}

/** The column that the reader must keep (its `stratum` option) for `stratify` to split by `by`. */
export function stratumColumn(by: string | undefined): string | undefined {
  return by === undefined || /^(age|sex)$/i.test(by) ? undefined : by;
}

/** Labels each visit by "age" (its band at that visit), by "sex", or by the column that the cohort was read with. */
export function stratify(cohort: Cohort, by: string, ageBands: readonly number[]): Strata {
  if (by.toLowerCase() === "age") return ageStrata(required(cohort.ages, { by }, "age"), ageBands);
  if (by.toLowerCase() === "sex") return sexStrata(cohort, required(cohort.sexes, { by }, "sex"));
  if (cohort.stratum?.column.toLowerCase() === by.toLowerCase()) return cohort.stratum;
  throw new SequelaError(`The cohort was read without the column "${by}". Read it with the option stratum: "${by}".`);
}

/**
 * The strata that adjust for whichever of age (in five-year bands) and sex the cohort has. Every visit is in one, from
 * 0 up to `count`: an unknown age or sex is a level of its own.
 */
export function ageSexStrata(cohort: Cohort): { values: Int32Array; count: number; adjustments: ("age" | "sex")[] } {
  const values = new Int32Array(visitCount(cohort));
  const adjustments: ("age" | "sex")[] = [];
  let count = 1;
  for (const by of ["age", "sex"] as const) {
    if (!(by === "age" ? cohort.ages : cohort.sexes)) continue;
    const strata = stratify(cohort, by, FINE_AGE_BANDS);
    if (!strata.values.some((value) => value >= 0)) continue;
    const levels = strata.labels.length + 1;
    for (let visit = 0; visit < values.length; visit++)
      values[visit] = values[visit] * levels + strata.values[visit] + 1;
    count *= levels;
    adjustments.push(by);
  }
  return { values, count, adjustments };
}

const MOST_STRATA = 100;

/** The strata that have any visit. Tells of the visits that are in none, and refuses too many to show side by side. */
export function strataInUse({ column, values }: Strata, task: Task): number[] {
  const present = new Set(values);
  if (present.delete(-1)) {
    const unknown = values.reduce((count, value) => count + Number(value < 0), 0);
    task.onNotice?.(`${counted(unknown, "visit")} with no ${column} count in the totals, but in no stratum.`);
  }
  if (present.size === 0 || present.size > MOST_STRATA) {
    throw new SequelaError(
      (option) =>
        `${option("by")} takes a column with 1 to ${MOST_STRATA} values, and ${column} has ${counted(present.size, "value")}.`,
    );
  }
  return [...present].sort((a, b) => a - b);
}
