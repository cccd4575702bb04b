import {
  ADMISSION_UNKNOWN,
  AROSE_IN_STAY,
  type Cohort,
  PRESENT_ON_ADMISSION,
  patientCount,
  visitCount,
} from "../cohort/cohort.ts";
import { episodeEnd, knownBefore, type Timeline, timelinesOf } from "../cohort/timeline.ts";
import { checkpoint, isTurnDue, type Task } from "../support/task.ts";
import { indexesWhere, sharedInts } from "../support/typed-arrays.ts";
import { type Design, FOLLOWED, IGNORED } from "./designs.ts";

/** Each patient's first record of each item, in order of time. Threads can share the arrays. */
export interface FirstRecords {
  itemCount: number;
  /** Patient p's run from `recordStarts[p]` up to `recordStarts[p + 1]`. */
  recordStarts: Int32Array;
  items: Int32Array;
}

/** The timelines of one design in flat arrays. An episode is a visit, or several that cannot be put in order. */
export interface Episodes extends FirstRecords {
  cohort: Cohort;
  design: Design;
  /** By item, numbered afresh among those followed: its number in the cohort. */
  cohortItems: Int32Array;
  /** By patient: their number in the cohort, and where their episodes start. */
  cohortPatients: Int32Array;
  episodeStarts: Int32Array;
  /** By first record. */
  episodeOf: Int32Array;
  /** By episode: its first and last visit in the cohort, and the first records and the diagnoses by its end. */
  firstVisits: Int32Array;
  lastVisits: Int32Array;
  recordEnds: Int32Array;
  diagnoses: Int32Array;
  /** By episode: 1 where the filters chose it and any washout is over, so that a comparison may start from it. */
  isIndex: Uint8Array;
  /** By episode: 1 where the patient was followed up to it from the one before, so that its first records are onsets. */
  isWatched: Uint8Array;
  /** For stays, by episode: the first records and the diagnoses on admission, and the first records once more have arisen. */
  stays?: { admittedEnds: Int32Array; admittedDiagnoses: Int32Array; arisenEnds: Int32Array };
}

class EpisodeWriter {
  private readonly built: Episodes;
  /** By item of the cohort: its number here. */
  private readonly numbers: Int32Array;
  private patients = 0;
  private episodes = 0;
  private records = 0;
  private diagnoses = 0;

  constructor(cohort: Cohort, design: Design) {
    const cohortItems = indexesWhere(design.roles.length, (item) => design.roles[item] === FOLLOWED);
    const byEpisode = (): Int32Array => new Int32Array(visitCount(cohort));
    this.numbers = new Int32Array(design.roles.length);
    for (let item = 0; item < cohortItems.length; item++) this.numbers[cohortItems[item]] = item;
    this.built = {
      cohort,
      design,
      cohortItems,
      itemCount: cohortItems.length,
      cohortPatients: new Int32Array(patientCount(cohort)),
      recordStarts: sharedInts(patientCount(cohort) + 1),
      episodeStarts: new Int32Array(patientCount(cohort) + 1),
      items: sharedInts(design.mostRecords),
      episodeOf: new Int32Array(design.mostRecords),
      firstVisits: byEpisode(),
      lastVisits: byEpisode(),
      recordEnds: byEpisode(),
      diagnoses: byEpisode(),
      isIndex: new Uint8Array(visitCount(cohort)),
      isWatched: new Uint8Array(visitCount(cohort)),
      stays:
        design.measure === "stay"
          ? { admittedEnds: byEpisode(), admittedDiagnoses: byEpisode(), arisenEnds: byEpisode() }
          : undefined,
    };
  }

  addPatient(timeline: Timeline): void {
    const { built } = this;
    const { cohort, design, stays } = built;
    const { visits, onsets, knownAfter, isStudied, continues } = timeline;
    this.diagnoses = 0;
    for (let step = 0, next = 0; step < visits.length; step = next, this.episodes++) {
      next = stays ? step + 1 : episodeEnd(cohort, timeline, step);
      if (stays) this.recordStay(timeline, step, stays);
      else for (let i = knownBefore(timeline, step); i < knownAfter[next - 1]; i++) this.record(onsets[i]);
      const { days } = cohort;
      const isPastWashout =
        !days || design.washoutDays === 0 || days[visits[step]] - days[visits[0]] > design.washoutDays;
      built.firstVisits[this.episodes] = visits[step];
      built.lastVisits[this.episodes] = visits[next - 1];
      built.recordEnds[this.episodes] = this.records;
      built.diagnoses[this.episodes] = this.diagnoses;
      built.isIndex[this.episodes] = Number(isStudied[next - 1] && isPastWashout);
      built.isWatched[this.episodes] = Number(step > 0 && continues[step - 1] && isPastWashout);
    }
    built.cohortPatients[this.patients++] = timeline.patient;
    built.recordStarts[this.patients] = this.records;
    built.episodeStarts[this.patients] = this.episodes;
  }

  finish(): Episodes {
    const { built, patients } = this;
    return {
      ...built,
      cohortPatients: built.cohortPatients.subarray(0, patients),
      recordStarts: built.recordStarts.subarray(0, patients + 1),
      episodeStarts: built.episodeStarts.subarray(0, patients + 1),
      items: built.items.subarray(0, this.records),
      firstVisits: built.firstVisits.subarray(0, this.episodes),
    };
  }

  /** A diagnosis with no flag could be either, so it is neither exposure nor onset until the stay is over. */
  private recordStay(timeline: Timeline, step: number, stays: NonNullable<Episodes["stays"]>): void {
    const { visitStarts, items, admissionFlags } = this.built.cohort;
    const start = visitStarts[timeline.visits[step]];
    const [first, end] = [knownBefore(timeline, step), timeline.knownAfter[step]];
    const recordFlagged = (flag: number): void => {
      // Onsets are in the order of the visit's diagnoses.
      for (let onset = first, at = start; onset < end; onset++) {
        while (items[at] !== timeline.onsets[onset]) at++;
        if (admissionFlags?.[at] === flag) this.record(items[at]);
      }
    };
    recordFlagged(PRESENT_ON_ADMISSION);
    stays.admittedEnds[this.episodes] = this.records;
    stays.admittedDiagnoses[this.episodes] = this.diagnoses;
    recordFlagged(AROSE_IN_STAY);
    stays.arisenEnds[this.episodes] = this.records;
    recordFlagged(ADMISSION_UNKNOWN);
  }

  private record(item: number): void {
    this.diagnoses++;
    if (this.built.design.roles[item] !== FOLLOWED) return;
    this.built.episodeOf[this.records] = this.episodes;
    this.built.items[this.records++] = this.numbers[item];
  }
}

/** Of these patients, or of all. */
export async function episodesOf(cohort: Cohort, design: Design, task: Task, patients?: Int32Array): Promise<Episodes> {
  const writer = new EpisodeWriter(cohort, design);
  for (const timeline of timelinesOf(cohort, (item) => design.roles[item] !== IGNORED, patients)) {
    if (isTurnDue()) await checkpoint(task, "Following patients", timeline.patient / patientCount(cohort));
    if (timeline.version === design.version) writer.addPatient(timeline);
  }
  return writer.finish();
}
