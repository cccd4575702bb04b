import { ANTECEDENT, CONSEQUENT } from "../mining/constraints.ts";
import { COUNT, NODE_SIZE } from "../mining/search/itemset-trie.ts";
import { ConfidenceTest, type Thresholds, WeightedCountTest, ZERO } from "../mining/thresholds.ts";
import { ceiling, ratioOf, times } from "../support/ratio.ts";
import { indexesWhere, largest } from "../support/typed-arrays.ts";
import type { Miner } from "./miner.ts";
import { RuleList } from "./rule-list.ts";
import type { RuleSet } from "./rule-set.ts";

/** Every pair whose expected count reaches `minExpected`, however seldom it was seen. */
export async function minePairs(miner: Miner, thresholds: Thresholds): Promise<RuleSet> {
  const { sides, options, request, source } = miner;
  // The expected count is the product of the two items' counts over the number of baskets.
  const leastProduct = ceiling(times(ratioOf(options.minExpected), source.basketCount));
  const commonest = largest(request.itemCounts);
  const itemCounts = request.itemCounts.map((count) => (count * commonest >= leastProduct ? count : 0));
  const anyCount = { ...thresholds, minCount: 1, minWeightedCount: ZERO };
  const { plan, trie } = await miner.search(anyCount, { itemCounts, weights: undefined });

  const confident = new ConfidenceTest(thresholds.minConfidence);
  const weights = miner.weights ?? new Float64Array(sides.length).fill(1);
  const weighted = new WeightedCountTest(thresholds.minWeightedCount, weights);
  const onSide = (side: number): Int32Array =>
    indexesWhere(sides.length, (item) => (sides[item] & side) !== 0 && itemCounts[item] > 0);
  const consequents = onSide(CONSEQUENT);
  const rules = new RuleList(trie.size * 2, miner.limits.ruleBytes);
  const pair = new Int32Array(2);
  for (const first of onSide(ANTECEDENT)) {
    for (const second of consequents) {
      if (first === second || itemCounts[first] * itemCounts[second] < leastProduct) continue;
      const [a, b] = [plan.rankOf[first], plan.rankOf[second]];
      const node = trie.findChild(Math.max(a, b) * NODE_SIZE, Math.min(a, b));
      const count = node < 0 ? 0 : trie.nodes[node + COUNT];
      if (count < thresholds.minCount || !confident.passes(count, itemCounts[first])) continue;
      pair[0] = first;
      pair[1] = second;
      if (!weighted.passes(count, pair, 2, weights[first] + weights[second])) continue;
      const start = rules.add(2, 1, count, itemCounts[first], itemCounts[second]);
      rules.items.set(pair, start);
    }
  }
  return miner.ruleSetOf(rules.finish());
}

/** The count of the commonest pair that the constraints allow, which no rule can exceed. */
export async function highestPairCount(miner: Miner): Promise<number> {
  for (let minCount = largest(miner.request.itemCounts) + 1; minCount > 1;) {
    minCount = Math.ceil(minCount / 8);
    const thresholds = { minCount, minWeightedCount: ZERO, minConfidence: ZERO };
    const pairs = await miner.search(thresholds, { weights: undefined, maxLength: 2 });
    const found = largest((await miner.rulesAmong(pairs, thresholds)).counts);
    if (found > 0) return found;
  }
  return 0;
}
