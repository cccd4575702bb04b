import { gather, indexesWhere, sharedInts, startsOfRuns, tally } from "../support/typed-arrays.ts";

/** Bucket k holds `members` from `starts[k]` up to `starts[k + 1]`, ascending. None is empty. */
export interface Buckets {
  starts: Int32Array;
  members: Int32Array;
}

/** The indexes of `keys`, in a bucket for each key that occurs and is not negative. Threads can share them. */
export function bucketsOf(keys: Int32Array, keyCount: number): Buckets {
  const sizes = tally(keys, keyCount);
  const next = startsOfRuns(sizes);
  const members = sharedInts(keys.length);
  for (let i = 0; i < keys.length; i++) if (keys[i] >= 0) members[next[keys[i]]++] = i;
  const used = indexesWhere(keyCount, (key) => sizes[key] > 0);
  return { starts: startsOfRuns(gather(sizes, used)), members };
}

/** For each position in a flat array of runs, the run that it is in. */
export function runOfEach(starts: Int32Array): Int32Array {
  const runs = sharedInts(starts[starts.length - 1]);
  for (let run = 0; run + 1 < starts.length; run++) {
    for (let i = starts[run]; i < starts[run + 1]; i++) runs[i] = run;
  }
  return runs;
}
