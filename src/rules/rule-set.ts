import { gather, gatherRuns, indexesWhere } from "../support/typed-arrays.ts";

/** Rules in flat arrays, with the counts from which every measure follows. Plain data. */
export interface RuleSet {
  /** The printed code of each item. */
  codes: string[];
  /** The weight of each item; absent where every weight is 1. */
  weights?: Float64Array;
  basketCount: number;
  /** Rule r's items run from `starts[r]` up to `starts[r + 1]`: the antecedent ascending, then the consequent. */
  starts: Int32Array;
  items: Int32Array;
  consequentSizes: Uint8Array;
  /** Baskets that hold the whole rule, its antecedent and its consequent. */
  counts: Int32Array;
  antecedentCounts: Int32Array;
  consequentCounts: Int32Array;
  /** By length: how many rules the items and constraints allow, which is the family that a q-value answers for. */
  candidates: Float64Array;
  /** Kept once computed, since they depend on rules that pruning may then remove. */
  qValues?: Float64Array;
}

/** What the rules' 2×2 tables are made from. */
export type RuleCounts = Pick<RuleSet, "basketCount" | "counts" | "antecedentCounts" | "consequentCounts">;

export function ruleCount(rules: RuleSet): number {
  return rules.counts.length;
}

/** Where in `items` the rule's antecedent ends and its consequent begins. */
export function consequentStart(rules: RuleSet, rule: number): number {
  return rules.starts[rule + 1] - rules.consequentSizes[rule];
}

export function antecedentOf(rules: RuleSet, rule: number): Int32Array {
  return rules.items.subarray(rules.starts[rule], consequentStart(rules, rule));
}

export function consequentOf(rules: RuleSet, rule: number): Int32Array {
  return rules.items.subarray(consequentStart(rules, rule), rules.starts[rule + 1]);
}

/** The rules at `indexes`, in that order. */
export function selectRules(rules: RuleSet, indexes: Int32Array): RuleSet {
  const { starts, positions } = gatherRuns(rules.starts, indexes);
  return {
    ...rules,
    starts,
    items: gather(rules.items, positions),
    consequentSizes: gather(rules.consequentSizes, indexes),
    counts: gather(rules.counts, indexes),
    antecedentCounts: gather(rules.antecedentCounts, indexes),
    consequentCounts: gather(rules.consequentCounts, indexes),
    qValues: rules.qValues && gather(rules.qValues, indexes),
  };
}

/** By item: 1 if any rule holds it. */
export function usedItems({ codes, items }: RuleSet): Int32Array {
  const used = new Int32Array(codes.length);
  for (let i = 0; i < items.length; i++) used[items[i]] = 1;
  return used;
}

/** The same rules with only the codes that they use, so that no other code of the data travels with them. */
export function withoutUnusedCodes(rules: RuleSet): RuleSet {
  const numberOf = usedItems(rules);
  const used = indexesWhere(numberOf.length, (item) => numberOf[item] === 1);
  for (let i = 0; i < used.length; i++) numberOf[used[i]] = i;
  return {
    ...rules,
    codes: Array.from(used, (item) => rules.codes[item]),
    weights: rules.weights && gather(rules.weights, used),
    items: gather(numberOf, rules.items),
  };
}

/** The number of rules of each length: entry 3 counts the rules of three items. */
export function ruleSizes({ starts }: RuleSet): number[] {
  const sizes: number[] = [];
  for (let rule = 0; rule + 1 < starts.length; rule++) {
    const length = starts[rule + 1] - starts[rule];
    while (sizes.length <= length) sizes.push(0);
    sizes[length]++;
  }
  return sizes;
}
