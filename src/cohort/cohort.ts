import type { Vocabulary } from "../codes/vocabulary.ts";
import { DAYS_A_YEAR } from "../support/duration.ts";
import { gather, runsHolding } from "../support/typed-arrays.ts";
import type { FollowUpSummary } from "./follow-up-summary.ts";

export { FEMALE, MALE, UNKNOWN_SEX } from "../codes/sexes.ts";

export const ADMISSION_UNKNOWN = 0;
export const PRESENT_ON_ADMISSION = 1;
export const AROSE_IN_STAY = 2;

/** In `days` and `deathDays`. Later than any date, so that a patient with no date of death outlives every visit. */
export const NO_DAY = 2 ** 31 - 1;

/** The highest age that is taken for a real one. */
export const OLDEST_AGE = 130;

/** Diagnoses that were recorded in the other ICD version, by what became of them. */
export interface Converted {
  exact: number;
  approximate: number;
  /** Those with no equivalent, which stay items of their own. */
  unconverted: number;
}

export interface CohortSummary {
  /** Diagnoses kept, repeats included. */
  rows: number;
  patients: number;
  visits: number;
  codes: number;
  /** Diagnoses left out, by reason. */
  excluded: Record<string, number>;
  converted?: Converted;
}

/**
 * The time in which a new diagnosis would have been seen, by visit. From visit v the patient is followed for the days
 * after `from[v]` up to and including `until[v]`, through any later visits. Whether there is a later visit changes neither.
 */
export interface FollowUp {
  /** The visit's day, or that of its discharge. A visit that begins by then is part of the same episode. */
  from: Int32Array;
  /** Equal to `from` where the patient is not followed from this visit. */
  until: Int32Array;
  /** For a patient who died on `until`: the day to which they could have been followed alive. Else NO_DAY. */
  untilIfAlive: Int32Array;
  /** 1 where the visit came while the patient was followed, so that its first records are onsets and not history. */
  isWatched: Uint8Array;
}

/** Patients, their visits from oldest to latest, and each visit's diagnoses, in flat arrays. */
export interface Cohort {
  vocabulary: Vocabulary;
  summary: CohortSummary;
  /** Patient p's visits run from `patientStarts[p]` up to `patientStarts[p + 1]`. No patient is without a visit. */
  patientStarts: Int32Array;
  /** Visit v's diagnoses run from `visitStarts[v]` up to `visitStarts[v + 1]`. */
  visitStarts: Int32Array;
  /** Each diagnosis's item: once a visit, and in order of rank where `ranked`. */
  items: Int32Array;
  /** What put the visits in order. */
  order: "date" | "visit_order" | "visit_id" | "none";
  /** Whether a visit's first item is known to be its main diagnosis. */
  ranked: boolean;

  /** By patient. Read only when asked for. */
  patientIds?: string[];
  /** By visit, where the records have them. Read only when asked for. */
  visitIds?: string[];
  /** By patient: UNKNOWN_SEX, FEMALE or MALE. */
  sexes?: Uint8Array;
  /** By patient: days since 1970, or NO_DAY. */
  deathDays?: Int32Array;

  /** By visit: days since 1970. Present exactly when `order` is "date". */
  days?: Int32Array;
  /** By visit, with dates: the day of discharge, and the period of observation that it belongs to. Each may be NO_DAY. */
  dischargeDays?: Int32Array;
  observedFrom?: Int32Array;
  observedUntil?: Int32Array;
  /** By visit: its `settingNumber`. */
  settings?: Uint8Array;
  /** By visit: years, or NaN. */
  ages?: Float32Array;
  /** By visit: 9 or 10. Present only where the data mixes versions, whether or not its codes are converted. */
  versions?: Uint8Array;
  /** By visit: the index in `labels` of its value in a column that was asked for, or -1. */
  stratum?: { column: string; labels: string[]; values: Int32Array };
  /** By visit, from `studyOf`: 1 where the filters chose it, and 0 where it is only history. */
  studied?: Uint8Array;
  /** By item, from `studyOf`: 1 for an index disease. */
  isIndex?: Uint8Array;

  /** From `withFollowUp`. The first is absent where no time can be counted, and the second then says why. */
  followUp?: FollowUp;
  followUpSummary?: FollowUpSummary;

  /** By diagnosis: ADMISSION_UNKNOWN, PRESENT_ON_ADMISSION or AROSE_IN_STAY. */
  admissionFlags?: Uint8Array;
  /** By diagnosis, or NaN. */
  importance?: Float32Array;
}

export function patientCount(cohort: Cohort): number {
  return cohort.patientStarts.length - 1;
}

export function visitCount(cohort: Cohort): number {
  return cohort.visitStarts.length - 1;
}

/** For each item, the number of patients who ever had it. */
export function patientsByItem({ vocabulary, patientStarts, visitStarts, items }: Cohort): Int32Array {
  return runsHolding(gather(visitStarts, patientStarts), items, vocabulary.codes.length);
}

/** The patient's age at a visit or, with dates, on a later day. NaN if it is not known. */
export function ageOn({ ages, days }: Cohort, visit: number, day?: number): number {
  if (!ages) return Number.NaN;
  return days && day !== undefined
    ? Math.min(OLDEST_AGE, ages[visit] + Math.max(0, day - days[visit]) / DAYS_A_YEAR)
    : ages[visit];
}

/** By visit: the day on which it ended. */
export function endDays({ days, dischargeDays }: Cohort): Int32Array | undefined {
  return dischargeDays
    ? days?.map((day, visit) => (dischargeDays[visit] === NO_DAY ? day : Math.max(day, dischargeDays[visit])))
    : days;
}
