import type { Coding } from "../../src/codes/vocabulary.ts";
import { type Cohort, FEMALE, MALE, NO_DAY, UNKNOWN_SEX } from "../../src/cohort/cohort.ts";

export interface TestPatient {
  sex?: "female" | "male";
  deathDay?: number;
  observedUntil?: number;
  visits: { codes: string[]; day?: number; age?: number }[];
}

function startsOf(lengths: number[]) {
  const starts = new Int32Array(lengths.length + 1);
  for (let i = 0; i < lengths.length; i++) starts[i + 1] = starts[i] + lengths[i];
  return starts;
}

/** A cohort of patients whose codes are already as printed, made without a reader. */
export function cohortOf(patients: TestPatient[], system: Coding["system"] = "none"): Cohort {
  const visits = patients.flatMap((patient) => patient.visits);
  const diagnoses = visits.map((visit) => [...new Set(visit.codes)]);
  const codes = [...new Set(diagnoses.flat())].sort();
  const itemOf = new Map(codes.map((code, item) => [code, item]));
  const items = Int32Array.from(diagnoses.flat(), (code) => itemOf.get(code));
  const dated = visits.some((visit) => visit.day !== undefined);
  return {
    vocabulary: { coding: { system, group: system === "none" ? "code" : "category" }, codes },
    summary: {
      rows: items.length,
      patients: patients.length,
      visits: visits.length,
      codes: codes.length,
      excluded: {},
    },
    patientStarts: startsOf(patients.map((patient) => patient.visits.length)),
    visitStarts: startsOf(diagnoses.map((each) => each.length)),
    items,
    order: dated ? "date" : visits.length > patients.length ? "visit_order" : "none",
    ranked: true,
    days: dated ? Int32Array.from(visits, (visit) => visit.day) : undefined,
    ages: visits.some((visit) => visit.age !== undefined)
      ? Float32Array.from(visits, (visit) => visit.age ?? Number.NaN)
      : undefined,
    sexes: patients.some((patient) => patient.sex)
      ? Uint8Array.from(patients, ({ sex }) => (sex === "female" ? FEMALE : sex === "male" ? MALE : UNKNOWN_SEX))
      : undefined,
    observedUntil: patients.some((patient) => patient.observedUntil !== undefined)
      ? Int32Array.from(patients.flatMap((patient) => patient.visits.map(() => patient.observedUntil ?? NO_DAY)))
      : undefined,
    deathDays: patients.some((patient) => patient.deathDay !== undefined)
      ? Int32Array.from(patients, (patient) => patient.deathDay ?? NO_DAY)
      : undefined,
  };
}

/** One patient, with one visit, for each basket. */
export const cohortOfBaskets = (baskets: string[][], system?: Coding["system"]) =>
  cohortOf(
    baskets.map((codes) => ({ visits: [{ codes }] })),
    system,
  );
