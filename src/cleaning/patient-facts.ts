import { FEMALE, MALE, UNKNOWN_SEX } from "../cohort/cohort.ts";
import type { CodedColumn, RawRecords } from "../input/scan/raw-records.ts";
import { plausibleAge } from "../input/values/age.ts";
import { DAYS_A_YEAR } from "../support/duration.ts";
import type { VisitValues } from "./visit-values.ts";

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

/** A slip of the pen changes one thing in a record or two, so fewer records than this are no other person. */
const LEAST_RECORDS = 3;

/** Whether the records of one id have several dates of birth, or both sexes, beyond what a slip would explain. */
export function holdsManyPeople(
  { visit }: RawRecords,
  values: Pick<VisitValues, "sexes" | "birth_date">,
  first: number,
  end: number,
): boolean {
  if (end - first < 2) return false;
  let [women, men] = [0, 0];
  for (let record = first; visit.sex && values.sexes && record < end; record++) {
    const sex = values.sexes[visit.sex.ids[record]];
    if (sex === FEMALE) women++;
    else if (sex === MALE) men++;
  }
  const fewer = Math.min(women, men);
  if (fewer >= Math.max(LEAST_RECORDS, (women + men) / 4)) return true;
  const ids = visit.birth_date?.ids.subarray(first, end);
  if (!ids || ids.every((id) => id === ids[0])) return false;
  const births = new Set(Array.from(ids, (id) => values.birth_date?.[id]));
  births.delete(Number.NaN);
  return births.size >= (fewer > 0 ? 2 : LEAST_RECORDS);
}
