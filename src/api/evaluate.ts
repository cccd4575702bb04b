import { fullCodesNamed } from "../codes/grouping.ts";
import { inCanonicalOrder } from "../cohort/canonical-order.ts";
import type { Cohort } from "../cohort/cohort.ts";
import { filterCohort } from "../cohort/filter.ts";
import { FOLLOW_UP_OPTIONS } from "../cohort/options.ts";
import { followCohort } from "../cohort/study.ts";
import { evaluateCohort, evaluateModel } from "../evaluation/evaluate-cohort.ts";
import type { Evaluation } from "../evaluation/evaluation.ts";
import { EVALUATION_OPTIONS, HOLD_OUT_OPTIONS, OUTCOME_OPTIONS } from "../evaluation/options.ts";
import { MINING_OPTIONS, SEARCH_OPTIONS } from "../mining/options.ts";
import { type Given, keysGiven } from "../options/declare.ts";
import { parseOptions, type Settled } from "../options/parse.ts";
import { PREDICTOR_OPTIONS } from "../prediction/options.ts";
import { SequelaError } from "../support/errors.ts";
import { checkWritable } from "../support/temporary.ts";
import { WEIGHT_OPTIONS } from "../weights/options.ts";
import { COHORT_OPTIONS, type CohortInput, loadHistories } from "./load-cohort.ts";
import { MODEL_OR_PATH, modelFrom } from "./models.ts";

/** What a model has settled already. */
const LEARNING_OPTIONS = {
  ...HOLD_OUT_OPTIONS,
  target: PREDICTOR_OPTIONS.target,
  ...SEARCH_OPTIONS,
  ...WEIGHT_OPTIONS,
  group: COHORT_OPTIONS.group,
  convert: COHORT_OPTIONS.convert,
  define: COHORT_OPTIONS.define,
};

export const EVALUATE_OPTIONS = {
  model: {
    ...MODEL_OR_PATH,
    placeholder: "<file>",
    help: "test this model on all of the input, such as another hospital's, and learn nothing",
  },
  ...OUTCOME_OPTIONS,
  ...EVALUATION_OPTIONS,
  ...PREDICTOR_OPTIONS,
  ...MINING_OPTIONS,
  ...WEIGHT_OPTIONS,
  ...FOLLOW_UP_OPTIONS,
  ...COHORT_OPTIONS,
};

export type EvaluateOptions = Given<typeof EVALUATE_OPTIONS>;

function refuseLearningOptions(given: EvaluateOptions): void {
  const [key] = keysGiven(LEARNING_OPTIONS, given);
  if (!key) return;
  throw new SequelaError(
    (option) =>
      `${option("model")} tests a model as it was fitted, so ${option(key)} cannot apply. Leave out one of them.`,
  );
}

async function readHistories(input: CohortInput, options: Settled<typeof EVALUATE_OPTIONS>): Promise<Cohort> {
  const histories = await loadHistories(input, {
    ...options,
    keepApart: fullCodesNamed(options.keepApart, options.for),
  });
  // Says what the filters keep, and refuses those that keep nothing.
  filterCohort(histories, options);
  return followCohort(inCanonicalOrder(histories), { ...options, onNotice: undefined });
}

/** Tests every prediction method on patients that it did not learn from. */
export async function evaluate(input: CohortInput, given?: EvaluateOptions): Promise<Evaluation> {
  const options = parseOptions("evaluate", EVALUATE_OPTIONS, given);
  if (options.horizon && options.horizon.length > 1) {
    throw new SequelaError((option) => `One period is tested at a time, so give ${option("horizon")} just one.`);
  }
  if (options.casesOutput !== undefined) {
    if (options.for === undefined)
      throw new SequelaError((option) => `${option("casesOutput")} needs ${option("for")}.`);
    await checkWritable(options.casesOutput);
  }
  if (options.model === undefined) return evaluateCohort(await readHistories(input, options), options);
  refuseLearningOptions(options.given);
  const model = await modelFrom("evaluate", options.model);
  return evaluateModel(model, await readHistories(input, { ...options, coding: model.coding }), options);
}
