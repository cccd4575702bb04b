import { excludedItems } from "../codes/selection.ts";
import { inCanonicalOrder } from "../cohort/canonical-order.ts";
import type { Cohort } from "../cohort/cohort.ts";
import { filterCohort } from "../cohort/filter.ts";
import { describeFollowUp } from "../cohort/follow-up-summary.ts";
import { FOLLOW_UP_OPTIONS } from "../cohort/options.ts";
import { followCohort, studyOf } from "../cohort/study.ts";
import type { Evaluation } from "../evaluation/evaluation.ts";
import { EVALUATION_OPTIONS, SPLIT_OPTIONS } from "../evaluation/options.ts";
import { calibrationCautions } from "../evaluation/wording.ts";
import { linksForModel } from "../links/find-links.ts";
import { LINK_SCOPE_OPTIONS } from "../links/options.ts";
import { basketsOf } from "../mining/baskets.ts";
import { MINING_OPTIONS } from "../mining/options.ts";
import { describeDiseases, summaryWithout } from "../model/diseases.ts";
import type { Model } from "../model/model.ts";
import { profilesOf } from "../model/profiles.ts";
import { type Given, keysGiven } from "../options/declare.ts";
import { parseOptions, recordedOptions, type Settled } from "../options/parse.ts";
import { custom, SWITCH } from "../options/values.ts";
import { PREDICTOR_OPTIONS } from "../prediction/options.ts";
import { chooseQuestions } from "../prediction/question.ts";
import { trainPredictor } from "../prediction/train.ts";
import type { Question } from "../prediction/types.ts";
import { mineCohort } from "../rules/mine-cohort.ts";
import { RuleCounter } from "../rules/recount.ts";
import { withoutUnusedCodes } from "../rules/rule-set.ts";
import { isoDate } from "../support/duration.ts";
import { SequelaError } from "../support/errors.ts";
import { worded } from "../support/option-names.ts";
import { packageVersion } from "../support/package-files.ts";
import { extent } from "../support/typed-arrays.ts";
import { listed } from "../support/wording.ts";
import { WEIGHT_OPTIONS } from "../weights/options.ts";
import { resolveWeights } from "../weights/resolve.ts";
import { COHORT_OPTIONS, type CohortInput, loadHistories } from "./load-cohort.ts";
import { MODEL_OR_PATH } from "./models.ts";

export const FIT_OPTIONS = {
  /** With "if-possible", too few patients to test is no error. */
  evaluate: {
    ...custom<boolean | "if-possible">(
      'true, false or "if-possible"',
      (value) => typeof value === "boolean" || value === "if-possible",
    ),
    help: "also test on held-out patients, and store the accuracy for the explorer",
  },
  recalibrate: {
    ...MODEL_OR_PATH,
    placeholder: "<model>",
    help: "adjust this model's chances to these patients, and learn nothing else",
  },
  /** Marks the model, and so its report, as made from invented patients. */
  synthetic: { ...SWITCH, default: false },
  ...PREDICTOR_OPTIONS,
  ...MINING_OPTIONS,
  ...WEIGHT_OPTIONS,
  ...LINK_SCOPE_OPTIONS,
  ...EVALUATION_OPTIONS,
  ...FOLLOW_UP_OPTIONS,
  ...COHORT_OPTIONS,
};

export type FitOptions = Given<typeof FIT_OPTIONS>;
type Options = Settled<typeof FIT_OPTIONS>;

function refuseUnusedSplit({ evaluate, given }: Options): void {
  const [key] = keysGiven(SPLIT_OPTIONS, given);
  if (evaluate || !key) return;
  throw new SequelaError(
    (option) =>
      `${option(key)} says how accuracy is tested, and the model itself learns from every patient. ` +
      `Add ${option({ evaluate: true })}, or leave it out.`,
  );
}

function notePredictorIsWhole(options: Options): void {
  const given = (["antecedent", "consequent", "diseasesOnly"] as const).filter((name) => options[name]);
  if (given.length === 0) return;
  options.onNotice?.(
    (option) =>
      `The predictor is not narrowed by ${listed(given.map(option), "or")}. Only ${option("exclude")} takes codes out of it.`,
  );
}

async function evaluateIfAsked(
  histories: Cohort,
  question: Question,
  options: Options,
): Promise<Evaluation | undefined> {
  if (!options.evaluate) return undefined;
  const { evaluateCohort } = await import("../evaluation/evaluate-cohort.ts");
  try {
    // Its notices would repeat those of the model, with the figures of a smaller cohort.
    return await evaluateCohort(histories, { ...options, isForModel: true, onNotice: undefined }, question);
  } catch (error) {
    if (options.evaluate === true || !(error instanceof SequelaError)) throw error;
    options.onNotice?.((option) => `Accuracy was not measured. ${worded(error.wording, option)}`);
    return undefined;
  }
}

/** Learns weights, rules, links and a predictor from a set of diagnosis records. `saveModel` stores the result. */
export async function fit(input: CohortInput, given?: FitOptions): Promise<Model> {
  const options = parseOptions("fit", FIT_OPTIONS, given);
  if (options.recalibrate !== undefined)
    return (await import("./recalibrate.ts")).recalibrateModel(options.recalibrate, input, options);
  refuseUnusedSplit(options);
  const histories = inCanonicalOrder(await loadHistories(input, options));
  const cohort = filterCohort(histories, options);
  const unfiltered = followCohort(histories, { ...options, onNotice: undefined });
  // A question that the data cannot answer is refused before the long work.
  const questions = chooseQuestions(studyOf(unfiltered, options), options);
  if (unfiltered.followUpSummary && questions[0].target !== "same-visit")
    options.onNotice?.(describeFollowUp(unfiltered.followUpSummary));

  const links = await linksForModel(unfiltered, options);
  const weights = await resolveWeights(cohort, { ...options, assessNetwork: true }, links);
  const mined = await mineCohort(cohort, weights.values, options);
  const rules = withoutUnusedCodes(mined.rules);
  notePredictorIsWhole(options);
  const predictor = await trainPredictor(unfiltered, options, questions);
  const evaluation = await evaluateIfAsked(unfiltered, questions[0], options);
  const cautions = evaluation ? calibrationCautions(evaluation) : [];
  const excluded = excludedItems(cohort.vocabulary, options.exclude);
  const diseases = describeDiseases(cohort, weights, rules.codes, excluded);
  return {
    provenance: {
      sequelaVersion: packageVersion(),
      options: recordedOptions(FIT_OPTIONS, options.given),
      cohort: summaryWithout(cohort, excluded),
      fittedOn: new Date().toISOString().slice(0, 10),
      period: extent(cohort.days, (day) => isoDate(Math.floor(day)).slice(0, 7)),
      hasPatientIds: !histories.vocabulary.unattributedNames,
      synthetic: options.synthetic,
    },
    coding: cohort.vocabulary.coding,
    diseases,
    profiles: profilesOf(cohort, diseases),
    weights: { mode: weights.mode, network: weights.network },
    rules,
    rulePatients:
      options.basket === "visit"
        ? await new RuleCounter(mined.rules).countPatients(basketsOf(cohort, "visit"), cohort.patientStarts, options)
        : undefined,
    ruleOptions: { ...mined.thresholds, basket: options.basket },
    links,
    predictor: cautions.length > 0 ? { ...predictor, cautions } : predictor,
    evaluation,
  };
}
