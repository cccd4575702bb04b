import { MEASURES, type MeasureName, measureAll } from "../../rules/measures.ts";
import { consequentStart, type RuleSet } from "../../rules/rule-set.ts";
import type { PublicModel } from "../public-model.ts";
import { selectionsOf } from "./disease-reader.ts";
import type { SearchableModel } from "./searchable.ts";
import { createSortedFilter, type RowTest } from "./sorted-filter.ts";

/** Each text is as typed: names or codes, with commas between diseases, all of which must be there. */
export interface RuleQuery {
  /** Diseases on either side. */
  search?: string;
  antecedent?: string;
  consequent?: string;
  minCount?: number;
  minConfidence?: number;
  minLift?: number;
  maxLift?: number;
  /** Items in the rule. */
  maxLength?: number;
  /** Leaves out rules with a status or external-cause code. */
  diseasesOnly?: boolean;
  /** Leaves out rules that are no more confident than a shorter one. */
  hideRedundant?: boolean;
  /** Default "count". */
  sort?: MeasureName;
  ascending?: boolean;
}

/** Gives the indexes of the rules that match, in order. */
export type RuleFinder = (query: RuleQuery) => Int32Array;

function holdsOneOf(selection: Uint8Array, items: Int32Array, start: number, end: number): boolean {
  for (let i = start; i < end; i++) if (selection[items[i]] === 1) return true;
  return false;
}

function diseaseTests(model: SearchableModel, rules: RuleSet, query: RuleQuery): RowTest[] {
  const { starts, items } = rules;
  const tests: RowTest[] = [];
  for (const wanted of selectionsOf(model, query.consequent)) {
    tests.push((rule) => holdsOneOf(wanted, items, consequentStart(rules, rule), starts[rule + 1]));
  }
  for (const wanted of selectionsOf(model, query.antecedent)) {
    tests.push((rule) => holdsOneOf(wanted, items, starts[rule], consequentStart(rules, rule)));
  }
  for (const wanted of selectionsOf(model, query.search)) {
    tests.push((rule) => holdsOneOf(wanted, items, starts[rule], starts[rule + 1]));
  }
  if (query.diseasesOnly) {
    const unwanted = Uint8Array.from(model.diseases, ({ isDisease }) => Number(!isDisease));
    tests.push((rule) => !holdsOneOf(unwanted, items, starts[rule], starts[rule + 1]));
  }
  return tests;
}

function measureTests(rules: RuleSet, { minCount, minConfidence, minLift, maxLift, maxLength }: RuleQuery): RowTest[] {
  const tests: RowTest[] = [];
  if (minCount !== undefined) tests.push((rule) => MEASURES.count(rules, rule) >= minCount);
  if (minConfidence !== undefined) tests.push((rule) => MEASURES.confidence(rules, rule) >= minConfidence);
  if (minLift !== undefined) tests.push((rule) => MEASURES.lift(rules, rule) >= minLift);
  if (maxLift !== undefined) tests.push((rule) => MEASURES.lift(rules, rule) <= maxLift);
  if (maxLength !== undefined) tests.push((rule) => MEASURES.length(rules, rule) <= maxLength);
  return tests;
}

/** For a published model, whose rules number their items as its diseases. Make it once: it keeps its sort orders. */
export function createRuleFinder(model: SearchableModel & Pick<PublicModel, "rules" | "redundant">): RuleFinder {
  const { rules, redundant } = model;
  const filter = createSortedFilter((measure: MeasureName) => measureAll(rules, measure));
  return (query) => {
    const tests = [...diseaseTests(model, rules, query), ...measureTests(rules, query)];
    if (query.hideRedundant) tests.unshift((rule) => redundant[rule] === 0);
    return filter(tests, query.sort ?? "count", query.ascending);
  };
}
