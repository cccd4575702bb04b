import { KINDS, KindFinder } from "../codes/kinds.ts";
import type { Coding } from "../codes/vocabulary.ts";
import type { Column, Table } from "../output/table.ts";
import { SequelaError } from "../support/errors.ts";
import { kindsOfRules } from "./kinds.ts";
import { isMeasure, MEASURES, measureAll } from "./measures.ts";
import { type RuleSet, ruleCount } from "./rule-set.ts";

export const SIDE_COLUMNS = ["antecedent", "consequent"];
export const NAME_COLUMNS = ["antecedent_name", "consequent_name"];
export const USUAL_MEASURES = ["count", "confidence", "lift", "support", "weighted_support", "support_ratio"];
export const ODDS = ["odds_ratio", "odds_ratio_low", "odds_ratio_high"];
export const TESTS = ["p_value", "q_value"];
export const RULE_COLUMNS = [...SIDE_COLUMNS, ...Object.keys(MEASURES), ...NAME_COLUMNS, "kind"];

interface RuleTableOptions {
  columns: readonly string[];
  /** By item of the rules. An item with no name is shown by its code. */
  names?: readonly string[];
  /** Needed for the column `kind`. */
  coding?: Coding;
}

export function unknownColumn(name: string, known: readonly string[] = RULE_COLUMNS): SequelaError {
  return new SequelaError(`Rules have no column "${name}". They have: ${known.join(", ")}.`);
}

/** The rules, a row each. Only the columns asked for are computed. */
export function ruleTable(rules: RuleSet, { columns, names, coding }: RuleTableOptions): Table {
  const { starts, items, codes, consequentSizes } = rules;
  const ends = starts.subarray(1);
  const splits = new Int32Array(ends.length);
  for (let rule = 0; rule < splits.length; rule++) splits[rule] = ends[rule] - consequentSizes[rule];

  function columnOf(name: string): Column {
    if (isMeasure(name)) return { name, kind: "number", values: measureAll(rules, name) };
    if (name === "kind" && coding) {
      return { name, kind: "label", labels: KINDS, indexes: kindsOfRules(rules, new KindFinder({ codes, coding })) };
    }
    if (!RULE_COLUMNS.includes(name)) throw unknownColumn(name);
    const labels = NAME_COLUMNS.includes(name) ? codes.map((code, item) => names?.[item] || code) : codes;
    const side = name.startsWith("antecedent") ? { starts, ends: splits } : { starts: splits, ends };
    return { name, kind: "list", labels, items, ...side };
  }

  return { rowCount: ruleCount(rules), columns: columns.map(columnOf) };
}
