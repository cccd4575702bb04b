import type { Cohort } from "../cohort/cohort.ts";
import { filterCohort } from "../cohort/filter.ts";
import { evaluateCohort, evaluateModel } from "../evaluation/evaluate-cohort.ts";
import type { Evaluation } from "../evaluation/evaluation.ts";
import type { EvaluationOptions } from "../evaluation/options.ts";
import { checkSplitOptions } from "../evaluation/split.ts";
import { checkMiningOptions } from "../mining/check-options.ts";
import { loadModel } from "../model/file.ts";
import type { Model } from "../model/model.ts";
import { SequelaError } from "../support/errors.ts";
import { flagOf } from "../support/option-checks.ts";
import type { Task } from "../support/task.ts";
import { checkWeightOptions } from "../weights/resolve.ts";
import { type CohortInput, type CohortOptions, loadHistories } from "./load-cohort.ts";

export interface EvaluateOptions extends CohortOptions, EvaluationOptions, Task {
  /** A fitted model or its path. It is tested on all of the input, and nothing is learned. */
  model?: string | Model;
}

/** What a model has settled already. */
const LEARNING_OPTIONS = [
  ...[
    "testShare",
    "splitDate",
    "folds",
    "target",
    "horizon",
    "group",
    "weights",
    "knowledge",
    "hiddenSize",
    "networkSeed",
  ],
  ...["minCount", "minSupport", "minWeightedCount", "minWeightedSupport", "minConfidence", "maxRules", "basket"],
  ...["maxLength", "maxConsequent", "antecedent", "prune"],
] as (keyof EvaluateOptions)[];

function refuseLearningOptions(options: EvaluateOptions): void {
  const given = LEARNING_OPTIONS.find((name) => options[name] !== undefined);
  if (!given) return;
  throw new SequelaError(
    `--model tests a model as it was fitted, so ${flagOf(given)} cannot apply. Leave out one of them.`,
  );
}

async function readHistories(input: CohortInput, options: EvaluateOptions): Promise<Cohort> {
  const histories = await loadHistories(input, options);
  // Says what the filters keep, and refuses those that keep nothing.
  filterCohort(histories, options);
  return histories;
}

/** Tests every prediction method on patients that it did not learn from. */
export async function evaluate(input: CohortInput, options: EvaluateOptions = {}): Promise<Evaluation> {
  checkSplitOptions(options);
  if (options.model === undefined) {
    checkMiningOptions(options);
    checkWeightOptions(options);
    return evaluateCohort(await readHistories(input, options), options);
  }
  refuseLearningOptions(options);
  const model = typeof options.model === "string" ? await loadModel(options.model) : options.model;
  return evaluateModel(model, await readHistories(input, { ...options, coding: model.coding }), options);
}
