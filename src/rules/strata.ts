import type { Cohort } from "../cohort/cohort.ts";
import { selectVisits } from "../cohort/select.ts";
import type { Strata } from "../cohort/strata.ts";
import { basketsOf } from "../mining/baskets.ts";
import type { MiningOptions } from "../mining/options.ts";
import { SubsetIndex } from "../mining/subset-index.ts";
import { SequelaError } from "../support/errors.ts";
import { type Wording, worded } from "../support/option-names.ts";
import type { Task } from "../support/task.ts";
import { counted } from "../support/wording.ts";
import { cohortSource, mineCohort } from "./mine-cohort.ts";
import { type MinedRules, prunedIfAsked } from "./mine-rules.ts";
import { Miner } from "./miner.ts";
import { RuleCounter } from "./recount.ts";
import { type RuleArrays, RuleList } from "./rule-list.ts";
import { type RuleSet, ruleCount } from "./rule-set.ts";

export interface StratumRules extends MinedRules {
  label: string;
  cohort: Cohort;
  /** All that were mined in it, on which q-values depend. */
  unpruned: RuleSet;
}

const MOST_STRATA = 100;

function splitCohort(
  cohort: Cohort,
  { column, labels, values }: Strata,
  task: Task,
): { label: string; cohort: Cohort }[] {
  const present = new Set(values);
  if (present.delete(-1)) {
    const unknown = values.reduce((count, value) => count + Number(value < 0), 0);
    task.onNotice?.(`${counted(unknown, "visit")} with no ${column} count in the totals, but in no stratum.`);
  }
  if (present.size === 0 || present.size > MOST_STRATA) {
    throw new SequelaError(
      (option) =>
        `${option("by")} takes a column with 1 to ${MOST_STRATA} values, and ${column} has ${counted(present.size, "value")}.`,
    );
  }
  return labels.flatMap((label, stratum) =>
    present.has(stratum) ? [{ label, cohort: selectVisits(cohort, (visit) => values[visit] === stratum) }] : [],
  );
}

/** Mines each stratum by itself. An automatic threshold gives each an equal share of the rules. */
export async function mineStrata(
  cohort: Cohort,
  strata: Strata,
  weights: Float64Array | undefined,
  options: MiningOptions & Task,
): Promise<StratumRules[]> {
  const parts = splitCohort(cohort, strata, options);
  const maxRules = Math.max(1, Math.floor(options.maxRules / parts.length));
  const mined: StratumRules[] = [];
  for (const part of parts) {
    const onNotice = (notice: Wording): void =>
      options.onNotice?.((option) => `${part.label}: ${worded(notice, option)}`);
    const own = { ...options, maxRules, onNotice };
    const { rules, thresholds } = await mineCohort(part.cohort, weights, { ...own, prune: undefined });
    mined.push({ ...part, rules: prunedIfAsked(rules, own), unpruned: rules, thresholds });
  }
  return mined;
}

/** Each rule of any of the sets, once, and not yet counted. */
export function unionOfRules(ruleSets: RuleSet[]): RuleArrays {
  const union = new RuleList(
    ruleSets.reduce((sum, rules) => sum + ruleCount(rules), 0),
    Number.POSITIVE_INFINITY,
  );
  const index = new SubsetIndex();
  for (const rules of ruleSets) {
    const { starts, items, consequentSizes } = rules;
    for (let rule = 0; rule < ruleCount(rules); rule++) {
      const known = index.size;
      // The last step marks where the sides part, and keeps a rule from being taken for the prefix of another.
      index.addChild(index.add(items, starts[rule], starts[rule + 1]), -consequentSizes[rule]);
      if (index.size === known) continue;
      const start = union.add(starts[rule + 1] - starts[rule], consequentSizes[rule], 0, 0, 0);
      union.items.set(items.subarray(starts[rule], starts[rule + 1]), start);
    }
  }
  return union.finish();
}

/** The rules of all the strata, counted in the whole cohort and again in each stratum, so that rows line up. */
export async function alignStrata(
  cohort: Cohort,
  strata: StratumRules[],
  options: MiningOptions & Task,
): Promise<{ rules: RuleSet; strata: StratumRules[] }> {
  const union = unionOfRules(strata.map(({ rules }) => rules));
  const quiet = { ...options, onNotice: undefined };
  const uncounted = new Miner(cohortSource(cohort, quiet), strata[0].rules.weights, quiet).ruleSetOf(union);
  const counter = new RuleCounter(uncounted);
  const countedIn = async (part: Cohort, { candidates }: RuleSet): Promise<RuleSet> => ({
    ...uncounted,
    ...(await counter.count(basketsOf(part, options.basket), options)),
    candidates,
  });
  const aligned: StratumRules[] = [];
  for (const stratum of strata) aligned.push({ ...stratum, rules: await countedIn(stratum.cohort, stratum.rules) });
  return { rules: await countedIn(cohort, uncounted), strata: aligned };
}
