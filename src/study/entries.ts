import { settingNumber } from "../codes/settings.ts";
import { type Cohort, type FollowUp, NO_DAY, patientCount, visitCount } from "../cohort/cohort.ts";
import { ENDING } from "../statistics/cumulative-incidence.ts";
import type { Design, Flow } from "./study.ts";

export const NEVER = 2 ** 31 - 1;
const INPATIENT = settingNumber("inpatient");

/** The first record of any of some items, or an event that is no diagnosis. */
export type Outcome = Uint8Array | "death" | "readmission";

export type FollowedCohort = Cohort & { days: Int32Array; followUp: FollowUp };

/** The ends of episodes at which a patient could enter a study, in the order of the patients. */
export interface Entries {
  count: number;
  patients: Int32Array;
  visits: Int32Array;
  isExposed: Uint8Array;
  days: Int32Array;
  endings: Uint8Array;
  /** By the end of the episode: distinct diagnoses, episodes, and the diagnoses that it brought. */
  diagnoses: Int32Array;
  episodes: Int32Array;
  newDiagnoses: Int32Array;
}

export const LEFT_OUT = {
  filtered: "Outside the filters at that visit",
  washout: "Observed for less than the washout",
  prevalent: "Had the outcome by then",
  unfollowed: "Not followed after it",
  lag: "Follow-up ended within the lag",
  unmatched: "Had no comparator",
};

/** The patient's first visit with any of the items, or NEVER. */
export function firstVisitWith(
  { patientStarts, visitStarts, items }: Cohort,
  patient: number,
  wanted: Uint8Array,
): number {
  for (let visit = patientStarts[patient]; visit < patientStarts[patient + 1]; visit++) {
    for (let i = visitStarts[visit]; i < visitStarts[visit + 1]; i++) if (wanted[items[i]]) return visit;
  }
  return NEVER;
}

function nextAdmission({ patientStarts, settings }: Cohort, patient: number, after: number): number {
  for (let visit = after + 1; visit < patientStarts[patient + 1]; visit++) {
    if (!settings || settings[visit] === INPATIENT) return visit;
  }
  return NEVER;
}

/** Sets how long an entry was followed, and how that ended. A comparator leaves on becoming exposed. */
function follow(
  { days, followUp }: FollowedCohort,
  entries: Pick<Entries, "days" | "endings">,
  entry: number,
  visit: number,
  [outcomeVisit, exposureVisit, withinDays]: [number, number, number],
): void {
  const from = followUp.from[visit];
  const end = Math.min(
    followUp.until[visit],
    from + withinDays,
    exposureVisit === NEVER ? NO_DAY : days[exposureVisit],
  );
  const hasOutcome = outcomeVisit !== NEVER && days[outcomeVisit] <= end;
  const hasDied = end === followUp.until[visit] && followUp.untilIfAlive[visit] !== NO_DAY;
  entries.days[entry] = (hasOutcome ? days[outcomeVisit] : end) - from;
  entries.endings[entry] = hasOutcome ? ENDING.outcome : hasDied ? ENDING.death : ENDING.censored;
}

function blankEntries(size: number): Entries {
  const [patients, visits, days, diagnoses, episodes, newDiagnoses] = Array.from(
    { length: 6 },
    () => new Int32Array(size),
  );
  return {
    count: 0,
    patients,
    visits,
    days,
    diagnoses,
    episodes,
    newDiagnoses,
    isExposed: new Uint8Array(size),
    endings: new Uint8Array(size),
  };
}

/**
 * Each patient's first record of the exposure, and every episode before it, where the patient was free of the outcome and
 * followed. The same is asked of both sides, and nothing of what came after the lag.
 */
export function findEntries(
  cohort: FollowedCohort,
  exposure: Uint8Array,
  outcome: Outcome,
  { withinDays, washoutDays, lagDays }: Design,
): { entries: Entries; flow: Flow } {
  const { patientStarts, visitStarts, items, days, followUp, observedFrom, versions, studied } = cohort;
  const entries = blankEntries(visitCount(cohort));
  const lastPatient = new Int32Array(cohort.vocabulary.codes.length).fill(-1);
  const leftOut = new Map(Object.values(LEFT_OUT).map((reason) => [reason, 0]));
  let exposed = 0;
  for (let patient = 0; patient < patientCount(cohort); patient++) {
    const [first, end] = [patientStarts[patient], patientStarts[patient + 1]];
    const exposureVisit = firstVisitWith(cohort, patient, exposure);
    const outcomeVisit = typeof outcome === "string" ? NEVER : firstVisitWith(cohort, patient, outcome);
    for (
      let visit = first, diagnoses = 0, before = 0, episodes = 0, start = first, seenSince = days[first];
      visit < end;
      visit++
    ) {
      for (let i = visitStarts[visit]; i < visitStarts[visit + 1]; i++) {
        if (lastPatient[items[i]] !== patient) diagnoses++;
        lastPatient[items[i]] = patient;
      }
      if (visit > first && versions?.[visit] !== versions?.[visit - 1]) seenSince = days[visit];
      if (visit + 1 < end && days[visit + 1] <= followUp.from[visit]) continue;
      const [entry, isExposed] = [entries.count, exposureVisit <= visit];
      const next = outcome === "readmission" ? nextAdmission(cohort, patient, visit) : outcomeVisit;
      const observed = days[start] - (observedFrom && observedFrom[visit] !== NO_DAY ? observedFrom[visit] : seenSince);
      let reason: string | undefined;
      if (studied?.[visit] === 0) reason = LEFT_OUT.filtered;
      else if (washoutDays > 0 && observed < washoutDays) reason = LEFT_OUT.washout;
      else if (outcomeVisit <= visit) reason = LEFT_OUT.prevalent;
      else {
        follow(cohort, entries, entry, visit, [next, isExposed ? NEVER : exposureVisit, withinDays]);
        if (entries.days[entry] <= lagDays) reason = entries.days[entry] > 0 ? LEFT_OUT.lag : LEFT_OUT.unfollowed;
      }
      episodes++;
      if (!reason) {
        if (outcome === "death" && entries.endings[entry] === ENDING.death) entries.endings[entry] = ENDING.outcome;
        entries.patients[entry] = patient;
        entries.visits[entry] = visit;
        entries.isExposed[entry] = Number(isExposed);
        entries.diagnoses[entry] = diagnoses;
        entries.newDiagnoses[entry] = diagnoses - before;
        entries.episodes[entry] = episodes;
        entries.count++;
      }
      if (isExposed) {
        exposed++;
        if (reason) leftOut.set(reason, (leftOut.get(reason) ?? 0) + 1);
        break;
      }
      before = diagnoses;
      start = visit + 1;
    }
  }
  const flow = {
    patients: patientCount(cohort),
    exposed,
    leftOut: Array.from(leftOut, ([reason, patients]) => ({ reason, patients })),
  };
  return { entries, flow };
}

/** Follows the same entries to another outcome. Those who had it by then get no day at all. */
export function followTo(
  cohort: FollowedCohort,
  rows: Pick<Entries, "visits" | "isExposed">,
  firstVisits: { outcome: Int32Array; exposure: Int32Array },
  withinDays: number,
): Pick<Entries, "days" | "endings"> {
  const followed = { days: new Int32Array(rows.visits.length), endings: new Uint8Array(rows.visits.length) };
  const limits: [number, number, number] = [0, 0, withinDays];
  for (let row = 0; row < rows.visits.length; row++) {
    if (firstVisits.outcome[row] <= rows.visits[row]) continue;
    limits[0] = firstVisits.outcome[row];
    limits[1] = rows.isExposed[row] ? NEVER : firstVisits.exposure[row];
    follow(cohort, followed, row, rows.visits[row], limits);
  }
  return followed;
}
