import { PooledRiskRatios } from "../statistics/mantel-haenszel.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { adjustPairs } from "./adjustment.ts";
import { runOfEach } from "./buckets.ts";
import { type Pairs, type Search, selectPairs } from "./candidates.ts";
import type { Detail } from "./detail.ts";
import type { Link } from "./link.ts";
import { returnVisitSteps } from "./make-steps.ts";
import type { RecordIndex } from "./record-index.ts";

/** A disease that is the reason for fewer of its onsets' visits than this is mostly noticed in passing. */
const SELDOM = 0.25;

/** By item: its onsets, and those at which it was the main diagnosis. Without ranks, a visit's diagnoses share that. */
export type Reasons = Record<"onsets" | "asMain", Float64Array>;

export function countReasons({ episodes, knownTime, reachedTime }: RecordIndex, { onsets, asMain }: Reasons): void {
  const { cohort, cohortItems, items, episodeOf, firstVisits, lastVisits } = episodes;
  for (let record = 0; record < items.length; record++) {
    if (reachedTime[record] === knownTime[record]) continue;
    const [item, episode] = [items[record], episodeOf[record]];
    let share = 0;
    for (let visit = firstVisits[episode]; visit <= lastVisits[episode]; visit++) {
      const [start, end] = [cohort.visitStarts[visit], cohort.visitStarts[visit + 1]];
      share = Math.max(share, cohort.ranked ? Number(cohort.items[start] === cohortItems[item]) : 1 / (end - start));
    }
    onsets[item]++;
    asMain[item] += share;
  }
}

/** Marks the raised links, of those of `pairs`, whose B is seldom the reason for a visit and is no commoner per visit. */
export function contactDetail(links: Link[], pairs: Pairs, { onsets, asMain }: Reasons, search: Search): Detail {
  const to = runOfEach(pairs.starts);
  const isSuspect = (pair: number): boolean =>
    asMain[to[pair]] < SELDOM * onsets[to[pair]] && links[pair].riskRatioLow > 1;
  const suspects = indexesWhere(links.length, isSuspect);
  const perVisit = new PooledRiskRatios(suspects.length);
  return {
    async add({ episodes }) {
      if (suspects.length > 0)
        await adjustPairs(returnVisitSteps(episodes), selectPairs(pairs, suspects), perVisit, search);
    },
    finish() {
      for (const [i, pair] of suspects.entries()) links[pair].contactCouldExplain = !(perVisit.estimate(i).low > 1);
    },
  };
}
