import type { Cohort } from "../cohort/cohort.ts";
import { ageSexStrata } from "../cohort/strata.ts";
import { basketsOf } from "../mining/baskets.ts";
import type { MiningOptions } from "../mining/options.ts";
import { PooledOddsRatio } from "../statistics/mantel-haenszel.ts";
import type { Estimate } from "../statistics/normal.ts";
import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { ofTable } from "./measures.ts";
import { RuleCounter } from "./recount.ts";
import { type RuleCounts, type RuleSet, ruleCount } from "./rule-set.ts";

export const ADJUSTED_COLUMNS = {
  adjusted_odds_ratio: "value",
  adjusted_odds_ratio_low: "low",
  adjusted_odds_ratio_high: "high",
} as const;

/** Whichever of age and sex the cohort has. */
export function possibleAdjustments(cohort: Cohort): string[] {
  return ageSexStrata(cohort).adjustments;
}

export function requireAdjustments(cohort: Cohort): string[] {
  const adjustments = possibleAdjustments(cohort);
  if (adjustments.length > 0) return adjustments;
  throw new SequelaError(
    (option) =>
      `An adjusted odds ratio needs ages or sexes, and none were found. Name them with ${option({ map: { age: "COLUMN" } })}.`,
  );
}

function addStratum(pooled: PooledOddsRatio[], counts: RuleCounts): void {
  let rule = 0;
  const addTable = ofTable((a, b, c, d) => pooled[rule].add(a, b, c, d));
  for (; rule < pooled.length; rule++) addTable(counts, rule);
}

/** Each rule's Mantel-Haenszel odds ratio over age and sex. A patient's basket has the age at the latest visit. */
export async function adjustedOddsRatios(
  rules: RuleSet,
  cohort: Cohort,
  options: MiningOptions & Task,
): Promise<Estimate[]> {
  const { values, count } = ageSexStrata(cohort);
  const baskets = basketsOf(cohort, options.basket);
  const strata = options.basket === "visit" ? values : cohort.patientStarts.subarray(1).map((end) => values[end - 1]);
  const counter = new RuleCounter(rules);
  const pooled = Array.from({ length: ruleCount(rules) }, () => new PooledOddsRatio());
  for (let stratum = 0; stratum < count; stratum++) {
    const chosen = indexesWhere(strata.length, (basket) => strata[basket] === stratum);
    if (chosen.length > 0) addStratum(pooled, await counter.count(baskets, options, chosen));
  }
  return pooled.map((ratio) => ratio.estimate());
}
