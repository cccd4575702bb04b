import { keepsVersionsApart } from "../codes/vocabulary.ts";
import { consequentStart, type RuleSet } from "../rules/rule-set.ts";
import { createEligibility, type ListingModel, listLength, namesFor } from "./eligibility.ts";
import { createHistoryResolver } from "./history.ts";
import { createPopulationNote } from "./population.ts";
import { backOffMatcher, withinHistoryMatcher } from "./rule-matchers.ts";
import type { Predict, RulePrediction } from "./types.ts";

/** A disease with the best rule that proposes it. */
interface Proposal {
  item: number;
  rule: number;
}

export type RuleModel = ListingModel & { rules: RuleSet };

const MATCHERS = { backoff: backOffMatcher, "within-history": withinHistoryMatcher };

const MEANING = "by the confidence of the best matching rule, which is not a probability";
const NO_MATCH = {
  backoff: "No rule's antecedent holds the latest visit's main diagnosis, so back-off predicts nothing.",
  "within-history": "No rule's antecedent lies within the history.",
};

/** Lists the consequents of the mined rules that match a history: by confidence, then count, then code. */
export function createRuleRanker(model: RuleModel, matching: keyof typeof MATCHERS): Predict<RulePrediction> {
  const { coding, diseases = [] } = model;
  // A disease that is in no rule is still not an unknown one.
  const codes = [...new Set([...model.rules.codes, ...diseases.map(({ code }) => code)])];
  const rules = { ...model.rules, codes };
  const { starts, items, counts } = rules;
  const names = namesFor(codes, model);
  const resolve = createHistoryResolver(codes, coding, keepsVersionsApart(coding));
  const eligibleFor = createEligibility(codes, model);
  const noteOnPopulation = createPopulationNote(codes, model);
  const confidences = new Float64Array(counts.length).map((_, rule) => counts[rule] / rules.antecedentCounts[rule]);
  const byStrength = (a: number, b: number): number => confidences[b] - confidences[a] || counts[b] - counts[a];
  const sizeOf = (rule: number): number => starts[rule + 1] - starts[rule];
  const order = (a: number, b: number): number => byStrength(a, b) || sizeOf(a) - sizeOf(b) || a - b;
  const match = MATCHERS[matching](rules, order);
  /** By item: the best rule found for it so far, or -1. */
  const bestRules = new Int32Array(codes.length).fill(-1);
  const remembered = new WeakMap<object, Proposal[]>();

  function propose(rule: number, proposed: number[]): void {
    for (let i = consequentStart(rules, rule); i < starts[rule + 1]; i++) {
      const best = bestRules[items[i]];
      if (best < 0) proposed.push(items[i]);
      if (best < 0 || order(rule, best) < 0) bestRules[items[i]] = rule;
    }
  }

  function ranked(matched: Int32Array): Proposal[] {
    const known = remembered.get(matched);
    if (known) return known;
    const proposed: number[] = [];
    for (let i = 0; i < matched.length; i++) propose(matched[i], proposed);
    const list = proposed.map((item) => ({ item, rule: bestRules[item] }));
    for (const item of proposed) bestRules[item] = -1;
    list.sort((a, b) => byStrength(a.rule, b.rule) || a.item - b.item);
    if (matching === "backoff") remembered.set(matched, list);
    return list;
  }

  function printed(start: number, end: number): string[] {
    const list: string[] = [];
    for (let i = start; i < end; i++) list.push(codes[items[i]]);
    return list;
  }

  function predictionOf({ item, rule }: Proposal): RulePrediction {
    const middle = consequentStart(rules, rule);
    const [antecedent, consequent] = [printed(starts[rule], middle), printed(middle, starts[rule + 1])];
    const confidence = confidences[rule];
    return { code: codes[item], name: names[item], confidence, rule: { antecedent, consequent, count: counts[rule] } };
  }

  return (given, options = {}) => {
    const top = listLength(options);
    const history = resolve(given);
    const eligible = eligibleFor(history, options);
    const list = ranked(match(history.visits));
    return {
      predictions: list
        .filter(({ item }) => eligible[item])
        .slice(0, top)
        .map(predictionOf),
      unknownCodes: history.unknownCodes,
      meaning: MEANING,
      notes: [...(list.length > 0 ? [] : [NO_MATCH[matching]]), ...noteOnPopulation(history), ...history.notes],
    };
  };
}
