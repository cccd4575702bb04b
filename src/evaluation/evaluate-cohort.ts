import { type Cohort, patientCount } from "../cohort/cohort.ts";
import { studiedPart, studyOf } from "../cohort/study.ts";
import { answerFor } from "../prediction/periods.ts";
import { chooseQuestions } from "../prediction/question.ts";
import type { Question } from "../prediction/types.ts";
import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { compareMethods, scoredCases, withoutSureHits } from "./compare.ts";
import type { Evaluation, Split } from "./evaluation.ts";
import type { Method } from "./methods.ts";
import { type FittedModel, type LearnedMethods, learnMethods, methodsOfModel } from "./methods.ts";
import type { EvaluationOptions } from "./options.ts";
import { evaluateRisks, type Tested } from "./outcomes.ts";
import { splitCohort, splitsGiven } from "./split.ts";
import { heldOutMethods, refuseTooFew, testSetOf } from "./test-set.ts";
import { calibrationCautions, inPoints } from "./wording.ts";

/** Where one split tests too few patients, and learning is quick, every patient is tested in turn. */
const FOLDS_FOR_SMALL_DATA = { folds: 5, belowTested: 100, upToPatients: 5000 };

async function measure(
  methods: Method[],
  tested: Tested,
  options: EvaluationOptions & Task,
): Promise<Omit<Evaluation, "question" | "split" | "weights">> {
  const { cases, barred, notes: notesOnCases } = tested.testSet;
  const listable = barred.size > 0 ? tested.vocabulary.codes.length - barred.size : Number.POSITIVE_INFINITY;
  const lists =
    methods.length > 0
      ? withoutSureHits(await compareMethods(methods, cases, options), listable)
      : { histories: cases.length, cases: scoredCases(cases).length, methods: [], weightEffects: [] };
  const { notes, ...risks } = await evaluateRisks(tested, options);
  return { ...lists, ...risks, notes: [...calibrationCautions(lists), ...notes, ...notesOnCases] };
}

/** Learns every method from one side of a followed cohort and tests it on the other, at the steps that the filters choose. */
export async function evaluateCohort(
  histories: Cohort,
  options: EvaluationOptions & Task,
  asked?: Question,
): Promise<Evaluation> {
  const cohort = studyOf(histories, options);
  let folds = splitCohort(cohort, options);
  const question = asked ?? chooseQuestions(folds[0].train, options)[0];
  let testSet = testSetOf(folds, question, options);
  const small = FOLDS_FOR_SMALL_DATA;
  if (
    splitsGiven(options) === 0 &&
    testSet.patients < small.belowTested &&
    patientCount(cohort) <= small.upToPatients
  ) {
    folds = splitCohort(cohort, { ...options, folds: small.folds });
    testSet = testSetOf(folds, question, options);
  }
  refuseTooFew(testSet, (option) => `Give more data, hold out more of it, or choose another ${option("target")}.`);

  const learned: LearnedMethods[] = [];
  for (const { train } of folds) {
    learned.push(
      await learnMethods(train, question, learned.length === 0 ? options : { ...options, onNotice: undefined }),
    );
  }
  const methods = heldOutMethods(
    testSet,
    learned.map(({ methods }) => methods),
  );
  const predictors = learned.flatMap(({ predictor }) => predictor ?? []);
  const { notes, ...comparison } = await measure(
    methods,
    { testSet, predictors, vocabulary: cohort.vocabulary, question },
    options,
  );
  const [{ weights }] = learned;
  if (methods.length > 0 && learned[0].methods.every(({ name }) => name !== "backoff-unweighted")) {
    const why = weights === "none" ? "There are no weights" : "No weighted threshold applied";
    notes.push(`${why}, so back-off and ARM use the same rules and differ only in how they match them.`);
  }
  const split: Split = {
    by: options.splitDate === undefined ? "patient" : "date",
    date: options.splitDate,
    folds: folds.length > 1 ? folds.length : undefined,
    trainPatients: patientCount(studiedPart(folds[0].train)),
    testPatients: testSet.patients,
  };
  return { question, split, weights, ...comparison, notes };
}

/** The share of the cohort's diagnoses whose code the model's predictor knows. */
export function shareKnown(model: FittedModel, { vocabulary, items }: Cohort): number {
  const [fitted, given] = [model.coding, vocabulary.coding].map(({ system, group }) => `${system} by ${group}`);
  if (fitted !== given) {
    throw new SequelaError(`The model's codes are ${fitted}, and the cohort's ${given}. Pass the records instead.`);
  }
  const known = new Set(model.predictor.codes);
  const isKnown = vocabulary.codes.map((code) => known.has(code));
  const share = items.reduce((sum, item) => sum + Number(isKnown[item]), 0) / items.length;
  if (share > 0) return share;
  throw new SequelaError("The model knows none of this data's codes. Check that both use the same code system.");
}

/** Tests a fitted model on all the patients of a cohort whose codes were spelled and grouped as the model's. */
export async function evaluateModel(
  model: FittedModel,
  histories: Cohort,
  options: EvaluationOptions & Task,
): Promise<Evaluation> {
  const cohort = studyOf(histories, options);
  const known = inPoints(shareKnown(model, studiedPart(cohort)));
  const { question } = answerFor(model.predictor, options.horizon?.[0]);
  // Refuses data that cannot answer the model's question, such as a horizon without dates.
  chooseQuestions(cohort, {
    target: question.target,
    horizon: question.horizonDays === undefined ? undefined : [question.horizonDays],
  });
  const testSet = testSetOf([{ test: cohort }], question, options);
  refuseTooFew(testSet, "Give more data.");
  const methods = options.for === undefined ? heldOutMethods(testSet, [methodsOfModel(model, question)]) : [];
  const tested = { testSet, predictors: [model.predictor], vocabulary: cohort.vocabulary, question };
  const { notes, ...comparison } = await measure(methods, tested, options);
  return {
    question,
    split: { by: "model", trainPatients: model.provenance.cohort.patients, testPatients: testSet.patients },
    weights: model.weights.mode,
    ...comparison,
    notes: [
      ...notes,
      `The model knows the codes of ${known}% of these diagnoses. A new disease that it does not know is a miss.`,
      "These figures are too good if the model was fitted to any of these patients.",
    ],
  };
}
