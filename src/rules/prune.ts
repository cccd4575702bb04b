import { type MiningOptions, PRUNINGS } from "../mining/options.ts";
import { SubsetIndex } from "../mining/subset-index.ts";
import { SIGNIFICANCE } from "../statistics/normal.ts";
import { indexesWhere, withRoom } from "../support/typed-arrays.ts";
import { withQValues } from "./measures.ts";
import { consequentStart, type RuleSet, ruleCount, ruleSizes, selectRules } from "./rule-set.ts";

/** Whether one rule's confidence is above another's. Floats could take two different fractions for a tie. */
function isMoreConfident({ counts, antecedentCounts }: RuleSet, rule: number, other: number): boolean {
  const [left, right] = [counts[rule] * antecedentCounts[other], counts[other] * antecedentCounts[rule]];
  if (left !== right || left <= Number.MAX_SAFE_INTEGER) return left > right;
  return (
    BigInt(counts[rule]) * BigInt(antecedentCounts[other]) > BigInt(counts[other]) * BigInt(antecedentCounts[rule])
  );
}

/**
 * For each rule, the most confident of those with the same consequent and part of its antecedent, or -1.
 * Rules are taken shortest first and only those that improve are indexed, since no other can be the best of a longer one.
 */
export function bestShorterRules(rules: RuleSet): Int32Array {
  const { starts, items, consequentSizes } = rules;
  const best = new Int32Array(ruleCount(rules)).fill(-1);
  const index = new SubsetIndex();
  // By node: its rule plus one, so that 0 is none.
  let ruleAt = new Int32Array(16);
  for (const length of ruleSizes(rules).keys()) {
    for (const rule of indexesWhere(best.length, (each) => starts[each + 1] - starts[each] === length)) {
      const split = consequentStart(rules, rule);
      // Each consequent has a branch of its own, marked off by its size.
      const branch = index.add(items, split, starts[rule + 1], index.addChild(0, consequentSizes[rule]));
      const found = index.findSubsets(items, starts[rule], split, branch);
      for (let i = 0; i < found; i++) {
        const shorter = ruleAt[index.found[i]] - 1;
        if (shorter >= 0 && (best[rule] < 0 || isMoreConfident(rules, shorter, best[rule]))) best[rule] = shorter;
      }
      if (best[rule] >= 0 && !isMoreConfident(rules, rule, best[rule])) continue;
      const node = index.add(items, starts[rule], split, branch);
      ruleAt = withRoom(ruleAt, index.size);
      ruleAt[node] = rule + 1;
    }
  }
  return best;
}

/** By rule: 1 where a shorter rule is at least as confident. */
export function redundancyOf(rules: RuleSet): Uint8Array {
  const best = bestShorterRules(rules);
  return new Uint8Array(best.length).map((_, rule) =>
    Number(best[rule] >= 0 && !isMoreConfident(rules, rule, best[rule])),
  );
}

/** Without the redundant rules, the insignificant ones, or both. Each is judged among all the rules given. */
export function pruneRules(given: RuleSet, prune: MiningOptions["prune"] = true): RuleSet {
  const kinds = prune === true ? PRUNINGS : [prune].flat();
  const rules = withQValues(given);
  const level = kinds.includes("insignificant") ? SIGNIFICANCE : Number.POSITIVE_INFINITY;
  const redundant = kinds.includes("redundant") ? redundancyOf(rules) : undefined;
  return selectRules(
    rules,
    indexesWhere(ruleCount(rules), (rule) => !(rules.qValues[rule] >= level || redundant?.[rule])),
  );
}
