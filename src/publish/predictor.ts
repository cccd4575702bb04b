import type { Model } from "../model/model.ts";
import { selectDiseases } from "../prediction/select-diseases.ts";
import type { PairRules, PredictorParts } from "../prediction/types.ts";
import { roundCount } from "../support/small-counts.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { refittedBaselines } from "./exact-baselines.ts";
import type { PublicDisease } from "./public-model.ts";

function withRoundedCounts(rules: PairRules): PairRules {
  return { ...rules, counts: rules.counts.map(roundCount), totals: rules.totals.map(roundCount) };
}

/**
 * The predictor for the published diseases, with the counts behind its reasons rounded. They are put in order by their
 * rounded counts, since a ranking by the exact ones would give many of those back.
 */
export function publishPredictor(model: Model, diseases: readonly PublicDisease[]): PredictorParts {
  const { exactBaselines, ...fitted } = model.predictor;
  const { codes, coefficients, otherPeriods } = fitted;
  const ranks = new Map(diseases.toSorted((a, b) => b.patients - a.patients).map(({ code }, rank) => [code, rank]));
  const rankOf = codes.map((code) => ranks.get(code) ?? -1);
  const rounded = {
    ...fitted,
    rules: withRoundedCounts(fitted.rules),
    arisesInStay: fitted.arisesInStay?.filter(([code]) => ranks.has(code)),
    otherPeriods: otherPeriods?.map((answer) => ({ ...answer, rules: withRoundedCounts(answer.rules) })),
    coefficients: exactBaselines ? { ...coefficients, baselines: refittedBaselines(model) } : coefficients,
  };
  const kept = indexesWhere(codes.length, (disease) => rankOf[disease] >= 0);
  return selectDiseases(
    rounded,
    kept.sort((a, b) => rankOf[a] - rankOf[b]),
  );
}
