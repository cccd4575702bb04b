import type { Cohort } from "../cohort/cohort.ts";
import { basketsOf, countItems } from "../mining/baskets.ts";
import type { Algorithm, MiningRequest } from "../mining/options.ts";
import { findItemsets } from "../mining/search/find-itemsets.ts";
import { checkFits } from "../support/memory.ts";
import { type MinedRules, mineRules } from "./mine-rules.ts";
import type { BasketSource } from "./miner.ts";

/** What a search's index takes for each item of each basket. */
const INDEX_BYTES: Record<Algorithm, number> = { lcm: 9, "fp-tree": 36, apriori: 0 };

export function cohortSource(cohort: Cohort, options: MiningRequest): BasketSource {
  const baskets = basketsOf(cohort, options.basket);
  return {
    vocabulary: cohort.vocabulary,
    basketCount: baskets.starts.length - 1,
    itemCounts: countItems(baskets, cohort.vocabulary.codes.length),
    findItemsets: (plan) => findItemsets(baskets, plan, options),
  };
}

/** The rules of a cohort in memory. `weights` is by item; without it, every weight is 1. */
export async function mineCohort(
  cohort: Cohort,
  weights: Float64Array | undefined,
  options: MiningRequest,
): Promise<MinedRules> {
  const source = cohortSource(cohort, options);
  const bytes = source.itemCounts.reduce((sum, count) => sum + count, 0) * INDEX_BYTES[options.algorithm];
  checkFits("Mining", bytes, (option) => `mine with ${option({ engine: "spark" })}`, options.memoryLimit);
  return mineRules(source, weights, options);
}
