import { SETTINGS } from "../codes/settings.ts";
import { nameOfSex } from "../codes/sexes.ts";
import { ageOn, type Cohort, endDays, NO_DAY } from "../cohort/cohort.ts";
import { timelinesOf } from "../cohort/timeline.ts";
import { isoDate } from "../support/duration.ts";
import { seededRandom } from "../support/random.ts";
import { type Case, casesOf, withFairOrder } from "./cases.ts";
import type { HistoryVisit, PatientHistory, Question } from "./types.ts";

/** Puts a cohort's records as the histories that a predictor is given. */
export class HistoryReader {
  private readonly cohort: Cohort;
  private readonly endDays?: Int32Array;
  private readonly dates = new Map<number, string>();

  /** Without `isTimed`, dates and settings are left out. */
  constructor(cohort: Cohort, isTimed: boolean) {
    this.cohort = cohort;
    this.endDays = isTimed ? endDays(cohort) : undefined;
  }

  /** A stay that was still going on `day` is dated to it. */
  visitOf(visit: number, day = NO_DAY): HistoryVisit {
    const { vocabulary, visitStarts, items, settings } = this.cohort;
    const codes: string[] = [];
    for (let i = visitStarts[visit]; i < visitStarts[visit + 1]; i++) codes.push(vocabulary.codes[items[i]]);
    if (!this.endDays) return { codes };
    const setting = settings?.[visit] ? SETTINGS[settings[visit] - 1] : undefined;
    return { codes, date: this.dateOf(Math.min(day, this.endDays[visit])), setting };
  }

  /** The history that these visits make, of which `latest` is the last, seen from `day`. */
  historyOf(visits: HistoryVisit[], patient: number, latest: number, day?: number): PatientHistory {
    const age = ageOn(this.cohort, latest, this.endDays && day);
    const history = { visits, age: Number.isNaN(age) ? undefined : age, sex: nameOfSex(this.cohort.sexes?.[patient]) };
    if (!this.endDays || day === undefined) return history;
    const since = this.cohort.observedFrom?.[latest] ?? NO_DAY;
    return { ...history, asOf: this.dateOf(day), observedSince: since === NO_DAY ? undefined : this.dateOf(since) };
  }

  /** All that is recorded of a patient. */
  wholeHistoryOf(patient: number, day?: number): PatientHistory {
    const end = this.cohort.patientStarts[patient + 1];
    const visits = [];
    for (let visit = this.cohort.patientStarts[patient]; visit < end; visit++) visits.push(this.visitOf(visit, day));
    return this.historyOf(visits, patient, end - 1, day);
  }

  private dateOf(day: number): string {
    return this.dates.getOrInsertComputed(day, isoDate);
  }
}

export interface TestCase {
  patient: number;
  /** The latest visit of the history and, for a period, the day from which it runs. */
  visit: number;
  day?: number;
  history: PatientHistory;
  /** The truly new diseases, as printed. There may be none. */
  outcome: string[];
}

/**
 * Each step to a next visit, each stay given its main diagnosis, or each day from which a whole period could be followed.
 * A patient who died counts only if they could have been followed for that long too, or deaths would count for too much.
 * Where a period's days would come to more than about `most`, they are drawn at random.
 */
export function* testCases(source: Cohort, question: Question, most = Number.POSITIVE_INFINITY): Generator<TestCase> {
  const cohort = withFairOrder(source, question);
  const reader = new HistoryReader(cohort, question.target === "period");
  const isTested = ({ followedDays }: Case): boolean => followedDays === question.horizonDays;
  const countDays = (): number =>
    timelinesOf(cohort).reduce((sum, timeline) => sum + casesOf(cohort, timeline, question).filter(isTested).length, 0);
  const share = question.horizonDays === undefined || !Number.isFinite(most) ? 1 : most / countDays();
  const random = seededRandom(1);
  for (const timeline of timelinesOf(cohort)) {
    const { patient, visits, onsets } = timeline;
    const cases = casesOf(cohort, timeline, question);
    const printed = visits.map((visit) => reader.visitOf(visit));
    for (const [i, { step, listed, known, reached, day }] of cases.entries()) {
      if (!isTested(cases[i]) || random() >= share || (day === undefined && cases[i - 1]?.step === step)) continue;
      const latest = { ...printed[step], codes: printed[step].codes.slice(0, listed) };
      yield {
        patient,
        visit: visits[step],
        day,
        history: reader.historyOf([...printed.slice(0, step), latest], patient, visits[step], day),
        outcome: onsets.slice(known, reached).map((item) => cohort.vocabulary.codes[item]),
      };
    }
  }
}
