import type { Disease } from "../model/model.ts";
import { ofTable, withQValues } from "../rules/measures.ts";
import { type RuleSet, ruleCount, selectRules } from "../rules/rule-set.ts";
import { isSmallCount } from "../support/small-counts.ts";
import { gather, indexesWhere } from "../support/typed-arrays.ts";

/** A count of 95 among 100 is not safe either, since it reveals the other 5. */
const hasSmallCell = ofTable((...cells) => cells.some(isSmallCount));

/** The rules among `diseases` whose tables have no small cell, with each item numbered by its place among them. */
export function publishRules(rules: RuleSet, diseases: readonly Disease[]): RuleSet {
  const { starts, items, basketCount } = rules;
  const places = new Map(diseases.map(({ code }, place) => [code, place]));
  const renumbered = Int32Array.from(rules.codes, (code) => places.get(code) ?? -1);

  function isSafe(rule: number): boolean {
    for (let i = starts[rule]; i < starts[rule + 1]; i++) if (renumbered[items[i]] < 0) return false;
    return !hasSmallCell(rules, rule);
  }

  const safe = selectRules(withQValues(rules), indexesWhere(ruleCount(rules), isSafe));
  return {
    ...safe,
    codes: diseases.map(({ code }) => code),
    weights: rules.weights && Float64Array.from(diseases, ({ weight }) => weight),
    basketCount: isSmallCount(basketCount) ? 0 : basketCount,
    items: gather(renumbered, safe.items),
  };
}
