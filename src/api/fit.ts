import { excludedItems } from "../codes/selection.ts";
import type { Cohort } from "../cohort/cohort.ts";
import { studyOf } from "../cohort/study.ts";
import type { Evaluation } from "../evaluation/evaluation.ts";
import type { EvaluationOptions } from "../evaluation/options.ts";
import { checkSplitOptions } from "../evaluation/split.ts";
import { linksForModel } from "../links/find-links.ts";
import type { LinkScope } from "../links/options.ts";
import { checkMiningOptions } from "../mining/check-options.ts";
import { describeDiseases, summaryWithout } from "../model/diseases.ts";
import type { Model } from "../model/model.ts";
import { profilesOf } from "../model/profiles.ts";
import { recordedOptions } from "../model/provenance.ts";
import { chooseQuestion } from "../prediction/question.ts";
import { trainPredictor } from "../prediction/train.ts";
import { mineCohort } from "../rules/mine-cohort.ts";
import { withoutUnusedCodes } from "../rules/rule-set.ts";
import { SequelaError } from "../support/errors.ts";
import { flagOf } from "../support/option-checks.ts";
import { packageVersion } from "../support/package-files.ts";
import type { Task } from "../support/task.ts";
import { listed } from "../support/wording.ts";
import { checkWeightOptions, resolveWeights } from "../weights/resolve.ts";
import { type CohortInput, type CohortOptions, loadCohort, loadHistories } from "./load-cohort.ts";

export interface FitOptions extends CohortOptions, EvaluationOptions, LinkScope, Task {
  /** Also tests every method on held-out patients, and stores the result. With "if-possible", too few is no error. */
  evaluate?: boolean | "if-possible";
  /** Marks the model, and so its report, as made from invented patients. */
  synthetic?: boolean;
}

function refuseUnusedSplit({ evaluate, testShare, splitDate, folds, seed, maxTestVisits }: FitOptions): void {
  if (evaluate || (testShare ?? splitDate ?? folds ?? seed ?? maxTestVisits) === undefined) return;
  throw new SequelaError(
    "--test-share, --split-date, --folds, --seed and --max-test-visits say how accuracy is tested, and the model " +
      "itself learns from every patient. Add --evaluate, or leave them out.",
  );
}

function notePredictorIsWhole(options: FitOptions): void {
  const given = (["antecedent", "consequent", "diseasesOnly"] as const).filter((name) => options[name]);
  if (given.length === 0) return;
  options.onNotice?.(
    `The predictor is not narrowed by ${listed(given.map(flagOf), "or")}. Only --exclude takes codes out of it.`,
  );
}

async function evaluateIfAsked(histories: Cohort, options: FitOptions): Promise<Evaluation | undefined> {
  if (!options.evaluate) return undefined;
  const { evaluateCohort } = await import("../evaluation/evaluate-cohort.ts");
  try {
    // Its notices would repeat those of the model, with the figures of a smaller cohort.
    return await evaluateCohort(histories, { ...options, onNotice: undefined });
  } catch (error) {
    if (options.evaluate === true || !(error instanceof SequelaError)) throw error;
    options.onNotice?.(`Accuracy was not measured. ${error.message}`);
    return undefined;
  }
}

/** Learns weights, rules, links and a predictor from a set of diagnosis records. `saveModel` stores the result. */
export async function fit(input: CohortInput, options: FitOptions = {}): Promise<Model> {
  checkMiningOptions(options);
  checkWeightOptions(options);
  checkSplitOptions(options);
  refuseUnusedSplit(options);
  const unfiltered = await loadHistories(input, options);
  const cohort = await loadCohort(unfiltered, options);
  // A question that the data cannot answer is refused before the long work.
  chooseQuestion(studyOf(unfiltered, options), { target: options.target, horizon: options.horizon });

  const links = await linksForModel(unfiltered, options);
  const weights = await resolveWeights(cohort, { ...options, assessNetwork: true }, links);
  const mined = await mineCohort(cohort, weights.values, options);
  const rules = withoutUnusedCodes(mined.rules);
  notePredictorIsWhole(options);
  const predictor = await trainPredictor(unfiltered, options);
  const excluded = excludedItems(cohort.vocabulary, options.exclude);
  const diseases = describeDiseases(cohort, weights, rules.codes, excluded);
  return {
    provenance: {
      sequelaVersion: packageVersion(),
      options: recordedOptions(options),
      cohort: summaryWithout(cohort, excluded),
      synthetic: options.synthetic ?? false,
    },
    coding: cohort.vocabulary.coding,
    diseases,
    profiles: profilesOf(cohort, diseases),
    weights: { mode: weights.mode, network: weights.network },
    rules,
    ruleOptions: { ...mined.thresholds, basket: options.basket ?? "patient" },
    links,
    predictor,
    evaluation: await evaluateIfAsked(unfiltered, options),
  };
}
