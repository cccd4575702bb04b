import { checkMiningOptions } from "../mining/check-options.ts";
import type { AppliedThresholds, MiningRequest } from "../mining/options.ts";
import { approximate } from "../mining/ratio.ts";
import { isAutomatic, type Thresholds, thresholdsOf, ZERO } from "../mining/thresholds.ts";
import { SequelaError } from "../support/errors.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import { counted, withCommas } from "../support/wording.ts";
import { chooseThreshold } from "./automatic-threshold.ts";
import { type BasketSource, Miner, unlessTooMany } from "./miner.ts";
import { highestPairCount, minePairs } from "./pairs.ts";
import { pruneRules } from "./prune.ts";
import { type RuleSet, ruleCount } from "./rule-set.ts";

export interface MinedRules {
  rules: RuleSet;
  thresholds: AppliedThresholds;
}

export const DEFAULT_MAX_RULES = 100_000;

function applied({ minCount, minWeightedCount, minConfidence }: Thresholds): AppliedThresholds {
  return {
    minCount,
    minWeightedCount: approximate(minWeightedCount),
    minConfidence: approximate(minConfidence),
    automatic: false,
  };
}

function asOptions({ minCount, minWeightedCount }: AppliedThresholds): string {
  return `--min-count ${minCount}${minWeightedCount > 0 ? ` --min-weighted-count ${minWeightedCount}` : ""}`;
}

async function mineWithin(miner: Miner, base: Thresholds, maxRules: number): Promise<MinedRules> {
  const { weightedCount, rules } = await chooseThreshold(miner, base, maxRules);
  const chosen = miner.weights
    ? { minWeightedCount: weightedCount }
    : { minCount: Math.max(base.minCount, weightedCount) };
  return { rules, thresholds: { ...applied(base), ...chosen, automatic: true } };
}

async function mineAutomatically(miner: Miner, given: Thresholds): Promise<MinedRules> {
  const { maxRules = DEFAULT_MAX_RULES, leastCount = SMALLEST_GROUP, onNotice } = miner.options;
  const mined = await mineWithin(miner, { ...given, minCount: leastCount }, maxRules);
  const isLimited = mined.thresholds.minCount > leastCount || mined.thresholds.minWeightedCount > 0;
  const why = isLimited
    ? `the lowest that yields at most ${counted(maxRules, "rule")} (--max-rules)`
    : "the default least count";
  onNotice?.(`Chose the threshold ${asOptions(mined.thresholds)}, ${why}.`);
  return mined;
}

async function refusal(miner: Miner, given: Thresholds): Promise<SequelaError> {
  const problem = "These thresholds yield more rules than can be held in memory.";
  if (miner.options.pairs) {
    return new SequelaError(`${problem} Raise --min-expected, or name the codes with --antecedent or --consequent.`);
  }
  const { rules, thresholds } = await mineWithin(miner, { ...given, minWeightedCount: ZERO }, DEFAULT_MAX_RULES);
  const shorter = Math.min(3, miner.request.maxLength - 1);
  const orShorter = shorter > 1 ? `, or allow only short rules, as with --max-length ${shorter}` : "";
  return new SequelaError(
    `${problem} Raise the threshold (${asOptions(thresholds)} yields ${counted(ruleCount(rules), "rule")})${orShorter}.`,
  );
}

async function mineAsGiven(miner: Miner, given: Thresholds): Promise<MinedRules> {
  // Weights that decide nothing are kept from the search, which is faster in order of frequency.
  const changes = given.minWeightedCount.numerator === 0n ? { weights: undefined } : {};
  const rules = await unlessTooMany(async () =>
    miner.options.pairs ? minePairs(miner, given) : miner.rulesAmong(await miner.search(given, changes), given),
  );
  if (!rules) throw await refusal(miner, given);
  return { rules, thresholds: applied(given) };
}

/** The option that asks for a count above `highest`. */
function countOption({ options }: Miner, highest: number): string {
  return options.minSupport === undefined || (options.minCount ?? 0) > highest ? "--min-count" : "--min-support";
}

async function whyNoRule(miner: Miner, thresholds: AppliedThresholds): Promise<string> {
  const highest = await highestPairCount(miner);
  if (highest === 0)
    return "No rule qualifies: the highest count is 0, since no two of the codes allowed share a basket.";
  const weighted = thresholds.minWeightedCount > 0 ? "--min-weighted-count or " : "";
  const cure = miner.options.pairs
    ? "--min-expected"
    : highest < thresholds.minCount
      ? countOption(miner, highest)
      : `${weighted}--min-confidence`;
  return `No rule qualifies. The highest count of any pair is ${withCommas(highest)}, of ${counted(miner.source.basketCount, "basket")}. Try a lower ${cure}.`;
}

export function prunedIfAsked(rules: RuleSet, { prune, onNotice }: MiningRequest): RuleSet {
  if (!prune) return rules;
  const pruned = pruneRules(rules, prune);
  onNotice?.(`Pruning kept ${withCommas(ruleCount(pruned))} of ${counted(ruleCount(rules), "rule")}.`);
  return pruned;
}

/** The rules of any baskets. `weights` is by item; without it, every weight is 1. */
export async function mineRules(
  source: BasketSource,
  weights: Float64Array | undefined,
  options: MiningRequest,
): Promise<MinedRules> {
  checkMiningOptions(options);
  const miner = new Miner(source, weights, options);
  const given = thresholdsOf(options, source.basketCount);
  const { rules, thresholds } = await (isAutomatic(options) ? mineAutomatically : mineAsGiven)(miner, given);
  if (ruleCount(rules) === 0) options.onNotice?.(await whyNoRule(miner, thresholds));
  return { rules: prunedIfAsked(rules, options), thresholds };
}
