import { startsOfRuns, tally } from "../support/typed-arrays.ts";
import type { Episodes, FirstRecords } from "./episodes.ts";
import type { Steps } from "./steps.ts";

/** Finds the patients with an item, and tells for any two of a patient's first records whether one followed the other. */
export interface RecordIndex {
  episodes: Episodes;
  steps: Steps;
  /** Item i's patients run from `holderStarts[i]` up to `holderStarts[i + 1]` in `holders`. */
  holderStarts: Int32Array;
  holders: Int32Array;
  /**
   * By first record: for how much of the patient's last time it was known, had expired, and was either known or about to
   * arise. Time is in days, or in steps where those have no lengths.
   */
  knownTime: Int32Array;
  expiredTime: Int32Array;
  reachedTime: Int32Array;
  /** By item: the patients in whom it arose in some step. */
  onsets: Int32Array;
}

/** For each record, the time of those of its patient's steps that have their entry in `ends` beyond it. */
function timeCovering({ recordStarts, stepStarts, items, lengths }: Steps, ends: Int32Array | undefined): Int32Array {
  const covering = new Int32Array(items.length);
  for (let patient = 0; ends && patient + 1 < recordStarts.length; patient++) {
    const first = stepStarts[patient];
    for (let step = stepStarts[patient + 1] - 1, time = 0; step >= first; step--) {
      time += lengths ? lengths[step] : 1;
      for (let record = step > first ? ends[step - 1] : recordStarts[patient]; record < ends[step]; record++)
        covering[record] = time;
    }
  }
  return covering;
}

function listHolders({ items, recordStarts, itemCount }: FirstRecords): Pick<RecordIndex, "holderStarts" | "holders"> {
  const holderStarts = startsOfRuns(tally(items, itemCount));
  const next = holderStarts.slice();
  const holders = new Int32Array(items.length);
  for (let patient = 0, record = 0; record < items.length; patient++) {
    for (; record < recordStarts[patient + 1]; record++) holders[next[items[record]]++] = patient;
  }
  return { holderStarts, holders };
}

export function indexRecords(episodes: Episodes, steps: Steps): RecordIndex {
  const [knownTime, expiredTime, reachedTime] = [steps.knownEnds, steps.expiredEnds, steps.onsetEnds].map((ends) =>
    timeCovering(steps, ends),
  );
  const onsets = new Int32Array(steps.itemCount);
  for (let record = 0; record < steps.items.length; record++) {
    if (reachedTime[record] > knownTime[record]) onsets[steps.items[record]]++;
  }
  return { episodes, steps, ...listHolders(steps), knownTime, expiredTime, reachedTime, onsets };
}

/** The first record of an item that the patient has. */
export function recordOf({ items, recordStarts }: FirstRecords, patient: number, item: number): number {
  let record = recordStarts[patient];
  while (items[record] !== item) record++;
  return record;
}

/** Whether, of two first records of one patient, `later` arose in a step that was exposed to `earlier`. */
export function isCase({ knownTime, expiredTime, reachedTime }: RecordIndex, earlier: number, later: number): boolean {
  return Math.min(knownTime[earlier], reachedTime[later]) > Math.max(expiredTime[earlier], knownTime[later]);
}
