import { CLINICAL, KindFinder } from "../codes/kinds.ts";
import { leadingFindings } from "../codes/variety.ts";
import type { Coding } from "../codes/vocabulary.ts";
import { MEASURES } from "./measures.ts";
import type { RuleArrays } from "./rule-list.ts";
import type { RuleSet } from "./rule-set.ts";

/** By rule: its place in KINDS, which is the last that any item of its antecedent has with any of its consequent. */
export function kindsOfRules({ starts, items, consequentSizes }: RuleArrays, kinds: KindFinder): Uint8Array {
  const places = new Uint8Array(consequentSizes.length).fill(CLINICAL);
  for (let rule = 0; rule < places.length; rule++) {
    const split = starts[rule + 1] - consequentSizes[rule];
    for (let right = split; right < starts[rule + 1]; right++) {
      for (let left = starts[rule]; left < split; left++) {
        places[rule] = Math.max(places[rule], kinds.between(items[left], items[right]));
      }
    }
  }
  return places;
}

/** The `count` of the ranked rules that are most worth seeing. */
export function leadingRules(rules: RuleSet, ranked: Int32Array, count: number, coding: Coding): number[] {
  const vocabulary = { codes: rules.codes, coding };
  const kinds = new KindFinder(vocabulary);
  const itemsOf = (rule: number): Int32Array => rules.items.subarray(rules.starts[rule], rules.starts[rule + 1]);
  const leads = (rule: number): number => Number(kinds.leadsTo(itemsOf(rule)[0], itemsOf(rule)[1]));
  return leadingFindings(ranked, count, vocabulary, {
    itemsOf,
    isClinical: (rule) => kinds.areClinical(itemsOf(rule)),
    isBetterWay: (rule, other) =>
      (leads(rule) - leads(other) || MEASURES.confidence(rules, rule) - MEASURES.confidence(rules, other)) > 0,
  });
}
