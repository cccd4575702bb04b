import { inCanonicalOrder } from "../cohort/canonical-order.ts";
import { filterCohort } from "../cohort/filter.ts";
import { FOLLOW_UP_OPTIONS } from "../cohort/options.ts";
import { followCohort, studiedPart, studyOf } from "../cohort/study.ts";
import { shareKnown } from "../evaluation/evaluate-cohort.ts";
import { sampleOf } from "../evaluation/split.ts";
import type { Model } from "../model/model.ts";
import type { Settled } from "../options/parse.ts";
import { chooseQuestions } from "../prediction/question.ts";
import { recalibrate } from "../prediction/recalibrate.ts";
import { refittedBaselines } from "../publish/exact-baselines.ts";
import { SequelaError } from "../support/errors.ts";
import type { FIT_OPTIONS } from "./fit.ts";
import { COHORT_OPTIONS, type CohortInput, loadHistories } from "./load-cohort.ts";
import { modelFrom } from "./models.ts";

const { group: _group, convert: _convert, define: _define, ...READING } = COHORT_OPTIONS;
const USABLE = ["recalibrate", "seed", "maxTestVisits", ...Object.keys({ ...READING, ...FOLLOW_UP_OPTIONS })];

/** Another site's model, with its chances adjusted to these patients. */
export async function recalibrateModel(
  source: Model | string,
  input: CohortInput,
  options: Settled<typeof FIT_OPTIONS>,
): Promise<Model> {
  const unusable = Object.keys(options.given).find((key) => !USABLE.includes(key));
  if (unusable) {
    throw new SequelaError(
      (option) =>
        `${option("recalibrate")} changes only a model's chances, so ${option(unusable)} cannot apply. Leave out one of them.`,
    );
  }
  const { evaluation: _ofFirstSite, ...model } = await modelFrom("fit", source);
  const { exactBaselines, ...fitted } = model.predictor;
  const { target, horizonDays } = fitted.question;
  if (target !== "period" && horizonDays !== undefined) {
    throw new SequelaError(
      "This model's risks within a period come from an earlier method, which no recalibration corrects. Fit it again.",
    );
  }
  const histories = await loadHistories(input, { ...options, coding: model.coding });
  filterCohort(histories, options);
  const cohort = studyOf(followCohort(inCanonicalOrder(histories), { ...options, onNotice: undefined }), options);
  options.onNotice?.(
    `The model knows the codes of ${(100 * shareKnown(model, studiedPart(cohort))).toFixed(1)}% of these diagnoses.`,
  );
  // Refuses data that cannot answer the model's question.
  chooseQuestions(cohort, { target });
  const baselines = exactBaselines ? refittedBaselines(model) : fitted.coefficients.baselines;
  const start = { ...model, predictor: { ...fitted, coefficients: { ...fitted.coefficients, baselines } } };
  return {
    ...model,
    provenance: { ...model.provenance, options: { ...model.provenance.options, recalibrate: true } },
    predictor: await recalibrate(start, sampleOf(cohort, options, new Set()), options),
  };
}
