import type { Disease, Model } from "../model/model.ts";
import { withQValues } from "../rules/measures.ts";
import { type RuleSet, ruleCount, selectRules } from "../rules/rule-set.ts";
import { roundCount, SMALLEST_GROUP } from "../support/small-counts.ts";
import { gather, indexesWhere } from "../support/typed-arrays.ts";

export const VISITS_ONLY =
  "This model counted its rules in visits, not patients, so only those that must rest on 11 patients are shown. " +
  "Fit it again to show the others that do.";

/** The wanted rules among `diseases`, with each item numbered by its place among them. */
export function rulesAmong(rules: RuleSet, diseases: readonly Disease[], isWanted: (rule: number) => boolean): RuleSet {
  const { starts, items } = rules;
  const places = new Map(diseases.map(({ code }, place) => [code, place]));
  const renumbered = Int32Array.from(rules.codes, (code) => places.get(code) ?? -1);

  function isKept(rule: number): boolean {
    for (let i = starts[rule]; i < starts[rule + 1]; i++) if (renumbered[items[i]] < 0) return false;
    return isWanted(rule);
  }

  const kept = selectRules(rules, indexesWhere(ruleCount(rules), isKept));
  return {
    ...kept,
    codes: diseases.map(({ code }) => code),
    weights: rules.weights && Float64Array.from(diseases, ({ weight }) => weight),
    items: gather(renumbered, kept.items),
  };
}

/** Whether rules count visits, and nothing says whose they were. That is so in format 1. */
export function countsVisitsOnly({ ruleOptions, rulePatients, provenance: { cohort } }: Model): boolean {
  return ruleOptions.basket === "visit" && !rulePatients && cohort.visits > cohort.patients;
}

/** The fewest patients that a rule can rest on. */
function leastPatients(model: Model): (rule: number) => number {
  const { rules, rulePatients = rules.counts, provenance } = model;
  const returns = countsVisitsOnly(model) ? provenance.cohort.visits - provenance.cohort.patients : 0;
  return (rule) => rulePatients[rule] - returns;
}

function withRoundedCounts(rules: RuleSet): RuleSet {
  const basketCount = roundCount(rules.basketCount);
  const antecedentCounts = rules.antecedentCounts.map(roundCount);
  const consequentCounts = rules.consequentCounts.map(roundCount);
  // Rounded apart, the sides could overlap by less than they must, which would leave under nobody with neither.
  const counts = rules.counts.map((count, rule) =>
    Math.max(roundCount(count), antecedentCounts[rule] + consequentCounts[rule] - basketCount),
  );
  return { ...rules, basketCount, counts, antecedentCounts, consequentCounts, qValues: undefined };
}

/** The order in which rules were found follows their exact counts, so they get one that follows only what is shown. */
function inPublicOrder(rules: RuleSet): RuleSet {
  const { starts, items, counts, consequentSizes } = rules;
  function compare(a: number, b: number): number {
    const length = starts[a + 1] - starts[a];
    let order = counts[b] - counts[a] || length - (starts[b + 1] - starts[b]);
    for (let i = 0; order === 0 && i < length; i++) order = items[starts[a] + i] - items[starts[b] + i];
    return order || consequentSizes[a] - consequentSizes[b];
  }
  return selectRules(rules, counts.map((_, rule) => rule).sort(compare));
}

/** The rules of 11 or more patients. Every measure, q included, follows from their rounded counts. */
export function publishRules(model: Model, diseases: readonly Disease[]): RuleSet {
  const patientsOf = leastPatients(model);
  const kept = rulesAmong(model.rules, diseases, (rule) => patientsOf(rule) >= SMALLEST_GROUP);
  const rules = withQValues(inPublicOrder(withRoundedCounts(kept)));
  return model.rules.basketCount < SMALLEST_GROUP ? { ...rules, basketCount: 0 } : rules;
}
