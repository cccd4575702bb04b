import { type Cohort, patientCount, visitCount } from "../cohort/cohort.ts";
import { followedUntil } from "../cohort/follow-up.ts";
import { selectVisits } from "../cohort/select.ts";
import { required } from "../cohort/strata.ts";
import { studiedPart } from "../cohort/study.ts";
import type { TestCase } from "../prediction/recorded-histories.ts";
import type { Question } from "../prediction/types.ts";
import { periodOf } from "../support/duration.ts";
import { SequelaError } from "../support/errors.ts";
import { seededRandom, shuffledIndexes } from "../support/random.ts";
import { approximate, ratioOf } from "../support/ratio.ts";
import { withCommas } from "../support/wording.ts";
import { DEFAULT_TEST_SHARE, type SplitOptions } from "./options.ts";

export interface Sides {
  train: Cohort;
  test: Cohort;
  /** With a split by date, the test side keeps its patients' earlier visits as history; only outcomes are held out. */
  firstTestDay?: number;
}

export function splitsGiven({ testShare, splitDate, folds }: SplitOptions): number {
  return [testShare, splitDate, folds].filter((option) => option !== undefined).length;
}

/** Shuffles the patients, and holds out those from one fraction of the way through them up to another. */
function splitByPatient(cohort: Cohort, from: number, to: number, seed: number): Sides {
  const patients = patientCount(cohort);
  const places = shuffledIndexes(patients, seededRandom(seed));
  const first = Math.round(patients * from);
  const end = Math.min(first + patients - 1, Math.round(patients * to));
  const isTested = (patient: number): boolean => places[patient] >= first && places[patient] < end;
  return {
    train: selectVisits(cohort, (_visit, patient) => !isTested(patient)),
    test: selectVisits(cohort, (_visit, patient) => isTested(patient)),
  };
}

function splitByDate(cohort: Cohort, date: string): Sides {
  const days = required(cohort.days, "splitDate", "date");
  const [firstTestDay] = periodOf(date);
  const train = selectVisits(cohort, (visit) => days[visit] < firstTestDay);
  if (patientCount(studiedPart(train)) === 0)
    throw new SequelaError((option) => `No visit is before ${date}. Give a later ${option("splitDate")}.`);
  if (visitCount(train) === visitCount(cohort))
    throw new SequelaError((option) => `Every visit is before ${date}. Give an earlier ${option("splitDate")}.`);
  // Those who never came back are tested too, or the future would choose the patients.
  return { train: followedUntil(train, firstTestDay - 1), test: cohort, firstTestDay };
}

/** The two sides of each fold. Without `folds` there is one. */
export function splitCohort(cohort: Cohort, options: SplitOptions): Sides[] {
  const { splitDate, folds, seed, testShare = DEFAULT_TEST_SHARE } = options;
  if (splitDate !== undefined) return [splitByDate(cohort, splitDate)];
  if (folds === undefined) return [splitByPatient(cohort, 0, approximate(ratioOf(testShare)), seed)];
  return Array.from({ length: folds }, (_, fold) => splitByPatient(cohort, fold / folds, (fold + 1) / folds, seed));
}

/** Whether all that is to be predicted from this visit lies on the test side. */
export function isHeldOut(
  { days }: Cohort,
  { visit, day }: TestCase,
  { target }: Question,
  firstTestDay?: number,
): boolean {
  if (firstTestDay === undefined || !days) return true;
  return (day ?? days[target === "next-visit" ? visit + 1 : visit]) >= firstTestDay;
}

/** The test side, or as many of its patients as fit the limit: more would cost time and hardly narrow an interval. */
export function sampleOf(test: Cohort, options: SplitOptions, notes: Set<string>): Cohort {
  const { maxTestVisits, seed } = options;
  if (visitCount(test) <= maxTestVisits) return test;
  const places = shuffledIndexes(patientCount(test), seededRandom(~seed));
  const kept = Math.floor((places.length * maxTestVisits) / visitCount(test));
  notes.add(`A random ${withCommas(kept)} of the test side's ${withCommas(places.length)} patients were tested.`);
  return selectVisits(test, (_visit, patient) => places[patient] < kept);
}
