import { BasketReader, type Baskets } from "../baskets.ts";
import { countFloor, type SearchPlan } from "./plan.ts";

/** Among more, looking for a long itemset would slow down ordinary jobs. */
const MOST_BASKETS = 2000;

/** The length at which one itemset has more parts than the plan has room for, or Infinity. */
function hopelessLength({ items, maxLength, maxItemsets }: SearchPlan): number {
  for (let length = 2; length <= items.length; length++) {
    let parts = 0;
    for (let size = 2, ways = length; size <= Math.min(length, maxLength); size++) {
      ways *= (length - size + 1) / size;
      parts += ways;
    }
    if (parts > maxItemsets) return length;
  }
  return Number.POSITIVE_INFINITY;
}

/** The first baskets that have at least `length` of the plan's items, as ranks. */
function longBaskets(baskets: Baskets, plan: SearchPlan, length: number): Int32Array[] {
  const { starts } = baskets;
  const reader = new BasketReader(baskets, plan.rankOf);
  const long: Int32Array[] = [];
  for (let basket = 0; basket + 1 < starts.length && long.length < MOST_BASKETS; basket++) {
    const size = starts[basket + 1] - starts[basket] < length ? 0 : reader.read(basket);
    if (size >= length) long.push(reader.items.slice(0, size));
  }
  return long;
}

/**
 * Whether the itemsets are sure to be too many. Every part of a frequent itemset is frequent, so one long one shows it
 * at once. It is looked for greedily, by adding the commonest item among the baskets that hold all the others.
 */
export function isHopeless(baskets: Baskets, plan: SearchPlan): boolean {
  const length = hopelessLength(plan);
  if (length > plan.items.length) return false;
  const longest = Math.min(length, plan.maxLength);
  const floors = plan.weights.map((weight) => countFloor(plan, longest, longest * weight));
  const counts = new Int32Array(plan.items.length);
  let holders = longBaskets(baskets, plan, length);
  while (holders.length >= plan.minCount) {
    counts.fill(0);
    for (const ranks of holders) for (const rank of ranks) counts[rank]++;
    let [shared, next] = [0, -1];
    for (let rank = 0; rank < counts.length; rank++) {
      if (counts[rank] === holders.length) shared += Number(holders.length >= floors[rank]);
      else if (counts[rank] > (counts[next] ?? 0)) next = rank;
    }
    if (shared >= length) return true;
    holders = holders.filter((ranks) => ranks.includes(next));
  }
  return false;
}
