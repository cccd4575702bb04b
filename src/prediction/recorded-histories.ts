import { nameOfSex } from "../codes/sexes.ts";
import type { Cohort } from "../cohort/cohort.ts";
import { timelinesOf } from "../cohort/timeline.ts";
import { casesOf, withFairOrder } from "./cases.ts";
import type { PatientHistory, Question } from "./types.ts";

/** One visit's diagnoses as printed. */
function visitOf({ vocabulary, visitStarts, items }: Cohort, visit: number): PatientHistory["visits"][0] {
  const codes: string[] = [];
  for (let i = visitStarts[visit]; i < visitStarts[visit + 1]; i++) codes.push(vocabulary.codes[items[i]]);
  return { codes };
}

function traitsOf({ ages, sexes }: Cohort, patient: number, visit: number): Omit<PatientHistory, "visits"> {
  const age = ages?.[visit];
  const sex = sexes?.[patient];
  return {
    age: Number.isNaN(age) ? undefined : age,
    sex: nameOfSex(sex),
  };
}

/** All that is recorded of a patient. */
export function historyOf(cohort: Cohort, patient: number): PatientHistory {
  const end = cohort.patientStarts[patient + 1];
  const visits = [];
  for (let visit = cohort.patientStarts[patient]; visit < end; visit++) visits.push(visitOf(cohort, visit));
  return { visits, ...traitsOf(cohort, patient, end - 1) };
}

export interface TestCase {
  patient: number;
  /** The latest visit of the history. */
  visit: number;
  history: PatientHistory;
  /** The truly new diseases, as printed. There may be none. */
  outcome: string[];
}

/** Each step to a next visit, each visit followed for the whole horizon, or each stay given its main diagnosis. */
export function* testCases(source: Cohort, question: Question): Generator<TestCase> {
  const cohort = withFairOrder(source, question);
  for (const timeline of timelinesOf(cohort)) {
    const { patient, visits, onsets } = timeline;
    const cases = casesOf(cohort, timeline, question);
    const printed = visits.map((visit) => visitOf(cohort, visit));
    for (const [i, { step, listed, known, reached, followed }] of cases.entries()) {
      if (followed < 1 || (i > 0 && cases[i - 1].step === step)) continue;
      const latest = { codes: printed[step].codes.slice(0, listed) };
      yield {
        patient,
        visit: visits[step],
        history: { visits: [...printed.slice(0, step), latest], ...traitsOf(cohort, patient, visits[step]) },
        outcome: onsets.slice(known, reached).map((item) => cohort.vocabulary.codes[item]),
      };
    }
  }
}
