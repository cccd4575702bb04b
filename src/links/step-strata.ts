import { bandTable, FINE_AGE_BANDS } from "../cohort/strata.ts";
import { DAYS_A_YEAR } from "../support/duration.ts";
import type { Episodes } from "./episodes.ts";

/** The days since the last visit at which a band ends. Each holds a whole number of months, however long those are. */
export const GAP_BANDS = [31, 62, 92, 184, 366, 731, 1461, 2557];
export const gapBand = bandTable(GAP_BANDS);
export const newDiagnosesBand = bandTable([1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20]);
export const visitBand = bandTable([2, 3, 4, 5, 6, 8, 12, 20, 40]);
/** By years before the end of the data. */
export const periodBand = bandTable(
  [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 17, 20, 25].map((years) => Math.round(years * DAYS_A_YEAR)),
);
const ageBand = bandTable(FINE_AGE_BANDS);
/** Exact up to 30, where bands would leave frailty in; beyond that each band is a fifth wider than the last. */
const diagnosisBand = bandTable(
  Array.from({ length: 50 }, (_, band) => (band < 30 ? band + 1 : 30 * 1.2 ** (band - 29))),
);

/** A stratum is six levels packed into one number. Earlier diagnoses take its lowest six bits. */
export const DETAIL = { shift: 6, mask: 15 };
const VISIT = { shift: 10, mask: 15 };
const SEX = { shift: 14, mask: 3 };
const AGE = { shift: 16, mask: 31 };
export const PERIOD = { shift: 21, mask: 15 };
const KEYS = 1 << 25;

/**
 * A stratum needs company to compare anything, so a band is widened while the strata have fewer steps than this on
 * average. First comes what confounds least once the number of earlier diagnoses is equal.
 */
const AMPLE = 400;
const ENOUGH = 25;
const WIDENINGS = [
  [PERIOD, AMPLE],
  [VISIT, AMPLE],
  [PERIOD, AMPLE],
  [PERIOD, AMPLE],
  [VISIT, ENOUGH],
  [AGE, ENOUGH],
  [PERIOD, ENOUGH],
  [DETAIL, ENOUGH],
  [VISIT, ENOUGH],
  [DETAIL, ENOUGH],
  [AGE, ENOUGH],
] as const;

/** The levels of a stratum that every design has, for a patient `days` after an episode. */
export function stratumKey(episodes: Episodes, patient: number, episode: number, diagnoses: number, days = 0): number {
  const { ages, sexes } = episodes.cohort;
  const age = ages ? ages[episodes.lastVisits[episode]] + days / DAYS_A_YEAR : Number.NaN;
  return (
    diagnosisBand(diagnoses) |
    (visitBand(episode - episodes.episodeStarts[patient] + 1) << VISIT.shift) |
    ((sexes ? sexes[episodes.cohortPatients[patient]] : 0) << SEX.shift) |
    ((age >= 0 ? ageBand(age | 0) : AGE.mask) << AGE.shift)
  );
}

/**
 * Replaces the keys by numbers from 0 up. Neighbouring bands are merged until the strata are large enough, since a small
 * cohort would otherwise have nobody to compare; sex and earlier diagnoses stay as they are.
 */
export function numberStrata(strata: Int32Array): { stratumCount: number; ageBandYears: number } {
  // Only the pages that are written to take memory.
  const numbers = new Int32Array(KEYS);
  const keys: number[] = [];
  for (let step = 0; step < strata.length; step++) if (numbers[strata[step]]++ === 0) keys.push(strata[step]);
  let widened = keys;
  let ageBandYears = 5;
  for (const [field, leastSteps] of WIDENINGS) {
    if (new Set(widened).size * leastSteps <= strata.length) break;
    // Halving a level, rounded up, leaves the first band alone: infants, first visits and the first month.
    const rounding = field === PERIOD ? 1 : 0;
    widened = widened.map((key) => key - (((((key >> field.shift) & field.mask) + rounding) >> 1) << field.shift));
    if (field === AGE) ageBandYears *= 2;
  }
  const places = new Map(Array.from(Int32Array.from(new Set(widened)).sort(), (key, place) => [key, place]));
  for (const [i, key] of keys.entries()) numbers[key] = places.get(widened[i]) as number;
  for (let step = 0; step < strata.length; step++) strata[step] = numbers[strata[step]];
  return { stratumCount: places.size, ageBandYears };
}
