import {
  ADMISSION_UNKNOWN,
  AROSE_IN_STAY,
  type Cohort,
  PRESENT_ON_ADMISSION,
  patientCount,
  visitCount,
} from "../cohort/cohort.ts";
import { knownBefore, type Timeline, timelinesOf } from "../cohort/timeline.ts";
import { checkpoint, isTurnDue, type Task } from "../support/task.ts";
import { indexesWhere, sharedInts } from "../support/typed-arrays.ts";
import type { Onset } from "./link.ts";
import { type StepStart, stratumOf, widenSparseStrata } from "./step-strata.ts";

/**
 * The patients who can be followed, as first records and steps. A step is a chance for a new disease to appear: from
 * one visit to the next, or from admission to discharge. A patient's first records are in order of time, so what was
 * known at a step, and what arose in it, are runs of them. The long arrays are shared between threads.
 */
export interface FollowUp {
  onset: Onset;
  /** By item, numbered afresh among those followed: its number in the cohort, its printed code and its onsets. */
  cohortItems: Int32Array;
  codes: string[];
  onsets: Int32Array;
  /** Patient p's first records run from `recordStarts[p]` up to `recordStarts[p + 1]`, and likewise the steps. */
  recordStarts: Int32Array;
  stepStarts: Int32Array;
  /** By first record: its item, its visit's number, and its day where there are dates. */
  items: Int32Array;
  visitNumbers: Int32Array;
  days?: Int32Array;
  /** By step: the records before `knownEnds` were known at its start; those from there up to `onsetEnds` arose in it. */
  knownEnds: Int32Array;
  onsetEnds: Int32Array;
  /** By step: the records before this are too old to count as exposure. Only with a window. */
  expiredEnds?: Int32Array;
  strata: Int32Array;
  ageBandYears: number;
}

/** Which steps to take, and which diagnoses to follow through them. */
export interface Design {
  onset: Onset;
  /** Follows one ICD version alone. */
  version?: number;
  /** By item: IGNORED, COUNTED or FOLLOWED. */
  roles: Uint8Array;
  /** The first records of the followed items in the whole cohort. */
  mostRecords: number;
  withinDays?: number;
  washoutDays: number;
}

export const IGNORED = 0;
/** Counts as an earlier diagnosis, but is in no link. */
export const COUNTED = 1;
export const FOLLOWED = 2;

class FollowUpBuilder {
  private readonly cohort: Cohort;
  private readonly design: Design;
  private readonly built: Omit<FollowUp, "ageBandYears">;
  /** By item of the cohort: its number here. */
  private readonly numbers: Int32Array;
  private readonly now: StepStart = { patient: 0, visit: 0, visitNumber: 0, earlierDiagnoses: 0 };
  private patients = 0;
  private records = 0;
  private steps = 0;
  private expired = 0;

  constructor(cohort: Cohort, design: Design) {
    const cohortItems = indexesWhere(design.roles.length, (item) => design.roles[item] === FOLLOWED);
    const byRecord = (): Int32Array => sharedInts(design.mostRecords);
    const byStep = (): Int32Array => sharedInts(visitCount(cohort));
    this.cohort = cohort;
    this.design = design;
    this.numbers = new Int32Array(design.roles.length);
    for (let item = 0; item < cohortItems.length; item++) this.numbers[cohortItems[item]] = item;
    this.built = {
      onset: design.onset,
      cohortItems,
      codes: Array.from(cohortItems, (item) => cohort.vocabulary.codes[item]),
      onsets: new Int32Array(cohortItems.length),
      recordStarts: sharedInts(patientCount(cohort) + 1),
      stepStarts: sharedInts(patientCount(cohort) + 1),
      items: byRecord(),
      visitNumbers: byRecord(),
      days: cohort.days && byRecord(),
      knownEnds: byStep(),
      onsetEnds: byStep(),
      expiredEnds: design.withinDays === undefined ? undefined : byStep(),
      strata: byStep(),
    };
  }

  addPatient(timeline: Timeline): void {
    const { recordStarts, stepStarts } = this.built;
    this.now.patient = timeline.patient;
    this.now.visitNumber = 0;
    this.now.earlierDiagnoses = 0;
    this.expired = this.records;
    if (this.design.onset === "later-visit") this.addVisits(timeline);
    else this.addStays(timeline);
    if (this.steps === stepStarts[this.patients]) {
      this.records = recordStarts[this.patients];
      return;
    }
    // What was first recorded after the last step can be neither exposure nor onset.
    this.records = this.built.onsetEnds[this.steps - 1];
    this.patients++;
    recordStarts[this.patients] = this.records;
    stepStarts[this.patients] = this.steps;
  }

  finish(): FollowUp {
    const { built, patients, records, steps } = this;
    const strata = built.strata.subarray(0, steps);
    return {
      ...built,
      recordStarts: built.recordStarts.subarray(0, patients + 1),
      stepStarts: built.stepStarts.subarray(0, patients + 1),
      items: built.items.subarray(0, records),
      strata,
      ageBandYears: widenSparseStrata(strata),
    };
  }

  private addVisits({ visits, onsets, knownAfter, continues }: Timeline): void {
    const { days } = this.cohort;
    const { withinDays = Number.POSITIVE_INFINITY } = this.design;
    for (let step = 0, next = 0, known = 0; step < visits.length; step = next) {
      const visit = visits[step];
      // A date cannot tell which of one day's visits came first, so they are one.
      for (next++; days && next < visits.length && days[visits[next]] === days[visit]; ) next++;
      const gap = days ? days[visit] - days[this.now.visit] : 0;
      const isStep = step > 0 && continues[step - 1] && gap <= withinDays && this.isPastWashout(visit, visits[0]);
      if (isStep) this.beginStep(visit, gap);
      this.now.visit = visit;
      this.now.visitNumber++;
      while (known < knownAfter[next - 1]) this.record(onsets[known++]);
      if (isStep) this.endStep();
    }
  }

  /** A diagnosis with no flag could be either, so it is neither exposure nor onset until the stay is over. */
  private addStays(timeline: Timeline): void {
    const { visitStarts, items, admissionFlags } = this.cohort;
    for (const [step, visit] of timeline.visits.entries()) {
      this.now.visit = visit;
      this.now.visitNumber++;
      const flags = admissionFlags?.subarray(visitStarts[visit], visitStarts[visit + 1]) ?? [];
      const isStep = flags.some(Boolean) && timeline.isStudied[step] && this.isPastWashout(visit, timeline.visits[0]);
      const onsets = timeline.onsets.slice(knownBefore(timeline, step), timeline.knownAfter[step]);
      const recordFlagged = (flag: number): void => {
        for (const item of onsets) {
          if (flags[items.indexOf(item, visitStarts[visit]) - visitStarts[visit]] === flag) this.record(item);
        }
      };
      recordFlagged(PRESENT_ON_ADMISSION);
      if (isStep) this.beginStep(visit, 0);
      recordFlagged(AROSE_IN_STAY);
      if (isStep) this.endStep();
      recordFlagged(ADMISSION_UNKNOWN);
    }
  }

  private isPastWashout(visit: number, firstVisit: number): boolean {
    const { days } = this.cohort;
    return !days || this.design.washoutDays === 0 || days[visit] - days[firstVisit] > this.design.washoutDays;
  }

  private record(item: number): void {
    const { cohort, built, now } = this;
    now.earlierDiagnoses++;
    if (this.design.roles[item] !== FOLLOWED) return;
    if (built.days && cohort.days) built.days[this.records] = cohort.days[now.visit];
    built.visitNumbers[this.records] = now.visitNumber;
    built.items[this.records++] = this.numbers[item];
  }

  private beginStep(lastVisit: number, gapDays: number): void {
    const { knownEnds, expiredEnds, strata, days } = this.built;
    knownEnds[this.steps] = this.records;
    strata[this.steps] = stratumOf(this.cohort, this.now, gapDays);
    if (!expiredEnds || !days || !this.cohort.days) return;
    const earliest = this.cohort.days[lastVisit] - (this.design.withinDays ?? 0);
    while (this.expired < this.records && days[this.expired] < earliest) this.expired++;
    expiredEnds[this.steps] = this.expired;
  }

  private endStep(): void {
    const { items, onsets, knownEnds, onsetEnds } = this.built;
    for (let record = knownEnds[this.steps]; record < this.records; record++) onsets[items[record]]++;
    onsetEnds[this.steps++] = this.records;
  }
}

export async function followPatients(cohort: Cohort, design: Design, task: Task): Promise<FollowUp> {
  const builder = new FollowUpBuilder(cohort, design);
  for (const timeline of timelinesOf(cohort, (item) => design.roles[item] !== IGNORED)) {
    if (isTurnDue()) await checkpoint(task, "Following patients", timeline.patient / patientCount(cohort));
    if (timeline.version === design.version) builder.addPatient(timeline);
  }
  return builder.finish();
}
