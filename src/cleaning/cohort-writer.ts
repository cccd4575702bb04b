import { type Cohort, NO_DAY } from "../cohort/cohort.ts";
import type { CodedColumn, RawRecords } from "../input/scan/raw-records.ts";
import { addExcluded, REASONS } from "../input/source/exclusions.ts";
import { DAYS_A_YEAR, isoDate } from "../support/duration.ts";
import { LEFT_OUT, type Readings } from "./code-readings.ts";
import type { DiagnosisWriter } from "./diagnosis-writer.ts";
import { ageOn, agreedSex, highestOf, holdsManyPeople } from "./patient-facts.ts";
import { NO_SPAN, type VisitSorter } from "./visit-sorter.ts";
import type { VisitValues } from "./visit-values.ts";

export interface WriterParts {
  raw: RawRecords;
  values: VisitValues;
  readings: Readings;
  sorter: VisitSorter;
  diagnoses: DiagnosisWriter;
  patients: number;
  isRanked: boolean;
  isMixed: boolean;
  minVisits: number;
  keepsRecords?: boolean;
}

type Arrays = Omit<Cohort, "vocabulary" | "summary" | "order" | "ranked" | "stratum"> & { strata?: Int32Array };

/** Writes the cohort's arrays, a patient at a time, without visits after death or patients with too few visits. */
export class CohortWriter {
  /** The number that each kept patient had among all. */
  readonly keptPatients: Int32Array;
  /** By visit, where asked for: one of its records. */
  readonly keptRecords?: Int32Array;
  patients = 0;
  visits = 0;
  rows = 0;
  #afterDeath = 0;
  #beforeBirth = 0;
  /** The days by which a visit may seem to come before a birth that is known only by its month or year. */
  readonly #birthSlack: number;
  #fewVisits = 0;
  readonly #parts: WriterParts;
  readonly #out: Arrays;
  readonly #endedInDeath?: Uint8Array;
  /** What a visit takes from whichever of its records has the highest value. */
  readonly #highest: { column: CodedColumn; meanings: Float64Array; out: Int32Array | Uint8Array; unknown: number }[];

  /** The arrays are made for the most that there could be: memory that is never written to is never taken. */
  constructor(parts: WriterParts) {
    const { raw, values, patients, diagnoses, isMixed } = parts;
    const visits = raw.starts.length - 1;
    this.#parts = parts;
    const isMidYear = (day: number): boolean => Number.isNaN(day) || /-(?:06-30|07-0[12]|1[56])$/.test(isoDate(day));
    this.#birthSlack = values.birth_date?.every(isMidYear) ? DAYS_A_YEAR / 2 + 2 : 0;
    this.keptPatients = new Int32Array(patients);
    this.keptRecords = parts.keepsRecords ? new Int32Array(visits) : undefined;
    this.#out = {
      patientStarts: new Int32Array(patients + 1),
      visitStarts: new Int32Array(visits + 1),
      items: diagnoses.items,
      sexes: values.sexes && new Uint8Array(patients),
      deathDays: (values.death_date ?? values.deaths) && new Int32Array(patients),
      days: values.date && new Int32Array(visits),
      ages: values.ages || (values.birth_date && values.date) ? new Float32Array(visits) : undefined,
      dischargeDays: values.date && values.discharge_date && new Int32Array(visits),
      observedFrom: values.date && values.observation_start && new Int32Array(visits),
      observedUntil: values.date && values.observation_end && new Int32Array(visits),
      settings: values.settings && new Uint8Array(visits),
      versions: isMixed ? new Uint8Array(visits) : undefined,
      strata: values.stratum && new Int32Array(visits),
    };
    this.#endedInDeath = values.deaths && new Uint8Array(visits);
    const highest = [
      [raw.visit.discharge_date, values.discharge_date, this.#out.dischargeDays, NO_DAY],
      [raw.visit.observation_start, values.observation_start, this.#out.observedFrom, NO_DAY],
      [raw.visit.observation_end, values.observation_end, this.#out.observedUntil, NO_DAY],
      [raw.visit.setting, values.settings, this.#out.settings, 0],
      [raw.visit.outcome, values.deaths, this.#endedInDeath, 0],
    ] as const;
    this.#highest = highest.flatMap(([column, meanings, out, unknown]) =>
      column && meanings && out ? { column, meanings: Float64Array.from(meanings), out, unknown } : [],
    );
  }

  /** Writes the patient whose records run from `first` up to `end`, if enough of them is kept. */
  addPatient(patient: number, first: number, end: number): void {
    const { raw, values, sorter, diagnoses, minVisits } = this.#parts;
    const { patientStarts, visitStarts, sexes, deathDays, days } = this.#out;
    const { death_date: death, birth_date: birth, sex } = raw.visit;
    const deathDay = death && values.death_date ? highestOf(values.death_date, death, first, end) : Number.NaN;
    const birthDay = birth && values.birth_date ? highestOf(values.birth_date, birth, first, end) : Number.NaN;
    if (holdsManyPeople(raw, values, first, end)) {
      addExcluded(raw.excluded, REASONS.sharedId, raw.starts[end] - raw.starts[first]);
      return;
    }
    const visitsBefore = this.visits;
    let rows = 0;
    for (let place = 0, count = sorter.sort(first, end); place < count; place++) {
      const visit = sorter.order[place];
      if (days && Math.floor(sorter.times[visit]) > deathDay) this.#afterDeath += this.#diagnosesOf(visit);
      else if (days && sorter.times[visit] < birthDay - this.#birthSlack) this.#beforeBirth += this.#diagnosesOf(visit);
      else rows += this.#addVisit(visit, birthDay);
    }
    if (this.visits - visitsBefore < minVisits) {
      this.#fewVisits += rows;
      this.visits = visitsBefore;
      diagnoses.size = visitStarts[visitsBefore];
      return;
    }
    if (sexes && sex && values.sexes) sexes[this.patients] = agreedSex(values.sexes, sex, first, end);
    if (deathDays) deathDays[this.patients] = Number.isNaN(deathDay) ? this.#deathInLastVisit() : deathDay;
    this.keptPatients[this.patients++] = patient;
    patientStarts[this.patients] = this.visits;
    this.rows += rows;
  }

  /** The day of death by the last visit's outcome, or NO_DAY. Without dates, day 0 stands for any day. */
  #deathInLastVisit(): number {
    const { days, dischargeDays } = this.#out;
    const last = this.visits - 1;
    if (!this.#endedInDeath?.[last]) return NO_DAY;
    const discharge = dischargeDays?.[last] ?? NO_DAY;
    return Math.max(days?.[last] ?? 0, discharge === NO_DAY ? -NO_DAY : discharge);
  }

  #noteHighest(visit: number): void {
    const { firstSpans, nextSpans, spanStarts } = this.#parts.sorter;
    for (const { column, meanings, out, unknown } of this.#highest) {
      let highest = Number.NaN;
      for (let span = firstSpans[visit]; span !== NO_SPAN; span = nextSpans[span]) {
        const value = highestOf(meanings, column, spanStarts[span], spanStarts[span + 1]);
        if (value > highest || Number.isNaN(highest)) highest = value;
      }
      out[this.visits] = Number.isNaN(highest) ? unknown : highest;
    }
  }

  #diagnosesOf(visit: number): number {
    let diagnoses = 0;
    const { firstSpans, nextSpans, spanStarts } = this.#parts.sorter;
    const { starts } = this.#parts.raw;
    for (let span = firstSpans[visit]; span !== NO_SPAN; span = nextSpans[span]) {
      diagnoses += starts[spanStarts[span + 1]] - starts[spanStarts[span]];
    }
    return diagnoses;
  }

  /** The one version that a visit's codes show, or 0. */
  #versionShown(visit: number): number {
    const { sorter, raw, readings } = this.#parts;
    let shown = 0;
    for (let span = sorter.firstSpans[visit]; span !== NO_SPAN; span = sorter.nextSpans[span]) {
      for (let row = raw.starts[sorter.spanStarts[span]]; row < raw.starts[sorter.spanStarts[span + 1]]; row++) {
        const version = readings.versions[raw.diagnosis.code.ids[row]];
        if (version !== 0 && shown !== 0 && version !== shown) return 0;
        shown ||= version;
      }
    }
    return shown;
  }

  /** Gives the number of its diagnoses that were kept. A visit with none is not written. */
  #addVisit(visit: number, birthDay: number): number {
    const { raw, sorter, diagnoses, isRanked } = this.#parts;
    const { visitStarts, days, ages, versions, strata } = this.#out;
    const { firstSpans, nextSpans, spanStarts, times } = sorter;
    const version = versions ? this.#versionShown(visit) : 0;
    const at = this.visits;
    if (ages) ages[at] = Number.NaN;
    if (strata) strata[at] = -1;
    let rows = 0;
    diagnoses.startVisit();
    for (let span = versions && !version ? firstSpans[visit] : NO_SPAN; span !== NO_SPAN; span = nextSpans[span]) {
      diagnoses.noteUnconverted(raw.starts[spanStarts[span]], raw.starts[spanStarts[span + 1]]);
    }
    for (let span = firstSpans[visit]; span !== NO_SPAN; span = nextSpans[span]) {
      rows += diagnoses.add(raw.starts[spanStarts[span]], raw.starts[spanStarts[span + 1]], version);
      if (ages) this.#noteAge(ages, spanStarts[span], spanStarts[span + 1]);
      if (strata) this.#noteStratum(strata, spanStarts[span], spanStarts[span + 1]);
    }
    if (rows === 0) return 0;
    diagnoses.endVisit(isRanked);
    this.#noteHighest(visit);
    if (this.keptRecords) this.keptRecords[at] = spanStarts[firstSpans[visit]];
    if (days) days[at] = Math.floor(times[visit]);
    if (days && ages && Number.isNaN(ages[at])) ages[at] = ageOn(days[at], birthDay);
    if (versions) versions[at] = version || 10;
    visitStarts[++this.visits] = diagnoses.size;
    return rows;
  }

  /** The visit's age is the lowest that its records give. */
  #noteAge(ages: Float32Array, first: number, end: number): void {
    const { age, age_unit: unit } = this.#parts.raw.visit;
    const meanings = this.#parts.values.ages;
    for (let record = first; age && meanings && record < end; record++) {
      const years = meanings[unit ? unit.ids[record] : 0][age.ids[record]];
      if (years < ages[this.visits] || Number.isNaN(ages[this.visits])) ages[this.visits] = years;
    }
  }

  #noteStratum(strata: Int32Array, first: number, end: number): void {
    const column = this.#parts.raw.visit.stratum;
    const indexes = this.#parts.values.stratum?.indexes;
    for (let record = first; column && indexes && record < end; record++) {
      strata[this.visits] = Math.max(strata[this.visits], indexes[column.ids[record]]);
    }
  }

  /** Cuts the arrays to what was written, and adds what was left out to the records' exclusions. */
  finish(): Arrays {
    const { diagnoses, raw } = this.#parts;
    for (const [place, reason] of LEFT_OUT.entries()) addExcluded(raw.excluded, reason, diagnoses.leftOut[place]);
    addExcluded(raw.excluded, REASONS.afterDeath, this.#afterDeath);
    addExcluded(raw.excluded, REASONS.beforeBirth, this.#beforeBirth);
    addExcluded(raw.excluded, REASONS.fewVisits, this.#fewVisits);
    const { patients, visits } = this;
    const out = this.#out;
    return {
      patientStarts: out.patientStarts.subarray(0, patients + 1),
      visitStarts: out.visitStarts.subarray(0, visits + 1),
      items: diagnoses.items.subarray(0, diagnoses.size),
      sexes: out.sexes?.subarray(0, patients),
      deathDays: out.deathDays?.subarray(0, patients),
      days: out.days?.subarray(0, visits),
      ages: out.ages?.subarray(0, visits),
      dischargeDays: out.dischargeDays?.subarray(0, visits),
      observedFrom: out.observedFrom?.subarray(0, visits),
      observedUntil: out.observedUntil?.subarray(0, visits),
      settings: out.settings?.subarray(0, visits),
      versions: out.versions?.subarray(0, visits),
      strata: out.strata?.subarray(0, visits),
      admissionFlags: diagnoses.flags?.subarray(0, diagnoses.size),
      importance: diagnoses.importance?.subarray(0, diagnoses.size),
    };
  }
}
