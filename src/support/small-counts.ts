/** The smallest group that may be described: a count from 1 to 10 could single out a patient. */
export const SMALLEST_GROUP = 11;

/** Published counts are multiples of this, so that two of them never subtract to an exact few. */
export const ROUNDING = 5;

export function isSmallCount(count: number): boolean {
  return count > 0 && count < SMALLEST_GROUP;
}

export function roundCount(count: number): number {
  return ROUNDING * Math.round(count / ROUNDING);
}

/** About the mean of a count that is known to be under 11, where more were expected. */
const MOST_EXPECTED_OF_FEW = 8;

/**
 * What a published coefficient may be fitted to in place of `count`, since a rate can be turned back into its count.
 * Under 11 `patients`, it tells only that they were few. `expected` must itself come from such counts.
 */
export function countToFit(count: number, expected: number, patients = count): number {
  return patients < SMALLEST_GROUP ? Math.min(expected, MOST_EXPECTED_OF_FEW) : roundCount(count);
}
