import { availableParallelism } from "node:os";
import { excludedItems } from "../codes/selection.ts";
import { type Cohort, patientsByItem, UNKNOWN_SEX } from "../cohort/cohort.ts";
import { narrowCohort } from "../cohort/filter.ts";
import type { CohortFilter } from "../cohort/options.ts";
import { studyOf } from "../cohort/study.ts";
import type { MiningOptions } from "../mining/options.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import type { Task } from "../support/task.ts";
import { alongside, startWorker } from "../support/workers.ts";
import { type Coefficients, meanCoefficients, toFixedPoint } from "./coefficients.ts";
import type { PredictorOptions } from "./options.ts";
import { chooseQuestion } from "./question.ts";
import { baselinesOf, sparseGroupsOf } from "./training/baselines.ts";
import { examplesOf, type ItemTest } from "./training/examples.ts";
import type { TrainingSet } from "./training/learner.ts";
import { pairRulesOf } from "./training/pair-rules.ts";
import { stepsFor, trainMember } from "./training/schedule.ts";
import type { PredictorParts } from "./types.ts";

/** Below this, a member is trained sooner than a thread can start. */
const LEAST_STEPS_FOR_A_THREAD = 30_000;

/** Two members that start from different seeds: their mean is better than either, and each can have a core. */
async function trainPair(training: TrainingSet, threads: number, task: Task): Promise<Coefficients[]> {
  if (threads === 1 || stepsFor(training.examples) < LEAST_STEPS_FOR_A_THREAD) {
    return [await trainMember(training, 0, task), await trainMember(training, 1, task)];
  }
  return alongside([startWorker("predictor", { training, member: 1 })], () => trainMember(training, 0, task), task);
}

type TrainingOptions = PredictorOptions & CohortFilter & Pick<MiningOptions, "exclude"> & Task;

/** A predictor is published whole, so it may know only the codes that the model's list of diseases shows. */
function allowedItems(cohort: Cohort, options: TrainingOptions): ItemTest {
  const patients = patientsByItem(narrowCohort(cohort, { ...options, onNotice: undefined }));
  const excluded = excludedItems(cohort.vocabulary, options.exclude);
  return (item) => patients[item] >= SMALLEST_GROUP && !excluded[item];
}

/**
 * Learns the combined predictor from whole histories, of which the filters choose the steps. The same cohort gives the
 * same numbers, whatever the number of threads.
 */
export async function trainPredictor(histories: Cohort, options: TrainingOptions = {}): Promise<PredictorParts> {
  const threads = options.threads ?? availableParallelism();
  const cohort = studyOf(histories, options);
  const examples = await examplesOf(cohort, chooseQuestion(cohort, options), allowedItems(cohort, options), options);
  const counted = await pairRulesOf(examples, options);
  const members = await trainPair({ examples, baselines: baselinesOf(examples), ...counted }, threads, options);
  const { question, codes, ranked, versions } = examples;
  return {
    question,
    codes,
    usesAge: cohort.ages?.some((age) => !Number.isNaN(age)) ?? false,
    usesSex: cohort.sexes?.some((sex) => sex !== UNKNOWN_SEX) ?? false,
    sparseGroups: sparseGroupsOf(examples),
    ranked,
    ...(versions && { versions }),
    rules: counted.rules,
    coefficients: toFixedPoint(meanCoefficients(members)),
  };
}
