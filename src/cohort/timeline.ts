import { ICD_VERSIONS } from "../codes/icd.ts";
import { type IcdVersion, keepsVersionsApart } from "../codes/vocabulary.ts";
import { type Cohort, patientCount } from "./cohort.ts";

/**
 * One patient's visits; where ICD versions are kept apart, those in one version. Every analysis
 * over time reads this. A step is an index in `visits`.
 */
export interface Timeline {
  patient: number;
  version?: IcdVersion;
  visits: number[];
  /** Each item once, in order of first record. */
  onsets: number[];
  /** By step: the number of onsets by the end of that visit. */
  knownAfter: number[];
  /** By step: whether the filters chose the visit. The others are only history. */
  isStudied: boolean[];
  /** By step: whether the patient was watched without a break from this visit to the next, so that its onsets are new. */
  continues: boolean[];
}

export function knownBefore({ knownAfter }: Timeline, step: number): number {
  return step === 0 ? 0 : knownAfter[step - 1];
}

/** Whether the visit before this one, if any, was coded in the same version. If not, what it shows is history. */
export function keepsVersion(
  { patientStarts, versions }: Cohort,
  { patient, visits }: Timeline,
  step: number,
): boolean {
  const visit = visits[step];
  return visit === patientStarts[patient] || versions?.[visit] === versions?.[visit - 1];
}

/** The step after the last of the episode that begins at `step`: visits of one day, or before a discharge, are one. */
export function episodeEnd({ days, followUp }: Cohort, { visits }: Timeline, step: number): number {
  const ends = followUp?.from ?? days;
  let next = step + 1;
  while (days && ends && next < visits.length && days[visits[next]] <= ends[visits[next - 1]]) next++;
  return next;
}

/** The timelines of these patients, or of all. Only the items that pass `counts` are onsets. */
export function* timelinesOf(
  cohort: Cohort,
  counts: (item: number) => boolean = () => true,
  patients?: Int32Array,
): Generator<Timeline> {
  const { patientStarts, visitStarts, items, versions, studied, days, followUp } = cohort;
  const lastSeenIn = new Int32Array(cohort.vocabulary.codes.length).fill(-1);
  let serial = 0;

  function timelineOf(patient: number, version?: IcdVersion): Timeline {
    const timeline: Timeline = {
      patient,
      version,
      visits: [],
      onsets: [],
      knownAfter: [],
      isStudied: [],
      continues: [],
    };
    const { visits, onsets, knownAfter, isStudied, continues } = timeline;
    serial++;
    for (let visit = patientStarts[patient]; visit < patientStarts[patient + 1]; visit++) {
      if (version && versions?.[visit] !== version) continue;
      for (let i = visitStarts[visit]; i < visitStarts[visit + 1]; i++) {
        if (lastSeenIn[items[i]] !== serial && counts(items[i])) onsets.push(items[i]);
        lastSeenIn[items[i]] = serial;
      }
      const step = visits.push(visit) - 1;
      knownAfter.push(onsets.length);
      isStudied.push(studied?.[visit] !== 0);
      continues.push(false);
      if (step > 0 && isStudied[step - 1] && isStudied[step] && keepsVersion(cohort, timeline, step)) {
        continues[step - 1] = !followUp || !days || days[visit] <= followUp.until[visit - 1];
      }
    }
    return timeline;
  }

  for (let i = 0; i < (patients?.length ?? patientCount(cohort)); i++) {
    const patient = patients ? patients[i] : i;
    for (const version of versions && keepsVersionsApart(cohort.vocabulary.coding) ? ICD_VERSIONS : [undefined]) {
      const timeline = timelineOf(patient, version);
      if (timeline.visits.length > 0) yield timeline;
    }
  }
}
