import { chiSquareP, type Estimate, Z_95 } from "../statistics/normal.ts";
import { roundCount, SMALLEST_GROUP } from "../support/small-counts.ts";

/** A figure that is null where it would rest on fewer than 11 patients. None is as private as one. */
export type Maskable = number | null;

/** A count as it may be shared. Give `patients` where it counts something else, such as visits. */
export function publishCount(count: number, patients = count): Maskable {
  return patients < SMALLEST_GROUP ? null : roundCount(count);
}

/** The share that the rounded counts give. */
export function publishShare(part: number, whole: number): Maskable {
  return !(part >= SMALLEST_GROUP) ? null : roundCount(part) / roundCount(whole);
}

export function toDigits(value: number, digits = 2): number {
  return Number(value.toPrecision(digits));
}

/** What a ratio is published as resting on. Too few are taken as the most that they could be. */
export function eventsShown(events: number): number {
  return publishCount(events) ?? SMALLEST_GROUP - 1;
}

/** A third digit is kept only where the events are so many that it could matter. */
const digitsFor = (events: number): number => (events < 100 ? 2 : 3);

/** A risk or rate that grows with its `events`, as it would be had the rounded number of them been seen. */
export function publishRisk(risk: number, events: number): Maskable {
  if (events < SMALLEST_GROUP) return null;
  const shown = roundCount(events);
  return Math.min(1, toDigits((risk * shown) / events, digitsFor(shown)));
}

/**
 * An adjusted ratio of `events` to `referenceEvents`, as it would be had the rounded numbers been seen: the width of
 * its own interval would give the exact ones away. With too few reference events, the ratio is the least that it could
 * be, and its upper limit the most. `events` must be at least 11.
 */
export function publishRatio({ value, low, high }: Estimate, events: number, referenceEvents: number): Estimate {
  // A ratio against no events is finite only by a correction of a half.
  const reference = Math.max(referenceEvents, 0.5);
  const [shown, shownReference] = [eventsShown(events), eventsShown(referenceEvents)];
  const plainError = (a: number, b: number): number => Math.sqrt(1 / a + 1 / b);
  const widening = Math.log(high / low) / (2 * Z_95 * plainError(events, reference));
  const hasFew = referenceEvents < SMALLEST_GROUP;
  const shownWidening = hasFew ? 1 : Math.max(0.1, Math.round(10 * widening) / 10);
  const reach = (against: number): number => Math.exp(Z_95 * shownWidening * plainError(shown, against));
  const digits = hasFew ? 1 : digitsFor(Math.min(shown, shownReference));
  const ratio = toDigits((value * shown * reference) / (events * shownReference), digits);
  return {
    value: ratio,
    low: toDigits(ratio / reach(shownReference), 3),
    high: toDigits(hasFew ? ratio * shownReference * reach(1) : ratio * reach(shownReference), 3),
  };
}

/** The p-value that a published ratio and its lower limit imply. The exact one would give its counts away. */
export function pValueOf({ value, low }: Estimate): number {
  return value === low ? 0 : toDigits(chiSquareP(((Z_95 * Math.log(value)) / Math.log(value / low)) ** 2));
}
