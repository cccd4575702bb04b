import { blankLike, gather, gatherRuns, type NumberArray, startsOfRuns, tally } from "../support/typed-arrays.ts";
import { type Cohort, patientCount, visitCount } from "./cohort.ts";

export type VisitTest = (visit: number, patient: number) => boolean;

const BY_VISIT = [
  "days",
  "dischargeDays",
  "observedFrom",
  "observedUntil",
  "settings",
  "ages",
  "versions",
  "studied",
] as const;

export const REPEATED = "repeated within its visit";

/** Some visits, their patients, and where each patient's start among those visits. */
type Choice = Record<"visits" | "patients" | "patientStarts", Int32Array>;

function chooseVisits(cohort: Cohort, keeps: VisitTest): Choice {
  const visits = new Int32Array(visitCount(cohort));
  const patients = new Int32Array(patientCount(cohort));
  const starts = new Int32Array(patients.length + 1);
  let visitsKept = 0;
  let patientsKept = 0;
  for (let patient = 0, visit = 0; patient < patients.length; patient++) {
    for (; visit < cohort.patientStarts[patient + 1]; visit++) if (keeps(visit, patient)) visits[visitsKept++] = visit;
    if (visitsKept === starts[patientsKept]) continue;
    patients[patientsKept++] = patient;
    starts[patientsKept] = visitsKept;
  }
  return {
    visits: visits.subarray(0, visitsKept),
    patients: patients.subarray(0, patientsKept),
    patientStarts: starts.subarray(0, patientsKept + 1),
  };
}

function lengthsOfVisits({ visitStarts }: Cohort, visits: Int32Array): Int32Array {
  return visits.map((visit) => visitStarts[visit + 1] - visitStarts[visit]);
}

/** Of an array by diagnosis, the `size` values that belong to these visits. */
function ofVisits<T extends NumberArray>(values: T, { visitStarts }: Cohort, visits: Int32Array, size: number): T {
  const kept = blankLike(values, size);
  for (let place = 0, next = 0; place < visits.length; place++) {
    for (let i = visitStarts[visits[place]], end = visitStarts[visits[place] + 1]; i < end; i++)
      kept[next++] = values[i];
  }
  return kept;
}

/**
 * The cohort of the visits that pass the test, without the patients who are left with none. Items keep their numbers.
 * With a `reason`, the diagnoses that go are counted as excluded under it.
 */
export function selectVisits(cohort: Cohort, keeps: VisitTest, reason?: string): Cohort {
  return cohortOf(cohort, chooseVisits(cohort, keeps), reason);
}

/** The cohort of these patients, in this order. */
export function selectPatients(cohort: Cohort, patients: Int32Array): Cohort {
  const { starts, positions } = gatherRuns(cohort.patientStarts, patients);
  return cohortOf(cohort, { visits: positions, patients, patientStarts: starts });
}

function cohortOf(cohort: Cohort, { visits, patients, patientStarts }: Choice, reason?: string): Cohort {
  const visitStarts = startsOfRuns(lengthsOfVisits(cohort, visits));
  const size = visitStarts[visits.length];
  const items = ofVisits(cohort.items, cohort, visits, size);
  const { patientIds, visitIds, sexes, deathDays, followUp, stratum, admissionFlags, importance, summary } = cohort;
  const excluded = { ...summary.excluded };
  if (reason) {
    excluded[reason] = (excluded[reason] ?? 0) + cohort.items.length - size;
    // A cohort no longer knows which visits held the repeats, so they cannot be shared out.
    if (summary.rows > cohort.items.length) excluded[REPEATED] = summary.rows - cohort.items.length;
  }
  return {
    ...cohort,
    summary: {
      rows: items.length,
      patients: patients.length,
      visits: visits.length,
      codes: tally(items, cohort.vocabulary.codes.length).filter(Boolean).length,
      excluded,
    },
    patientStarts,
    visitStarts,
    items,
    ...(visitIds && { visitIds: Array.from(visits, (visit) => visitIds[visit]) }),
    patientIds: patientIds && Array.from(patients, (patient) => patientIds[patient]),
    sexes: sexes && gather(sexes, patients),
    deathDays: deathDays && gather(deathDays, patients),
    ...Object.fromEntries(BY_VISIT.map((key) => [key, cohort[key] && gather(cohort[key], visits)])),
    followUp: followUp && {
      from: gather(followUp.from, visits),
      until: gather(followUp.until, visits),
      untilIfAlive: gather(followUp.untilIfAlive, visits),
      isWatched: gather(followUp.isWatched, visits),
    },
    stratum: stratum && { ...stratum, values: gather(stratum.values, visits) },
    admissionFlags: admissionFlags && ofVisits(admissionFlags, cohort, visits, size),
    importance: importance && ofVisits(importance, cohort, visits, size),
  };
}
