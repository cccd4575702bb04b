import { sortOrder } from "../support/sort-order.ts";
import { type Cohort, patientCount } from "./cohort.ts";
import { selectPatients } from "./select.ts";

function mixed(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Adds each patient's part of `values` to their two hashes. */
function addRuns(hashes: Int32Array, values: ArrayLike<number>, startOf: (patient: number) => number, scale = 1): void {
  for (let patient = 0; 2 * patient < hashes.length; patient++) {
    let [first, second] = [hashes[2 * patient], hashes[2 * patient + 1]];
    for (let i = startOf(patient), end = startOf(patient + 1); i < end; i++) {
      first = mixed(first + 1, values[i] * scale);
      second = mixed(second + first, values[i] * scale);
    }
    [hashes[2 * patient], hashes[2 * patient + 1]] = [first, second];
  }
}

/** The patients in an order that their records alone decide, so that what is drawn at random never depends on their ids. */
export function canonicalOrder(cohort: Cohort): Int32Array {
  const { patientStarts, visitStarts } = cohort;
  const hashes = new Int32Array(2 * patientCount(cohort));
  const sizes = visitStarts.subarray(1).map((end, visit) => end - visitStarts[visit]);
  const { days, dischargeDays, observedFrom, observedUntil, settings, versions, ages, importance } = cohort;
  const firstVisit = (patient: number): number => patientStarts[patient];
  const firstDiagnosis = (patient: number): number => visitStarts[patientStarts[patient]];
  for (const values of [cohort.sexes, cohort.deathDays]) if (values) addRuns(hashes, values, (patient) => patient);
  for (const values of [sizes, days, dischargeDays, observedFrom, observedUntil, settings, versions]) {
    if (values) addRuns(hashes, values, firstVisit);
  }
  for (const values of [cohort.items, cohort.admissionFlags]) if (values) addRuns(hashes, values, firstDiagnosis);
  if (ages) addRuns(hashes, ages, firstVisit, 1000);
  if (importance) addRuns(hashes, importance, firstDiagnosis, 1000);
  const keys = new Float64Array(patientCount(cohort)).map(
    (_, patient) => (hashes[2 * patient] >>> 0) * 2 ** 21 + (hashes[2 * patient + 1] >>> 11),
  );
  return sortOrder(keys, "ascending");
}

export function inCanonicalOrder(cohort: Cohort): Cohort {
  return { ...selectPatients(cohort, canonicalOrder(cohort)), summary: cohort.summary };
}
