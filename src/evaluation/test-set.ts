import { describeFollowUp } from "../cohort/follow-up-summary.ts";
import { allowedSides, CONSEQUENT } from "../mining/constraints.ts";
import { listLength } from "../prediction/eligibility.ts";
import { testCases } from "../prediction/recorded-histories.ts";
import type { PatientHistory, Predict, Question } from "../prediction/types.ts";
import { SequelaError } from "../support/errors.ts";
import { type Wording, worded } from "../support/option-names.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import type { Task } from "../support/task.ts";
import { scoredCases } from "./compare.ts";
import { countPatients } from "./estimates.ts";
import type { Method } from "./methods.ts";
import type { EvaluationOptions } from "./options.ts";
import { isHeldOut, type Sides, sampleOf } from "./split.ts";
import type { Case } from "./trial.ts";

/** Below this many cases, an interval is wider than the methods are apart. */
const FEW_CASES = 300;

/** A patient's days are much alike, so more of them hardly narrow a hit rate. One rare disease needs them all. */
const SHARE_OF_DAYS_FOR_LISTS = 0.2;

/** The held-out cases of every fold, ready for any methods. */
export interface TestSet {
  cases: Case[];
  foldOf: Map<PatientHistory, number>;
  /** The patients who got a new disease. */
  patients: number;
  /** The codes that options bar from a consequent. No method may list them, and none is asked to. */
  barred: Set<string>;
  notes: string[];
}

export function testSetOf(
  folds: Omit<Sides, "train">[],
  question: Question,
  options: EvaluationOptions & Task,
): TestSet {
  const { vocabulary } = folds[0].test;
  const sides = allowedSides(vocabulary, { ...options, onNotice: undefined });
  const barred = new Set(vocabulary.codes.filter((_, item) => !(sides[item] & CONSEQUENT)));
  const mostDays = options.maxTestVisits * (options.for === undefined ? SHARE_OF_DAYS_FOR_LISTS : 1);
  const notes = new Set<string>();
  const cases: Case[] = [];
  const foldOf = new Map<PatientHistory, number>();
  for (const [fold, { test, firstTestDay }] of folds.entries()) {
    const sample = sampleOf(test, options, notes);
    for (const each of testCases(sample, question, mostDays / folds.length)) {
      if (!isHeldOut(sample, each, question, firstTestDay)) continue;
      const { patient, history, outcome } = each;
      const allowed = outcome.filter((code) => !barred.has(code));
      cases.push({ patient: patient * folds.length + fold, history, outcome: allowed });
      if (folds.length > 1) foldOf.set(history, fold);
    }
  }
  const scored = scoredCases(cases);
  if (barred.size > 0) notes.add("For every method, only the codes that a rule's consequent may hold were counted.");
  const { followUpSummary } = folds[0].test;
  if (question.horizonDays !== undefined && followUpSummary) {
    notes.add("Predictions were made at visits and on days between them, wherever the whole period could be followed.");
    notes.add(describeFollowUp(followUpSummary));
  }
  if (scored.length < FEW_CASES) notes.add("With so few cases, differences between the methods may well be chance.");
  return { cases, foldOf, patients: countPatients(cases, scored), barred, notes: [...notes] };
}

export function refuseTooFew({ patients }: TestSet, cure: Wording): void {
  if (patients >= SMALLEST_GROUP) return;
  throw new SequelaError(
    (option) =>
      `Too little to test on: fewer than ${SMALLEST_GROUP} patients on the test side got a new disease. ${worded(cure, option)}`,
  );
}

function without(barred: Set<string>, predict: Predict): Predict {
  if (barred.size === 0) return predict;
  return (history, options = {}) => {
    const top = listLength(options);
    // A whole list is costly and seldom needed.
    for (let asked = 2 * top; ; asked *= 8) {
      const all = predict(history, { ...options, top: asked });
      const allowed = all.predictions.filter(({ code }) => !barred.has(code));
      if (allowed.length >= top || all.predictions.length < asked)
        return { ...all, predictions: allowed.slice(0, top) };
    }
  };
}

/** The methods that every fold has, each answering a case with what it learned without that case's patient. */
export function heldOutMethods({ foldOf, barred }: TestSet, methodsByFold: Method[][]): Method[] {
  return methodsByFold[0].flatMap((first) => {
    const byFold = methodsByFold.flatMap((methods) => methods.filter(({ name }) => name === first.name));
    const predict: Predict = (history, options) => byFold[foldOf.get(history) ?? 0].predict(history, options);
    return byFold.length === methodsByFold.length ? [{ ...first, predict: without(barred, predict) }] : [];
  });
}
