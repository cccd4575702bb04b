import { indexesWhere } from "../support/typed-arrays.ts";
import { adjustPairs } from "./adjustment.ts";
import { runOfEach } from "./buckets.ts";
import { type Pairs, type Search, selectPairs } from "./candidates.ts";
import type { Link } from "./link.ts";
import { returnVisitSteps } from "./make-steps.ts";
import type { RecordIndex } from "./record-index.ts";

/** A disease that is the reason for fewer of its onsets' visits than this is mostly noticed in passing. */
const SELDOM = 0.25;

/** By item: the share of its onsets at which it was the main diagnosis. Without ranks, a visit's diagnoses share that. */
function reasonShares({ episodes, knownTime, reachedTime, onsets }: RecordIndex): Float64Array {
  const { cohort, cohortItems, items, episodeOf, firstVisits, lastVisits } = episodes;
  const shares = new Float64Array(onsets.length);
  for (let record = 0; record < items.length; record++) {
    if (reachedTime[record] === knownTime[record]) continue;
    const [item, episode] = [items[record], episodeOf[record]];
    let share = 0;
    for (let visit = firstVisits[episode]; visit <= lastVisits[episode]; visit++) {
      const [start, end] = [cohort.visitStarts[visit], cohort.visitStarts[visit + 1]];
      share = Math.max(share, cohort.ranked ? Number(cohort.items[start] === cohortItems[item]) : 1 / (end - start));
    }
    shares[item] += share / onsets[item];
  }
  return shares;
}

/** Marks the raised links, of those of `pairs`, whose B is seldom the reason for a visit and is no commoner per visit. */
export async function markContact(links: Link[], pairs: Pairs, index: RecordIndex, search: Search): Promise<void> {
  const [shares, to] = [reasonShares(index), runOfEach(pairs.starts)];
  const suspects = indexesWhere(links.length, (pair) => shares[to[pair]] < SELDOM && links[pair].riskRatioLow > 1);
  if (suspects.length === 0) return;
  const perVisit = await adjustPairs(returnVisitSteps(index.episodes), selectPairs(pairs, suspects), search);
  for (const [i, pair] of suspects.entries()) links[pair].contactCouldExplain = !(perVisit.estimate(i).low > 1);
}
