import { sharedInts } from "../support/typed-arrays.ts";
import type { Episodes, FirstRecords } from "./episodes.ts";
import { numberStrata } from "./step-strata.ts";

/**
 * What is compared. A step is a chance for a new disease to appear: a stretch of time, all that follows a visit, or a
 * stay. What was known at a step, and what arose in it, are runs of its patient's first records.
 */
export interface Steps extends FirstRecords {
  /** Patient p's steps run from `stepStarts[p]` up to `stepStarts[p + 1]`, in order of time. */
  stepStarts: Int32Array;
  /** By step: the records before `knownEnds` were known at its start; those from there up to `onsetEnds` arose in it. */
  knownEnds: Int32Array;
  onsetEnds: Int32Array;
  /** By step: the records before this are too old to count as exposure. Absent where none can be. */
  expiredEnds?: Int32Array;
  /** By step, for person-time: its days. Without them, each step counts once. */
  lengths?: Int32Array;
  /** By step: the episode that it starts from, and its stratum, or -1 to leave it out. */
  episodes: Int32Array;
  strata: Int32Array;
  stratumCount: number;
  ageBandYears: number;
  /** By item: the steps in which it arose. */
  outcomes: Float64Array;
}

export class StepWriter {
  private readonly built: Omit<Steps, "stratumCount" | "ageBandYears">;
  private count = 0;

  /** The arrays are made for the `most` steps that there could be: memory that is never written to is never taken. */
  constructor({ itemCount, items, recordStarts }: Episodes, most: number, has: { expiry: boolean; lengths?: boolean }) {
    this.built = {
      itemCount,
      items,
      recordStarts,
      stepStarts: sharedInts(recordStarts.length),
      knownEnds: sharedInts(most),
      onsetEnds: sharedInts(most),
      expiredEnds: has.expiry ? sharedInts(most) : undefined,
      lengths: has.lengths ? sharedInts(most) : undefined,
      episodes: sharedInts(most),
      strata: sharedInts(most),
      outcomes: new Float64Array(itemCount),
    };
  }

  add(episode: number, stratumKey: number, expiredEnd: number, knownEnd: number, onsetEnd: number, days = 1): void {
    const { built } = this;
    const step = this.count++;
    built.episodes[step] = episode;
    built.strata[step] = stratumKey;
    built.knownEnds[step] = knownEnd;
    built.onsetEnds[step] = onsetEnd;
    if (built.expiredEnds) built.expiredEnds[step] = expiredEnd;
    if (built.lengths) built.lengths[step] = days;
    for (let record = knownEnd; record < onsetEnd; record++) built.outcomes[built.items[record]]++;
  }

  /** Has `addSteps` add those of each patient in turn. */
  write(addSteps: (patient: number) => void): Steps {
    const { stepStarts } = this.built;
    for (let patient = 0; patient + 1 < stepStarts.length; patient++) {
      addSteps(patient);
      stepStarts[patient + 1] = this.count;
    }
    const strata = this.built.strata.subarray(0, this.count);
    return { ...this.built, strata, ...numberStrata(strata) };
  }
}
