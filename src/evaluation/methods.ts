import type { Coding } from "../codes/vocabulary.ts";
import type { Cohort, CohortSummary } from "../cohort/cohort.ts";
import { filterCohort } from "../cohort/filter.ts";
import { PREDICTION_METHODS } from "../prediction/methods.ts";
import { trainPredictor } from "../prediction/train.ts";
import type { Predict, PredictorParts, Question } from "../prediction/types.ts";
import { mineCohort } from "../rules/mine-cohort.ts";
import { pruneRules } from "../rules/prune.ts";
import type { RuleSet } from "../rules/rule-set.ts";
import type { Task } from "../support/task.ts";
import type { ItemWeights } from "../weights/item-weights.ts";
import { resolveWeights } from "../weights/resolve.ts";
import type { MethodName } from "./evaluation.ts";
import type { EvaluationOptions } from "./options.ts";
import { mineUnweighted, withRareRules } from "./rule-sets.ts";

/** A way to list a patient's likely new diseases, ready to be tested. */
export interface Method {
  name: MethodName;
  predict: Predict;
  rules?: RuleSet;
  learnSeconds?: number;
}

export async function timed<T>(work: () => Promise<T>): Promise<{ result: T; seconds: number }> {
  const start = performance.now();
  const result = await work();
  return { result, seconds: (performance.now() - start) / 1000 };
}

export function fittedMethods(
  coding: Coding,
  parts: PredictorParts,
  horizon?: number,
): [frequency: Method, combined: Method] {
  const model = { coding, diseases: [], links: { links: [] }, predictor: parts };
  const methodOf = (name: "frequency" | "combined"): Method => {
    const predict = PREDICTION_METHODS[name](model);
    return { name, predict: (history, options) => predict(history, { ...options, horizon }) };
  };
  return [methodOf("frequency"), methodOf("combined")];
}

function ruleMethod(name: MethodName, coding: Coding, rules: RuleSet, learnSeconds?: number): Method {
  const predict = PREDICTION_METHODS[name.startsWith("backoff") ? "backoff" : "within-history"]({ rules, coding });
  return { name, rules, learnSeconds, predict };
}

/** What testing needs of a fitted model. */
export interface FittedModel {
  coding: Coding;
  predictor: PredictorParts;
  rules: RuleSet;
  weights: Pick<ItemWeights, "mode">;
  provenance: { cohort: CohortSummary };
}

/** The methods that `predict` offers with this model. */
export function methodsOfModel({ coding, predictor, rules }: FittedModel, { horizonDays }: Question): Method[] {
  const [frequency, combined] = fittedMethods(coding, predictor, horizonDays);
  return [frequency, ruleMethod("backoff", coding, rules), combined];
}

export interface LearnedMethods {
  methods: Method[];
  weights: ItemWeights["mode"];
  predictor?: PredictorParts;
}

/** ARM, RAR and weighted back-off; then, where the weights chose the rules, the two controls. */
export async function learnRuleMethods(histories: Cohort, options: EvaluationOptions & Task): Promise<LearnedMethods> {
  const train = filterCohort(histories, { ...options, onNotice: undefined });
  // Rules are pruned last, so that the sets to be compared are mined to the same size.
  const { prune, ...mining } = options;
  const fromRules = (name: MethodName, rules: RuleSet, seconds: number): Method =>
    ruleMethod(name, train.vocabulary.coding, prune ? pruneRules(rules, prune) : rules, seconds);

  const weights = await timed(() => resolveWeights(train, options, histories));
  const mined = await timed(() => mineCohort(train, weights.result.values, mining));
  const weighted = { result: mined.result.rules, seconds: weights.seconds + mined.seconds };
  const weightsChose = weights.result.values !== undefined && mined.result.thresholds.minWeightedCount > 0;
  const plain = weightsChose
    ? await timed(() => mineUnweighted(train, mined.result, mining))
    : { ...weighted, seconds: mined.seconds };
  const rare = await timed(() => withRareRules(train, plain.result, mined.result, mining));

  const methods = [
    fromRules("arm", plain.result, plain.seconds),
    fromRules("rar", rare.result, plain.seconds + rare.seconds),
    fromRules("backoff", weighted.result, weighted.seconds),
  ];
  if (weightsChose) {
    methods.push(
      fromRules("backoff-unweighted", plain.result, plain.seconds),
      fromRules("arm-weighted", weighted.result, weighted.seconds),
    );
  }
  return { methods, weights: weights.result.mode };
}

/** Every method, learned from `train` alone: the baseline first, the controls last. With `for`, just the predictor. */
export async function learnMethods(
  train: Cohort,
  question: Question,
  options: EvaluationOptions & Task,
): Promise<LearnedMethods> {
  const fitted = await timed(() => trainPredictor(train, { ...options, onNotice: undefined }, [question]));
  if (options.for !== undefined) return { methods: [], weights: "none", predictor: fitted.result };
  const { methods, weights } = await learnRuleMethods(train, options);
  const [frequency, combined] = fittedMethods(train.vocabulary.coding, fitted.result);
  const [arm, rar, backoff, ...controls] = methods;
  return {
    methods: [frequency, arm, rar, backoff, { ...combined, learnSeconds: fitted.seconds }, ...controls],
    weights,
    predictor: fitted.result,
  };
}
