import { UNKNOWN_SEX } from "../cohort/cohort.ts";
import type { CodedColumn } from "../input/scan/raw-records.ts";
import { plausibleAge } from "../input/values/age.ts";
import { DAYS_A_YEAR } from "../support/duration.ts";

// Where a patient's records disagree, what is kept never depends on their order.

/** The highest meaning among some records, such as the latest day, rounded down. NaN if none has any. */
export function highestOf(meanings: Float64Array, { ids }: CodedColumn, first: number, end: number): number {
  let highest = Number.NaN;
  for (let record = first; record < end; record++) {
    if (meanings[ids[record]] > highest || Number.isNaN(highest)) highest = meanings[ids[record]];
  }
  return Math.floor(highest);
}

/** Unknown where the records disagree. */
export function agreedSex(sexes: Uint8Array, { ids }: CodedColumn, first: number, end: number): number {
  let sex = UNKNOWN_SEX;
  for (let record = first; record < end; record++) {
    const stated = sexes[ids[record]];
    if (stated === UNKNOWN_SEX) continue;
    if (sex !== UNKNOWN_SEX && stated !== sex) return UNKNOWN_SEX;
    sex = stated;
  }
  return sex;
}

/** The part of a day makes up for leap years, so that a birthday is never late. */
export function ageOn(day: number, birthDay: number): number {
  const years = (day - birthDay + 0.75) / DAYS_A_YEAR;
  // A birth known only by its year may seem to follow the visit.
  return plausibleAge(years < 0 && years > -1 ? 0 : years);
}
