import { checkpoint, type Task } from "../support/task.ts";
import { gather, startsOfRuns, withRoom } from "../support/typed-arrays.ts";
import { checkListFits, checkPairsFit } from "./limits.ts";
import type { LinkOptions } from "./options.ts";
import type { Parts } from "./parts.ts";
import type { RecordIndex } from "./record-index.ts";
import type { Steps } from "./steps.ts";

/** Pairs A ⇒ B. Those of item B run from `starts[B]` up to `starts[B + 1]`. */
export interface Pairs {
  starts: Int32Array;
  /** By pair: A, ascending within each B. */
  from: Int32Array;
}

/** The pairs with enough cases to be tested. */
export interface Candidates extends Pairs {
  cases: Int32Array;
  /**
   * The family of their q-values. Choosing pairs by their cases favours the lucky, so near misses, with a quarter of
   * enough, belong to it too. Each counts as half a test, since luck could only have raised it onto the list.
   */
  familySize: number;
  /** By item: the patients in whom it arose. */
  onsets: Int32Array;
}

export interface Search extends LinkOptions, Task {
  minCount: number;
  /** By item of the cohort: 1 where a link, or with `trajectories` a chain, may start at it, and end at it. */
  mayLead: Uint8Array;
  mayFollow: Uint8Array;
  /** A larger cohort is followed in parts. */
  visitsAPart?: number;
}

/** Some of the pairs, given by their numbers in ascending order. */
export function selectPairs({ starts, from }: Pairs, chosen: Int32Array): Pairs {
  let next = 0;
  const firstChosenFrom = (start: number): number => {
    while (next < chosen.length && chosen[next] < start) next++;
    return next;
  };
  return { starts: starts.map(firstChosenFrom), from: gather(from, chosen) };
}

/** For each onset of each item, the first and the end of the records to which any of its steps was exposed. */
function exposuresByOnset(steps: Steps, onsets: Int32Array): { starts: Int32Array; ranges: Int32Array } {
  const { items, recordStarts, stepStarts, knownEnds, onsetEnds, expiredEnds } = steps;
  const starts = startsOfRuns(onsets);
  const next = starts.slice();
  const ranges = new Int32Array(2 * starts[starts.length - 1]);
  for (let patient = 0; patient + 1 < stepStarts.length; patient++) {
    const end = stepStarts[patient + 1];
    for (let step = stepStarts[patient], last = step, record = 0; step < end; step++) {
      for (record = Math.max(record, knownEnds[step]); record < onsetEnds[step]; record++) {
        while (last + 1 < end && knownEnds[last + 1] <= record) last++;
        const at = 2 * next[items[record]]++;
        ranges[at] = expiredEnds ? expiredEnds[step] : recordStarts[patient];
        ranges[at + 1] = knownEnds[last];
      }
    }
  }
  return { starts, ranges };
}

/** Adds the items in the ranges to `counts`, and to `reached` those that reach `least`. */
function countItems(items: Int32Array, ranges: Int32Array, counts: Int32Array, least: number, reached: number[]): void {
  for (let at = 0; at < ranges.length; at += 2) {
    for (let record = ranges[at], end = ranges[at + 1]; record < end; record++) {
      if (++counts[items[record]] === least) reached.push(items[record]);
    }
  }
}

/** Counts the cases of one B at a time, so that memory goes only to the pairs that have `minCount` with the `earlier` ones. */
async function addCases(
  { episodes, steps, onsets: own }: RecordIndex,
  search: Search,
  minCount: number,
  earlier?: Candidates,
): Promise<Candidates> {
  const { cohortItems } = episodes;
  // Any link may be the other half of a chain.
  const allows = (ends: Uint8Array, item: number): boolean => search.trajectories || ends[cohortItems[item]] === 1;
  const exposures = exposuresByOnset(steps, own);
  const onsets = own.map((count, item) => count + (earlier?.onsets[item] ?? 0));
  const counts = new Int32Array(cohortItems.length);
  const starts = new Int32Array(cohortItems.length + 1);
  const least = Math.ceil(minCount / 4);
  let [from, cases] = [new Int32Array(0), new Int32Array(0)];
  let [size, nearMisses] = [0, 0];

  function checkRoom(): void {
    checkPairsFit(size, search);
    if (search.all && minCount === search.minCount) checkListFits(size, "pairs", search);
  }

  for (let to = 0; to < cohortItems.length; starts[++to] = size) {
    if (!allows(search.mayFollow, to) || onsets[to] < minCount) continue;
    const ranges = exposures.ranges.subarray(2 * exposures.starts[to], 2 * exposures.starts[to + 1]);
    await checkpoint(search, "Counting onsets", (2 * exposures.starts[to]) / exposures.ranges.length);
    const hopeful: number[] = [];
    counts.fill(0);
    for (let pair = earlier?.starts[to] ?? 0; earlier && pair < earlier.starts[to + 1]; pair++) {
      counts[earlier.from[pair]] = earlier.cases[pair];
      if (earlier.cases[pair] >= least) hopeful.push(earlier.from[pair]);
    }
    countItems(steps.items, ranges, counts, least, hopeful);
    if (from.length < size + hopeful.length) {
      checkRoom();
      [from, cases] = [withRoom(from, size + hopeful.length), withRoom(cases, size + hopeful.length)];
    }
    for (const item of new Int32Array(hopeful).sort()) {
      if (!allows(search.mayLead, item)) continue;
      from[size] = item;
      cases[size] = counts[item];
      if (counts[item] >= minCount) size++;
      else nearMisses++;
    }
  }
  checkRoom();
  const familySize = size + Math.ceil(nearMisses / 2);
  return { starts, from: from.subarray(0, size), cases: cases.subarray(0, size), familySize, onsets };
}

export async function findCandidates(parts: Parts, search: Search): Promise<Candidates> {
  let found: Candidates | undefined;
  await parts.each(async (index, isLast) => {
    found = await addCases(index, search, isLast ? search.minCount : 1, found);
  });
  return found as Candidates;
}
