import type { Cohort } from "../cohort/cohort.ts";
import type { MiningOptions } from "../mining/options.ts";
import { mineCohort } from "../rules/mine-cohort.ts";
import type { MinedRules } from "../rules/mine-rules.ts";
import { type RuleSet, ruleCount, selectRules } from "../rules/rule-set.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";

/** A rare rule must be this confident, and be seen at least this often. */
const RARE_CONFIDENCE = 0.5;
const RARE_LEAST_COUNT = 3;
/** Whole counts make many ties, so a threshold that yields at most n rules can yield far fewer. */
const ROOM_FOR_TIES = 2;

/** The unweighted rules at the lowest count, from `leastCount` up, that yields at most `maxRules`. */
async function mineAtMost(
  cohort: Cohort,
  limits: { leastCount: number; maxRules: number; minConfidence: number },
  options: MiningOptions & Task,
): Promise<RuleSet> {
  // The thresholds and notices that belong to the weighted rules are left behind.
  const { minCount, minSupport, minWeightedCount, minWeightedSupport, pairs, onNotice, ...shape } = options;
  return (await mineCohort(cohort, undefined, { ...shape, ...limits })).rules;
}

/** The `most` commonest of the rules at `indexes`; among equals, the most confident. */
function commonest(rules: RuleSet, indexes: Int32Array, most: number): RuleSet {
  const { counts, antecedentCounts } = rules;
  indexes.sort((a, b) => counts[b] - counts[a] || antecedentCounts[a] - antecedentCounts[b] || a - b);
  return selectRules(rules, indexes.subarray(0, most).sort());
}

/** What plain support would have chosen in place of the weighted rules: just as many, by count alone. */
export async function mineUnweighted(
  cohort: Cohort,
  { rules, thresholds }: MinedRules,
  options: MiningOptions & Task,
): Promise<RuleSet> {
  const { minCount: leastCount, minConfidence } = thresholds;
  const maxRules = Math.ceil(ruleCount(rules) * ROOM_FOR_TIES) + 1000;
  const plain = await mineAtMost(cohort, { leastCount, maxRules, minConfidence }, options);
  return commonest(
    plain,
    indexesWhere(ruleCount(plain), () => true),
    ruleCount(rules),
  );
}

/** Two sets of rules of one cohort, as one. */
function joinRules(first: RuleSet, second: RuleSet): RuleSet {
  const joined = (a: ArrayLike<number>, b: ArrayLike<number>): Int32Array => {
    const both = new Int32Array(a.length + b.length);
    both.set(a);
    both.set(b, a.length);
    return both;
  };
  return {
    ...first,
    starts: joined(
      first.starts,
      second.starts.subarray(1).map((start) => start + first.items.length),
    ),
    items: joined(first.items, second.items),
    consequentSizes: new Uint8Array(joined(first.consequentSizes, second.consequentSizes)),
    counts: joined(first.counts, second.counts),
    antecedentCounts: joined(first.antecedentCounts, second.antecedentCounts),
    consequentCounts: joined(first.consequentCounts, second.consequentCounts),
    qValues: undefined,
  };
}

/** RAR: the frequent rules, and up to as many again that are rarer than any of those but highly confident. */
export async function withRareRules(
  cohort: Cohort,
  frequent: RuleSet,
  { thresholds }: MinedRules,
  options: MiningOptions & Task,
): Promise<RuleSet> {
  if (ruleCount(frequent) === 0) return frequent;
  const frequentCount = frequent.counts.reduce((a, b) => Math.min(a, b));
  const minConfidence = Math.max(RARE_CONFIDENCE, thresholds.minConfidence);
  const maxRules = ruleCount(frequent) * (1 + ROOM_FOR_TIES);
  const confident = await mineAtMost(cohort, { leastCount: RARE_LEAST_COUNT, maxRules, minConfidence }, options);
  const rare = indexesWhere(ruleCount(confident), (rule) => confident.counts[rule] < frequentCount);
  return joinRules(frequent, commonest(confident, rare, ruleCount(frequent)));
}
