import { SEX_NAMES } from "../codes/sexes.ts";
import { ageBandLabels, bandOf, DEFAULT_AGE_BANDS } from "../cohort/strata.ts";
import { ruleCount, ruleSizes } from "../rules/rule-set.ts";
import type { Estimate } from "../statistics/normal.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { calibrate, placesByChance } from "./calibration.ts";
import { type CaseValue, countPatients, estimateDifference, estimateShare, meanOf } from "./estimates.ts";
import {
  type Accuracy,
  type Evaluation,
  LIST_LENGTHS,
  type ListLength,
  METHOD_LABELS,
  type MethodName,
  type MethodResult,
  type WeightEffect,
} from "./evaluation.ts";
import { type Method, timed } from "./methods.ts";
import { type Case, extendedFirstHits, runTrial, SHORT_LIST, type Trial } from "./trial.ts";

/** Pairs of methods that differ only in whether weights chose their rules. */
const WEIGHT_CONTRASTS: [weighted: MethodName, unweighted: MethodName][] = [
  ["backoff", "backoff-unweighted"],
  ["arm-weighted", "arm"],
];

interface Subgroup {
  by: "sex" | "age";
  group: string;
  includes: (index: number) => boolean;
  /** Its cases in which something followed. */
  scored: Int32Array;
}

/** The cases in which something new followed: in the others no list could be right. */
export function scoredCases(cases: readonly Case[]): Int32Array {
  return indexesWhere(cases.length, (index) => cases[index].outcome.length > 0);
}

/** Each sex and age band. */
export function groupsOf(cases: readonly Case[]): Omit<Subgroup, "scored">[] {
  const sexes = cases.map(({ history }) => history.sex);
  const bands = Int8Array.from(cases, ({ history }) => bandOf(history.age ?? Number.NaN, DEFAULT_AGE_BANDS));
  return [
    ...SEX_NAMES.map((group) => ({ by: "sex" as const, group, includes: (i: number) => sexes[i] === group })),
    ...ageBandLabels(DEFAULT_AGE_BANDS).map((group, band) => ({
      by: "age" as const,
      group,
      includes: (i: number) => bands[i] === band,
    })),
  ];
}

function subgroupsOf(cases: readonly Case[], scored: Int32Array): Subgroup[] {
  return groupsOf(cases)
    .map((group) => ({ ...group, scored: scored.filter(group.includes) }))
    .filter((group) => countPatients(cases, group.scored) >= SMALLEST_GROUP);
}

function byLength(estimate: (hitIn: (trial: Trial) => CaseValue) => Estimate): Record<ListLength, Estimate> {
  const entries = LIST_LENGTHS.map((length) => {
    const longest = length === "any" ? Number.MAX_VALUE : Number(length);
    return [length, estimate((trial) => (index) => Number(trial.firstHits[index] <= longest))];
  });
  return Object.fromEntries(entries);
}

function accuracyOf(trial: Trial, cases: readonly Case[], scored: Int32Array): Accuracy {
  const recallOf = (finds: Int32Array): number => meanOf(scored, (i) => finds[i] / cases[i].outcome.length);
  return {
    hitRate: byLength((hitIn) => estimateShare(cases, scored, hitIn(trial))),
    recall: { 10: recallOf(trial.shortFinds), any: recallOf(trial.finds) },
    meanListLength: meanOf(scored, (i) => trial.listLengths[i]),
    coverage: meanOf(scored, (i) => Number(trial.listLengths[i] > 0)),
  };
}

function weightEffects(trials: Map<MethodName, Trial>, cases: readonly Case[], scored: Int32Array): WeightEffect[] {
  return WEIGHT_CONTRASTS.flatMap(([weighted, unweighted]) => {
    const [withWeights, without] = [trials.get(weighted), trials.get(unweighted)];
    if (!withWeights || !without) return [];
    const difference = byLength((hitIn) => {
      const [hit, hitWithout] = [hitIn(withWeights), hitIn(without)];
      return estimateDifference(cases, scored, (i) => hit(i) - hitWithout(i));
    });
    return [{ weighted, unweighted, difference }];
  });
}

/** Tests each method on the same cases, of which some must have an outcome. The first method is the baseline. */
export async function compareMethods(
  methods: readonly Method[],
  cases: readonly Case[],
  options: { timings?: boolean } & Task,
): Promise<Pick<Evaluation, "histories" | "cases" | "methods" | "weightEffects">> {
  const scored = scoredCases(cases);
  const subgroups = subgroupsOf(cases, scored);
  const runs: { result: Trial; seconds: number }[] = [];
  for (const method of methods) runs.push(await timed(() => runTrial(method, cases, options)));
  const trials = runs.map((run) => run.result);
  const baselineHits = await extendedFirstHits(methods[0], trials[0], trials, cases, options);

  const results = methods.map(({ name, rules, learnSeconds }, m): MethodResult => {
    const trial = trials[m];
    const places = placesByChance(trial);
    return {
      name,
      label: METHOD_LABELS[name],
      ...accuracyOf(trial, cases, scored),
      baselineAtSameLength: rules && meanOf(scored, (i) => Number(baselineHits[i] <= trial.listLengths[i])),
      calibration: calibrate(trial, cases, places, () => true),
      rules: rules && ruleCount(rules),
      ruleSizes: rules && ruleSizes(rules),
      seconds: options.timings ? { learn: learnSeconds, predict: runs[m].seconds } : undefined,
      subgroups: subgroups.map(({ by, group, includes, scored: own }) => ({
        by,
        group,
        cases: own.length,
        ...accuracyOf(trial, cases, own),
        calibration: calibrate(trial, cases, places, includes),
      })),
    };
  });
  const trialsByName = new Map(methods.map(({ name }, m) => [name, trials[m]]));
  return {
    histories: cases.length,
    cases: scored.length,
    methods: results,
    weightEffects: weightEffects(trialsByName, cases, scored),
  };
}

/** A list with room for every disease that may be listed cannot miss, so its hit rate says nothing. */
export function withoutSureHits<Result extends Pick<Evaluation, "methods" | "weightEffects">>(
  result: Result,
  listable: number,
): Result {
  if (listable > SHORT_LIST) return result;
  const none = { value: Number.NaN, low: Number.NaN, high: Number.NaN };
  const sure = Object.fromEntries(
    LIST_LENGTHS.filter((length) => !(Number(length) < listable)).map((length) => [length, none]),
  );
  const cleared = <Part extends Accuracy>(part: Part): Part => ({
    ...part,
    hitRate: { ...part.hitRate, ...sure },
    recall: { 10: Number.NaN, any: Number.NaN },
  });
  const methods = result.methods.map((method) => ({
    ...cleared(method),
    baselineAtSameLength: undefined,
    subgroups: method.subgroups.map(cleared),
  }));
  return { ...result, methods, weightEffects: [] };
}
