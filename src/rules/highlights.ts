import { isDisease } from "../codes/traits.ts";
import type { Coding } from "../codes/vocabulary.ts";
import { divergence } from "../statistics/stirling.ts";
import { sortOrder } from "../support/sort-order.ts";
import { MEASURES, withQValues } from "./measures.ts";
import { bestShorterRules, pruneRules } from "./prune.ts";
import { type RuleSet, ruleCount, selectRules } from "./rule-set.ts";

/** One cluster, such as childbirth, would otherwise fill the list. */
const MOST_RULES_A_CODE = 2;

/** How badly the best simpler account, a shorter rule or else chance, explains each rule's count: its binomial deviance. */
function surprises(rules: RuleSet): Float64Array {
  return Float64Array.from(bestShorterRules(rules), (shorter, rule) => {
    const [count, trials] = [rules.counts[rule], rules.antecedentCounts[rule]];
    const chance = rules.consequentCounts[rule] / rules.basketCount;
    const expected = trials * (shorter < 0 ? chance : Math.max(chance, MEASURES.confidence(rules, shorter)));
    return divergence(count, count - expected) + divergence(trials - count, expected - count);
  });
}

/**
 * The `count` of the ranked rules that are most worth seeing, in their order. Rules among diseases come before those
 * with status codes, and varied rules before further ones on the same codes.
 */
function highlights(rules: RuleSet, ranked: Int32Array, count: number, coding: Coding): number[] {
  const diseases: boolean[] = [];
  const isADisease = (item: number): boolean => (diseases[item] ??= isDisease(rules.codes[item], coding));
  const uses = new Int32Array(rules.codes.length);
  const itemsets = new Set<string>();
  const chosen = new Set<number>();
  const keyOf = (items: Int32Array): string => items.toSorted().join();
  const tests: ((items: Int32Array) => boolean)[] = [
    (items) => items.every((item) => isADisease(item) && uses[item] < MOST_RULES_A_CODE) && !itemsets.has(keyOf(items)),
    (items) => !itemsets.has(keyOf(items)),
    () => true,
  ];
  for (const passes of tests) {
    for (let i = 0; i < ranked.length && chosen.size < count; i++) {
      const items = rules.items.subarray(rules.starts[ranked[i]], rules.starts[ranked[i] + 1]);
      if (!passes(items)) continue;
      chosen.add(ranked[i]);
      itemsets.add(keyOf(items));
      for (const item of items) uses[item]++;
    }
  }
  return [...ranked.filter((rule) => chosen.has(rule))];
}

/** Rules of diseases that avoid each other come last. With `bothWays` they get up to half of the places. */
function selectHighlights(rules: RuleSet, count: number, coding: Coding, bothWays: boolean): RuleSet {
  const ranked = sortOrder(surprises(rules), "descending");
  const isNegative = (rule: number): boolean => MEASURES.lift(rules, rule) < 1;
  const positive = ranked.filter((rule) => !isNegative(rule));
  const negativeCount = Math.max(bothWays ? count >> 1 : 0, count - positive.length);
  const negative = highlights(rules, ranked.filter(isNegative), negativeCount, coding);
  return selectRules(
    rules,
    Int32Array.from([...highlights(rules, positive, count - negative.length, coding), ...negative]),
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
