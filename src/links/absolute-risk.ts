import { type FollowUp, NO_DAY } from "../cohort/cohort.ts";
import { cumulativeIncidence, ENDING, ENDINGS } from "../statistics/cumulative-incidence.ts";
import { checkpoint, type Task } from "../support/task.ts";
import { bucketsOf, runOfEach } from "./buckets.ts";
import type { Pairs } from "./candidates.ts";
import { type RecordIndex, recordOf } from "./record-index.ts";

/** The pairs of one A are counted together, in a table of at most this many numbers. */
const MOST_CELLS = 2 ** 22;

export interface AbsoluteRisks {
  /** By pair: the patients who were free of B at their first record of A, and their risk, or NaN. */
  patients: Int32Array;
  risks: Float64Array;
}

/**
 * How follow-up from the first record of A ended, in a row of days for each slot. The first row is for everyone with A;
 * the others hold only what B changes in it. The day after the last stands for any later one.
 */
function countEndings(
  index: RecordIndex,
  from: number,
  slots: Int32Array,
  days: number,
  table: Int32Array,
  patients: Int32Array,
): void {
  const { cohort, items, recordStarts, episodeOf, firstVisits, lastVisits, isIndex } = index.episodes;
  const followUp = cohort.followUp as FollowUp;
  const visitDays = cohort.days as Int32Array;
  const width = (days + 2) * ENDINGS;
  for (const patient of index.holders.subarray(index.holderStarts[from], index.holderStarts[from + 1])) {
    const episode = episodeOf[recordOf(index.episodes, patient, from)];
    if (!isIndex[episode]) continue;
    const visit = lastVisits[episode];
    const followed = followUp.until[visit] - followUp.from[visit];
    const ending =
      Math.min(followed, days + 1) * ENDINGS +
      (followUp.untilIfAlive[visit] === NO_DAY ? ENDING.censored : ENDING.death);
    table[ending]++;
    patients[0]++;
    for (let b = recordStarts[patient]; b < recordStarts[patient + 1]; b++) {
      const slot = slots[items[b]];
      if (slot === 0) continue;
      const day = visitDays[firstVisits[episodeOf[b]]] - followUp.from[visit];
      if (day > Math.min(followed, days)) continue;
      table[slot * width + ending]--;
      if (episodeOf[b] <= episode) patients[slot]--;
      else table[slot * width + day * ENDINGS + ENDING.outcome]++;
    }
  }
}

/** For each pair, the cumulative incidence of B within `days` of the first record of A, with death competing. */
export async function absoluteRisks(
  index: RecordIndex,
  pairs: Pairs,
  days: number,
  task: Task,
): Promise<AbsoluteRisks> {
  const result = { patients: new Int32Array(pairs.from.length), risks: new Float64Array(pairs.from.length) };
  const to = runOfEach(pairs.starts);
  const { starts, members } = bucketsOf(pairs.from, index.steps.itemCount);
  const width = (days + 2) * ENDINGS;
  const mostSlots = Math.ceil(MOST_CELLS / width);
  const slots = new Int32Array(index.steps.itemCount);
  const curve = new Float64Array(days + 1);
  const table = new Int32Array((mostSlots + 1) * width);
  for (let bucket = 0; bucket + 1 < starts.length; bucket++) {
    for (let first = starts[bucket]; first < starts[bucket + 1]; first += mostSlots) {
      await checkpoint(task, "Working out risks", first / members.length);
      const own = members.subarray(first, Math.min(first + mostSlots, starts[bucket + 1]));
      const patients = new Int32Array(own.length + 1);
      for (const [i, pair] of own.entries()) slots[to[pair]] = i + 1;
      countEndings(index, pairs.from[own[0]], slots, days, table.fill(0, 0, (own.length + 1) * width), patients);
      for (const [i, pair] of own.entries()) {
        const row = table.subarray((i + 1) * width, (i + 2) * width);
        for (let cell = 0; cell < width; cell++) row[cell] += table[cell];
        result.patients[pair] = patients[0] + patients[i + 1];
        result.risks[pair] = cumulativeIncidence(row, result.patients[pair], days, curve)[days];
        slots[to[pair]] = 0;
      }
    }
  }
  return result;
}
