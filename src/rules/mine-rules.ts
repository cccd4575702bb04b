import { type AppliedThresholds, MINING_OPTIONS, type MiningRequest } from "../mining/options.ts";
import { isAutomatic, type Thresholds, thresholdsOf, ZERO } from "../mining/thresholds.ts";
import { SequelaError } from "../support/errors.ts";
import type { NameOption, Wording } from "../support/option-names.ts";
import { approximate } from "../support/ratio.ts";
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

/** A refusal must be quick, so the threshold that it advises is sought within less room than a job has. */
const ITEMSETS_FOR_ADVICE = 1_000_000;

function applied({ minCount, minWeightedCount, minConfidence }: Thresholds): AppliedThresholds {
  return {
    minCount,
    minWeightedCount: approximate(minWeightedCount),
    minConfidence: approximate(minConfidence),
    automatic: false,
  };
}

function asOptions({ minCount, minWeightedCount }: AppliedThresholds): Record<string, number> {
  return minWeightedCount > 0 ? { minCount, minWeightedCount } : { minCount };
}

async function mineWithin(miner: Miner, base: Thresholds, maxRules: number): Promise<MinedRules> {
  const { weightedCount, rules } = await chooseThreshold(miner, base, maxRules);
  const chosen = miner.weights
    ? { minWeightedCount: weightedCount }
    : { minCount: Math.max(base.minCount, weightedCount) };
  return { rules, thresholds: { ...applied(base), ...chosen, automatic: true } };
}

async function mineAutomatically(miner: Miner, given: Thresholds): Promise<MinedRules> {
  const { maxRules, leastCount = SMALLEST_GROUP, onNotice } = miner.options;
  const mined = await mineWithin(miner, { ...given, minCount: leastCount }, maxRules);
  const isLimited = mined.thresholds.minCount > leastCount || mined.thresholds.minWeightedCount > 0;
  const why = (option: NameOption): string =>
    isLimited
      ? `the lowest that yields at most ${counted(maxRules, "rule")} (${option("maxRules")})`
      : "the default least count";
  onNotice?.((option) => `Chose the threshold ${option(asOptions(mined.thresholds))}, ${why(option)}.`);
  return mined;
}

async function refusal(miner: Miner, given: Thresholds): Promise<SequelaError> {
  const problem = "These thresholds yield more rules than can be held in memory.";
  if (miner.options.pairs) {
    return new SequelaError(
      (option) =>
        `${problem} Raise ${option("minExpected")}, or name the codes with ${option("antecedent")} or ${option("consequent")}.`,
    );
  }
  const weights = given.minWeightedCount.numerator === 0n ? undefined : miner.weights;
  const { rules, thresholds } = await mineWithin(
    new Miner(miner.source, weights, miner.options, ITEMSETS_FOR_ADVICE),
    { ...given, minWeightedCount: ZERO },
    MINING_OPTIONS.maxRules.default,
  );
  const shorter = Math.min(3, miner.request.maxLength - 1);
  const orShorter = (option: NameOption): string =>
    shorter > 1 ? `, or allow only short rules, as with ${option({ maxLength: shorter })}` : "";
  return new SequelaError(
    (option) =>
      `${problem} Raise the threshold (${option(asOptions(thresholds))} yields ${counted(ruleCount(rules), "rule")})${orShorter(option)}.`,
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
  return options.minSupport === undefined || (options.minCount ?? 0) > highest ? "minCount" : "minSupport";
}

async function whyNoRule(miner: Miner, thresholds: AppliedThresholds): Promise<Wording> {
  const highest = await highestPairCount(miner);
  if (highest === 0)
    return "No rule qualifies: the highest count is 0, since no two of the codes allowed share a basket.";
  const others = thresholds.minWeightedCount > 0 ? ["minWeightedCount", "minConfidence"] : ["minConfidence"];
  const cure = miner.options.pairs
    ? ["minExpected"]
    : highest < thresholds.minCount
      ? [countOption(miner, highest)]
      : others;
  return (option) =>
    `No rule qualifies. The highest count of any pair is ${withCommas(highest)}, of ${counted(miner.source.basketCount, "basket")}. Try a lower ${cure.map(option).join(" or ")}.`;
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
  const miner = new Miner(source, weights, options);
  const given = thresholdsOf(options, source.basketCount);
  const { rules, thresholds } = await (isAutomatic(options) ? mineAutomatically : mineAsGiven)(miner, given);
  if (ruleCount(rules) === 0) options.onNotice?.(await whyNoRule(miner, thresholds));
  return { rules: prunedIfAsked(rules, options), thresholds };
}
