import { createPredictor } from "./predictor.ts";
import { createRuleRanker, type RuleModel } from "./rule-rankers.ts";
import type { Predict, PredictingModel, Prediction, PredictOptions, Predictor } from "./types.ts";

const predictors = new WeakMap<PredictingModel, Predictor>();

function fitted(method: PredictOptions["method"]) {
  return (model: PredictingModel): Predict<Prediction> => {
    const predictor = predictors.getOrInsertComputed(model, createPredictor);
    return (history, options) => predictor.predict(history, { ...options, method });
  };
}

/** Every prediction method, made from a model. `predict`, `evaluate` and the service all take theirs from here. */
export const PREDICTION_METHODS = {
  combined: fitted("combined"),
  frequency: fitted("frequency"),
  backoff: (model: RuleModel) => createRuleRanker(model, "backoff"),
  "within-history": (model: RuleModel) => createRuleRanker(model, "within-history"),
} satisfies Record<string, (model: PredictingModel & RuleModel) => Predict>;
