import { median } from "../statistics/median.ts";
import { checkpoint, type Task } from "../support/task.ts";
import { gather, startsOfRuns, withRoom } from "../support/typed-arrays.ts";
import type { Pairs } from "./candidates.ts";
import { isCase, type RecordIndex, recordOf } from "./record-index.ts";

/** All that is said of a pair A ⇒ B without strata. Time, in days or steps, and patients are counted while free of B. */
export interface PairFacts {
  exposedPatients: number;
  exposedTime: number;
  unexposedTime: number;
  unexposedCases: number;
  reverseCases: number;
  /** From A to B, in each part of the cohort that has a case. */
  lags: { cases: number; visits: number; days?: number }[];
}

export const noFacts = (): PairFacts => ({
  exposedPatients: 0,
  exposedTime: 0,
  unexposedTime: 0,
  unexposedCases: 0,
  reverseCases: 0,
  lags: [],
});

/** Of one part, its own median. Of several, the median of theirs, each counting by its cases. */
export function medianLag({ lags }: PairFacts, unit: "visits" | "days"): number | undefined {
  let left = lags.reduce((sum, { cases }) => sum + cases, 0) / 2;
  for (const lag of lags.toSorted((a, b) => (a[unit] ?? 0) - (b[unit] ?? 0))) {
    left -= lag.cases;
    if (left <= 0) return lag[unit];
  }
}

/** By item, or by pair: the time for which A was known and expired, and the patients with time between the two. */
interface Exposure {
  known: Float64Array;
  expired: Float64Array;
  patients: Float64Array;
}

/** By pair: B's onsets after A, expired or not; A's after B; and where the next time to onset goes. */
interface Tallies extends Exposure {
  onsetsAfter: Int32Array;
  reverseCases: Int32Array;
  nextLags: Int32Array;
}

function totalExposure({ steps: { items, itemCount }, knownTime, expiredTime }: RecordIndex): Exposure {
  const [known, expired, patients] = [0, 0, 0].map(() => new Float64Array(itemCount));
  for (let record = 0; record < items.length; record++) {
    known[items[record]] += knownTime[record];
    expired[items[record]] += expiredTime[record];
    if (knownTime[record] > expiredTime[record]) patients[items[record]]++;
  }
  return { known, expired, patients };
}

/** Starts from each A's totals and takes away what came after B, so only the patients with B are visited. */
class PairDescriber {
  private readonly index: RecordIndex;
  private readonly totals: Exposure;
  private readonly allTime: number;
  /** By item: its place among the As at hand, or -1. */
  private readonly slots: Int32Array;
  /** By first record. */
  private readonly days?: Int32Array;
  private visitLags = new Int32Array(0);
  private dayLags = new Int32Array(0);

  constructor(index: RecordIndex) {
    const { lengths, strata, itemCount, items } = index.steps;
    const { cohort, firstVisits, episodeOf } = index.episodes;
    this.index = index;
    this.totals = totalExposure(index);
    this.allTime = lengths?.subarray(0, strata.length).reduce((sum, days) => sum + days, 0) ?? strata.length;
    this.slots = new Int32Array(itemCount).fill(-1);
    this.days = cohort.days && gather(gather(cohort.days, firstVisits), episodeOf.subarray(0, items.length));
  }

  /** Adds to the `facts` of the pairs from each of `from` to `to`, which have at most these cases. */
  describe(from: Int32Array, to: number, cases: Int32Array, facts: PairFacts[]): void {
    const { totals, slots } = this;
    const lagStarts = startsOfRuns(cases);
    this.visitLags = withRoom(this.visitLags, lagStarts[from.length]);
    if (this.days) this.dayLags = withRoom(this.dayLags, lagStarts[from.length]);
    const tallies: Tallies = {
      known: gather(totals.known, from),
      expired: gather(totals.expired, from),
      patients: gather(totals.patients, from),
      onsetsAfter: new Int32Array(from.length),
      reverseCases: new Int32Array(from.length),
      nextLags: lagStarts.slice(),
    };
    for (let slot = 0; slot < from.length; slot++) slots[from[slot]] = slot;
    this.visitHolders(to, tallies);
    for (const item of from) slots[item] = -1;
    const freeOfB = this.allTime - totals.known[to];
    for (const [slot, own] of facts.entries()) {
      const [start, end] = [lagStarts[slot], tallies.nextLags[slot]];
      own.exposedPatients += tallies.patients[slot];
      own.exposedTime += tallies.known[slot] - tallies.expired[slot];
      own.unexposedTime += freeOfB - tallies.known[slot];
      own.unexposedCases += this.index.steps.outcomes[to] - tallies.onsetsAfter[slot];
      own.reverseCases += tallies.reverseCases[slot];
      if (end > start)
        own.lags.push({
          cases: end - start,
          visits: median(this.visitLags, start, end),
          days: this.days && median(this.dayLags, start, end),
        });
    }
  }

  private visitHolders(to: number, { known, expired, patients, onsetsAfter, reverseCases, nextLags }: Tallies): void {
    const { index, slots, visitLags, dayLags, days } = this;
    const { steps, holderStarts, holders, knownTime, expiredTime, reachedTime } = index;
    const { items, recordStarts, lengths } = steps;
    const { episodeOf } = index.episodes;
    for (let i = holderStarts[to]; i < holderStarts[to + 1]; i++) {
      const patient = holders[i];
      const b = recordOf(steps, patient, to);
      const withB = knownTime[b];
      for (let a = recordStarts[patient], end = recordStarts[patient + 1]; a < end; a++) {
        const slot = slots[items[a]];
        if (slot < 0) continue;
        known[slot] -= Math.min(knownTime[a], withB);
        expired[slot] -= Math.min(expiredTime[a], withB);
        if (knownTime[a] <= withB) {
          if (knownTime[a] > expiredTime[a]) patients[slot]--;
          if (isCase(index, b, a)) reverseCases[slot]++;
          continue;
        }
        const timeArising = Math.min(knownTime[a], reachedTime[b]) - withB;
        onsetsAfter[slot] += lengths ? Math.sign(timeArising) : timeArising;
        if (!isCase(index, a, b)) continue;
        if (days) dayLags[nextLags[slot]] = days[b] - days[a];
        visitLags[nextLags[slot]++] = episodeOf[b] - episodeOf[a];
      }
    }
  }
}

/** Adds one part of the cohort to the facts of each pair. */
export async function describePairs(
  index: RecordIndex,
  { starts, from }: Pairs,
  cases: Int32Array,
  facts: PairFacts[],
  task: Task,
): Promise<void> {
  const describer = new PairDescriber(index);
  for (let to = 0; to + 1 < starts.length; to++) {
    const [start, end] = [starts[to], starts[to + 1]];
    if (start === end) continue;
    await checkpoint(task, "Describing links", index.holderStarts[to] / index.holders.length);
    describer.describe(from.subarray(start, end), to, cases.subarray(start, end), facts.slice(start, end));
  }
}
