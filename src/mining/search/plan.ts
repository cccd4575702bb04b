import { approximate, ceiling } from "../../support/ratio.ts";
import { gather, indexesWhere } from "../../support/typed-arrays.ts";
import { FLOAT_DOUBT, type Thresholds } from "../thresholds.ts";

/**
 * What a search must find. Plain data, since threads and Spark executors are sent it.
 *
 * Items are ranked from lightest to heaviest and, within a weight, from commonest to rarest. An itemset grows from its
 * highest rank downwards, so its mean weight can only fall as it grows, and pruning on weighted support loses nothing.
 */
export interface SearchPlan {
  /** By item: its rank, or -1 if it cannot be in any rule. */
  rankOf: Int32Array;
  /** By rank. */
  items: Int32Array;
  counts: Int32Array;
  weights: Float64Array;
  minCount: number;
  /** 0 where `minCount` says it all. */
  minWeightedCount: number;
  maxLength: number;
  maxConsequent: number;
  /** A search that finds more stops with `TooManyResults`. */
  maxItemsets: number;
}

export interface SearchRequest {
  /** By item; 0 for one that is left out. */
  itemCounts: Int32Array;
  weights?: Float64Array;
  maxLength: number;
  maxConsequent: number;
}

function countToReach(weightedCount: number, meanWeight: number): number {
  return Math.min(2 ** 31 - 1, Math.ceil((weightedCount / meanWeight) * (1 - FLOAT_DOUBT))) | 0;
}

export function planSearch(request: SearchRequest, thresholds: Thresholds, maxItemsets: number): SearchPlan {
  const { itemCounts, maxLength, maxConsequent } = request;
  const weights = request.weights ?? new Float64Array(itemCounts.length).fill(1);
  const minWeightedCount = request.weights ? approximate(thresholds.minWeightedCount) : 0;
  const heaviest = weights.reduce((most, weight, item) => (itemCounts[item] > 0 ? Math.max(most, weight) : most), 0);
  const byWeight = minWeightedCount > 0 ? countToReach(minWeightedCount, heaviest) : 0;
  const minCount = Math.max(thresholds.minCount, request.weights ? byWeight : ceiling(thresholds.minWeightedCount));
  // The same order at every threshold, so that a higher one gives the same rules in the same order, less some.
  const items = indexesWhere(itemCounts.length, (item) => itemCounts[item] >= minCount).sort(
    (a, b) => weights[a] - weights[b] || itemCounts[b] - itemCounts[a] || a - b,
  );
  const rankOf = new Int32Array(itemCounts.length).fill(-1);
  for (let rank = 0; rank < items.length; rank++) rankOf[items[rank]] = rank;
  const [counts, rankedWeights] = [gather(itemCounts, items), gather(weights, items)];
  return {
    rankOf,
    items,
    counts,
    weights: rankedWeights,
    minCount,
    minWeightedCount,
    maxLength,
    maxConsequent,
    maxItemsets,
  };
}

/**
 * The least count at which an itemset is needed: because it qualifies, or because it may be the antecedent or the
 * consequent of one that does. It never falls as the itemset grows.
 */
export function countFloor(plan: SearchPlan, length: number, weightSum: number): number {
  if (plan.minWeightedCount === 0 || length <= plan.maxConsequent) return plan.minCount;
  const heaviestConsequent = plan.maxConsequent * plan.weights[plan.weights.length - 1];
  const bestMean = (weightSum + heaviestConsequent) / (length + plan.maxConsequent);
  return Math.max(plan.minCount, countToReach(plan.minWeightedCount, bestMean));
}
