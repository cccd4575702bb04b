import type { Cohort } from "../cohort/cohort.ts";
import { selectVisits } from "../cohort/select.ts";
import { type Strata, strataInUse } from "../cohort/strata.ts";
import { basketsOf } from "../mining/baskets.ts";
import type { MiningOptions } from "../mining/options.ts";
import { SubsetIndex } from "../mining/subset-index.ts";
import { type Wording, worded } from "../support/option-names.ts";
import type { Task } from "../support/task.ts";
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

function splitCohort(cohort: Cohort, strata: Strata, task: Task): { label: string; cohort: Cohort }[] {
  return strataInUse(strata, task).map((stratum) => ({
    label: strata.labels[stratum],
    cohort: selectVisits(cohort, (visit) => strata.values[visit] === stratum),
  }));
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
