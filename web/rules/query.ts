import type { PublicModel } from "../../src/publish/public-model.ts";
import type { RuleQuery } from "../../src/publish/search/rule-query.ts";
import { leadingRules } from "../../src/rules/kinds.ts";
import { choiceOf, countOf, numberOf, type Settings } from "../shell/address.ts";

/** The measures in the table, each with what it means. The first is the order until another is chosen. */
export const SORTS = {
  phi: "How closely the two sides go together, from -1 to 1 (phi)",
  lift: "How many times more often than by chance",
  count: "How many have all of the rule’s diseases",
  confidence: "Of those with the left side, the share who have the right side too",
  odds_ratio: "Unadjusted, with its 95% interval",
  weighted_support: "The share who have all of the rule’s diseases, times their mean weight",
};
export type Sort = keyof typeof SORTS;

export function queryOf(settings: Settings, diseasesOnly: boolean): RuleQuery & { sort: Sort } {
  const percent = numberOf(settings.confidence);
  return {
    search: settings.search,
    antecedent: settings.has,
    consequent: settings.also,
    minCount: countOf(settings.count),
    // Not percent / 100, which can land just above a confidence that is exactly on the limit.
    minConfidence: percent && Number((percent / 100).toPrecision(15)),
    minLift: numberOf(settings.lift),
    maxLength: countOf(settings.length),
    hideRedundant: settings.redundant !== "shown",
    diseasesOnly,
    sort: choiceOf(settings.sort, SORTS),
    ascending: settings.order === "ascending",
  };
}

/** The leading rules are chosen among this many, so that a search stays quick. */
const RULES_CONSIDERED = 3000;

/** The same rules, led by `count` varied clinical ones. */
export function ledByClinical({ rules, coding }: PublicModel, ranked: Int32Array, count: number): Int32Array {
  const leading = new Set(leadingRules(rules, ranked.subarray(0, RULES_CONSIDERED), count, coding));
  const ordered = new Int32Array(ranked.length);
  ordered.set([...leading]);
  ordered.set(
    ranked.filter((rule) => !leading.has(rule)),
    leading.size,
  );
  return ordered;
}
