import type { Vocabulary } from "../codes/vocabulary.ts";
import type { Cohort } from "../cohort/cohort.ts";
import type { MiningOptions } from "../mining/options.ts";
import type { Task } from "../support/task.ts";
import { worthSeeing } from "./highlights.ts";
import { withQValues } from "./measures.ts";
import type { ColumnOptions } from "./options.ts";
import type { RuleArrays } from "./rule-list.ts";
import { type RuleSet, selectRules } from "./rule-set.ts";
import { alignStrata, type StratumRules, unionOfRules } from "./strata.ts";

type Options = ColumnOptions & MiningOptions & Task;

/** All the rules or, with `show`, those to choose that many from. */
export function rulesToShow(
  rules: RuleSet,
  { coding }: Vocabulary,
  options: Options,
  share = 1,
): { rules: RuleSet; notable?: number } {
  if (options.show === undefined) return { rules };
  const count = options.sort === undefined ? Math.ceil(options.show * share) : undefined;
  return worthSeeing(rules, coding, { count, pairs: options.pairs });
}

function needsQValues({ statistics, pairs, columns, sort }: Options): boolean {
  return Boolean(statistics || pairs || columns?.includes("q_value") || sort?.startsWith("q_value"));
}

/** Where each of `some` stands among `all`. */
function rowsOf(some: RuleArrays, all: RuleArrays): Int32Array {
  const keysOf = ({ starts, items, consequentSizes }: RuleArrays): string[] =>
    Array.from(consequentSizes, (size, rule) => `${size}:${items.subarray(starts[rule], starts[rule + 1])}`);
  const rows = new Map(keysOf(all).map((key, row) => [key, row]));
  return Int32Array.from(keysOf(some), (key) => rows.get(key) as number);
}

/** The strata's rules side by side: all of them or, with `show`, each stratum's share of those worth seeing. */
export async function strataToShow(
  cohort: Cohort,
  mined: StratumRules[],
  options: Options,
): ReturnType<typeof alignStrata> {
  const narrowed = mined.map((stratum) => ({
    ...stratum,
    ...rulesToShow(stratum.rules, cohort.vocabulary, options, 1 / mined.length),
  }));
  const showsAll = options.show === undefined && !options.prune;
  if (showsAll || !needsQValues(options)) return alignStrata(cohort, narrowed, options);
  // A q-value depends on the rules that are not shown.
  const whole = mined.map((stratum) => ({ ...stratum, rules: stratum.unpruned }));
  const all = await alignStrata(cohort, whole, options);
  const rows = rowsOf(unionOfRules(narrowed.map(({ rules }) => rules)), all.rules);
  const shownOf = (rules: RuleSet): RuleSet => selectRules(withQValues(rules), rows);
  return {
    rules: shownOf(all.rules),
    strata: all.strata.map((stratum) => ({ ...stratum, rules: shownOf(stratum.rules) })),
  };
}
