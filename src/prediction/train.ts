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
import { arisingInStays } from "./complications.ts";
import type { PredictorOptions } from "./options.ts";
import { outwardPeriods } from "./periods.ts";
import { chooseQuestions } from "./question.ts";
import { baselinesOf, sparseGroupsOf } from "./training/baselines.ts";
import { type Examples, examplesOf, type ItemTest, trainingDataOf } from "./training/examples.ts";
import type { TrainingSet } from "./training/learner.ts";
import { pairRulesOf } from "./training/pair-rules.ts";
import { stepsFor, trainMember } from "./training/schedule.ts";
import type { Answer, PredictorParts, Question } from "./types.ts";

/** Below this, a member is trained sooner than a thread can start. */
const LEAST_STEPS_FOR_A_THREAD = 30_000;

/** The share of the usual work that a period gets. A patient's examples overlap, so more of them would teach little. */
const EFFORT = { defaultPeriod: 0.4, otherPeriod: 0.2 };

/** Two members that start from different seeds: their mean is better than either, and each can have a core. */
async function trainPair(training: TrainingSet, threads: number, task: Task): Promise<Coefficients[]> {
  if (threads === 1 || stepsFor(training) < LEAST_STEPS_FOR_A_THREAD) {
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
 * Learns the combined predictor from a followed cohort, of which the filters choose the steps. The same cohort gives the
 * same numbers, whatever the number of threads.
 */
export async function trainPredictor(
  histories: Cohort,
  options: TrainingOptions,
  asked?: Question[],
): Promise<PredictorParts> {
  const threads = options.threads ?? availableParallelism();
  const cohort = studyOf(histories, options);
  const [first, ...others] = asked ?? chooseQuestions(cohort, options);
  const data = trainingDataOf(cohort, first, allowedItems(cohort, options), options);

  async function answer(examples: Examples, baselines: Float64Array, effort: number): Promise<Answer> {
    const counted = await pairRulesOf(examples, options);
    const members = await trainPair({ examples, baselines, effort, ...counted }, threads, options);
    return { question: examples.question, rules: counted.rules, coefficients: toFixedPoint(meanCoefficients(members)) };
  }

  const examples = await examplesOf(data, first, options);
  const baselines = baselinesOf(examples);
  const { codes, ranked, versions } = examples;
  const parts: PredictorParts = {
    ...(await answer(examples, baselines, first.target === "period" ? EFFORT.defaultPeriod : 1)),
    codes,
    usesAge: cohort.ages?.some((age) => !Number.isNaN(age)) ?? false,
    usesSex: cohort.sexes?.some((sex) => sex !== UNKNOWN_SEX) ?? false,
    sparseGroups: sparseGroupsOf(examples),
    ranked,
    ...(versions && { versions }),
    arisesInStay: first.target === "same-visit" ? arisingInStays(cohort, codes) : undefined,
  };
  for (const { periods, bound } of outwardPeriods(
    { question: first },
    others.map((question) => ({ question })),
  )) {
    let bounded = baselines;
    for (const { question } of periods) {
      const own = await examplesOf(data, question, options);
      bounded = baselinesOf(own).map((baseline, cell) => bound(baseline, bounded[cell]));
      parts.otherPeriods = [...(parts.otherPeriods ?? []), await answer(own, bounded, EFFORT.otherPeriod)];
    }
  }
  return parts;
}
