import type { Coding } from "../codes/vocabulary.ts";
import { divergence } from "../statistics/stirling.ts";
import { sortOrder } from "../support/sort-order.ts";
import { leadingRules } from "./kinds.ts";
import { MEASURES, withQValues } from "./measures.ts";
import { bestShorterRules, pruneRules } from "./prune.ts";
import { type RuleSet, ruleCount, selectRules } from "./rule-set.ts";

/** How badly the best simpler account, a shorter rule or else chance, explains each rule's count: its binomial deviance. */
function surprises(rules: RuleSet): Float64Array {
  return Float64Array.from(bestShorterRules(rules), (shorter, rule) => {
    const [count, trials] = [rules.counts[rule], rules.antecedentCounts[rule]];
    const chance = rules.consequentCounts[rule] / rules.basketCount;
    const expected = trials * (shorter < 0 ? chance : Math.max(chance, MEASURES.confidence(rules, shorter)));
    return divergence(count, count - expected) + divergence(trials - count, expected - count);
  });
}

/** Rules of diseases that avoid each other come last. With `bothWays` they get up to half of the places. */
function selectHighlights(rules: RuleSet, count: number, coding: Coding, bothWays: boolean): RuleSet {
  const ranked = sortOrder(surprises(rules), "descending");
  const isNegative = (rule: number): boolean => MEASURES.lift(rules, rule) < 1;
  const positive = ranked.filter((rule) => !isNegative(rule));
  const negativeCount = Math.max(bothWays ? count >> 1 : 0, count - positive.length);
  const negative = leadingRules(rules, ranked.filter(isNegative), negativeCount, coding);
  return selectRules(
    rules,
    Int32Array.from([...leadingRules(rules, positive, count - negative.length, coding), ...negative]),
  );
}

/**
 * What a person should look at: the rules that pruning leaves, of which there are `notable`, or the merely
 * non-redundant ones if none is significant. Pairs are not pruned. With `count`, only that many highlights.
 */
export function worthSeeing(
  rules: RuleSet,
  coding: Coding,
  { count, pairs = false }: { count?: number; pairs?: boolean },
): { rules: RuleSet; notable?: number } {
  const pruned = pairs ? withQValues(rules) : pruneRules(rules);
  const pool = !pairs && ruleCount(pruned) === 0 ? pruneRules(rules, "redundant") : pruned;
  return {
    rules: count === undefined ? pool : selectHighlights(pool, count, coding, pairs),
    notable: pairs ? undefined : ruleCount(pruned),
  };
}
