import { splitVersion } from "../../codes/icd.ts";
import { keepsVersionsApart } from "../../codes/vocabulary.ts";
import {
  ageOn,
  type Cohort,
  endDays,
  NO_DAY,
  patientCount,
  patientsByItem,
  UNKNOWN_SEX,
  visitCount,
} from "../../cohort/cohort.ts";
import { selectVisits } from "../../cohort/select.ts";
import { timelinesOf } from "../../cohort/timeline.ts";
import { seededRandom } from "../../support/random.ts";
import { SMALLEST_GROUP } from "../../support/small-counts.ts";
import { checkpoint, type Task } from "../../support/task.ts";
import { indexesWhere, sharedInts } from "../../support/typed-arrays.ts";
import { counted, withCommas } from "../../support/wording.ts";
import { casesOf, withFairOrder } from "../cases.ts";
import { ageBand, type Features } from "../features.ts";
import type { VisitTable } from "../timing.ts";
import { GAP_CUTS } from "../timing.ts";
import type { PredictorParts, Question } from "../types.ts";
import { OnsetShares } from "./onset-shares.ts";

/** Bounds the tables by pair of diseases, the size of the model and the time of a prediction. */
const MOST_DISEASES = 4096;
/** More than the fit has time to go through even once. */
const MOST_DIAGNOSES = 6_000_000;
const MOST_PAIRS = 600_000_000;
/** For a period, each visit gives about seven examples. */
const MOST_VISITS_FOR_PERIODS = 400_000;

/** The fields of one example in `Examples.fields`. They lie together, since training takes examples at random. */
export const FIELD = {
  /** In `onsets`: the history runs from here up to `known`, and the outcome from there up to `reached`. */
  start: 0,
  known: 1,
  reached: 2,
  /** In `diagnoses`: the known part of the latest visit. */
  latestStart: 3,
  latestEnd: 4,
  visits: 5,
  ageBand: 6,
  sex: 7,
  /** 9, 10 or 0. */
  version: 8,
  /** In `onsets`: where those of the latest visit begin. */
  newest: 9,
  /** In `visits`: the patient's first and latest. For a period, also the day from which it runs and the start of observation. */
  firstVisit: 10,
  latestVisit: 11,
  day: 12,
  since: 13,
} as const;
export const FIELDS = 14;

/** The cases to learn from, in flat arrays and in the predictor's numbering of diseases. A timeline's are adjacent. */
export interface Examples extends Pick<PredictorParts, "question" | "codes" | "ranked" | "versions"> {
  count: number;
  fields: Int32Array;
  /** By example: the share of a period's onsets that would have been seen. Exactly 1 where it was followed to its end. */
  followed: Float32Array;
  onsets: Int16Array;
  visits: VisitTable;
}

export type ItemTest = (item: number) => boolean;

/** The cohort, or as many of its patients, drawn at random, as can be learned from in bounded time and memory. */
function affordablePart(cohort: Cohort, { target }: Question, task: Task): Cohort {
  const { patientStarts, visitStarts, items } = cohort;
  const lastPatient = new Int32Array(cohort.vocabulary.codes.length).fill(-1);
  let pairs = 0;
  for (let patient = 0; patient < patientCount(cohort); patient++) {
    const end = visitStarts[patientStarts[patient + 1]];
    let diseases = 0;
    for (let i = visitStarts[patientStarts[patient]]; i < end; i++) {
      if (lastPatient[items[i]] !== patient) diseases++;
      lastPatient[items[i]] = patient;
    }
    pairs += Math.min(diseases, MOST_DISEASES) ** 2;
  }
  const byVisits = target === "period" ? MOST_VISITS_FOR_PERIODS / visitCount(cohort) : 1;
  const share = Math.min(MOST_DIAGNOSES / items.length, MOST_PAIRS / pairs, byVisits);
  if (share >= 1) return cohort;
  const random = seededRandom(1);
  const drawn = new Uint8Array(patientCount(cohort)).map(() => Number(random() < share));
  const sample = selectVisits(cohort, (_, patient) => drawn[patient] === 1);
  task.onNotice?.(
    `The predictor learns from a random ${withCommas(patientCount(sample))} of the ` +
      `${counted(patientCount(cohort), "patient")}, and the counts in its reasons are theirs.`,
  );
  return sample;
}

/** Those of the allowed items that enough patients had, commonest first. */
function usableItems(cohort: Cohort, isAllowed: ItemTest, task: Task): Int32Array {
  const patients = patientsByItem(cohort);
  const items = indexesWhere(patients.length, (item) => patients[item] >= SMALLEST_GROUP && isAllowed(item));
  if (items.length === 0) {
    task.onNotice?.(`No code was seen in ${SMALLEST_GROUP} patients or more, so the model can predict nothing.`);
  } else if (items.length > MOST_DISEASES) {
    task.onNotice?.(
      (option) =>
        `The predictor keeps to the commonest ${withCommas(MOST_DISEASES)} of the ${withCommas(items.length)} codes ` +
        `seen in ${SMALLEST_GROUP} patients or more. To cover them all, merge codes with ${option("group")}.`,
    );
  }
  return items.sort((a, b) => patients[b] - patients[a] || a - b).subarray(0, MOST_DISEASES);
}

/** The patients to learn from, with their diagnoses in the predictor's numbering. All of a model's questions share them. */
export interface TrainingData {
  cohort: Cohort;
  /** By disease, its item in the cohort; and by item, its disease or -1. */
  items: Int32Array;
  diseaseOf: Int16Array;
  visits: VisitTable;
  /** Room for the examples of one question at a time. Threads share it, and what is never written to takes no memory. */
  fields: Int32Array;
}

export function trainingDataOf(source: Cohort, question: Question, isAllowed: ItemTest, task: Task): TrainingData {
  const cohort = withFairOrder(affordablePart(source, question, task), question);
  const items = usableItems(cohort, isAllowed, task);
  const diseaseOf = new Int16Array(cohort.vocabulary.codes.length).fill(-1);
  for (const [disease, item] of items.entries()) diseaseOf[item] = disease;
  const diagnoses = new Int16Array(cohort.items.length);
  for (let i = 0; i < diagnoses.length; i++) diagnoses[i] = diseaseOf[cohort.items[i]];
  const { visitStarts, settings } = cohort;
  const mostExamples = question.horizonDays === undefined ? cohort.items.length : GAP_CUTS.length * visitCount(cohort);
  return {
    cohort,
    items,
    diseaseOf,
    visits: { visitStarts, diagnoses, days: endDays(cohort), settings },
    fields: sharedInts(mostExamples * FIELDS),
  };
}

/** They last until the same data is asked for those of another question. */
export async function examplesOf(
  { cohort, items, diseaseOf, visits, fields }: TrainingData,
  question: Question,
  task: Task,
): Promise<Examples> {
  const shares = question.horizonDays === undefined ? undefined : new OnsetShares(cohort, question.horizonDays);
  const onsets = new Int16Array(cohort.items.length);
  const followed = new Float32Array(fields.length / FIELDS);
  let count = 0;
  let start = 0;
  let timelines = 0;
  for (const timeline of timelinesOf(cohort, (item) => diseaseOf[item] >= 0)) {
    const cases = casesOf(cohort, timeline, question);
    if (cases.length === 0) continue;
    if (timelines++ % 16384 === 0)
      await checkpoint(task, "Collecting histories", timeline.patient / patientCount(cohort));
    for (const each of cases) {
      const visit = timeline.visits[each.step];
      const at = count * FIELDS;
      fields[at + FIELD.start] = start;
      fields[at + FIELD.newest] = start + each.earlier;
      fields[at + FIELD.known] = start + each.known;
      fields[at + FIELD.reached] = start + each.reached;
      fields[at + FIELD.latestStart] = cohort.visitStarts[visit];
      fields[at + FIELD.latestEnd] = cohort.visitStarts[visit] + each.listed;
      fields[at + FIELD.visits] = each.step + 1;
      fields[at + FIELD.ageBand] = ageBand(ageOn(cohort, visit, each.day));
      fields[at + FIELD.sex] = cohort.sexes?.[timeline.patient] ?? UNKNOWN_SEX;
      fields[at + FIELD.version] = timeline.version ?? 0;
      fields[at + FIELD.firstVisit] = cohort.patientStarts[timeline.patient];
      fields[at + FIELD.latestVisit] = visit;
      fields[at + FIELD.day] = each.day ?? 0;
      fields[at + FIELD.since] = cohort.observedFrom?.[visit] ?? NO_DAY;
      shares?.add(timeline, each);
      followed[count++] = each.followedDays ?? 1;
    }
    for (const item of timeline.onsets) onsets[start++] = diseaseOf[item];
  }
  for (let example = 0, at = 0; shares && example < count; example++, at += FIELDS) {
    followed[example] = shares.seenIn(followed[example], fields[at + FIELD.latestVisit], fields[at + FIELD.day]);
  }
  const codes = Array.from(items, (item) => cohort.vocabulary.codes[item]);
  return {
    question,
    codes,
    ranked: cohort.ranked,
    versions: keepsVersionsApart(cohort.vocabulary.coding)
      ? Uint8Array.from(codes, (code) => splitVersion(code).version ?? 0)
      : undefined,
    count,
    fields: fields.subarray(0, count * FIELDS),
    followed: followed.slice(0, count),
    onsets: onsets.slice(0, start),
    visits,
  };
}

/** What a history may lack that the records had. Hiding it at times teaches the answer without it. */
export const HIDDEN = { dates: 1, settings: 2, observation: 4 } as const;

export function describeExample(
  { fields, onsets, visits, question }: Examples,
  example: number,
  features: Features,
  hidden = 0,
): void {
  const at = example * FIELDS;
  features.setDiseases(onsets, fields[at + FIELD.start], fields[at + FIELD.newest], fields[at + FIELD.known]);
  if (question.target === "period") {
    const { visitStarts, diagnoses } = visits;
    const [latest, day] = [fields[at + FIELD.latestVisit], fields[at + FIELD.day]];
    // A history without dates is taken to end today, so only an example on a visit's day can stand for one.
    const days = hidden & HIDDEN.dates && visits.days?.[latest] === day ? undefined : visits.days;
    const table = { visitStarts, diagnoses, days, settings: hidden & HIDDEN.settings ? undefined : visits.settings };
    const since = hidden & HIDDEN.observation ? NO_DAY : fields[at + FIELD.since];
    features.setMoment(
      { table, first: fields[at + FIELD.firstVisit], end: latest + 1, day, since },
      fields[at + FIELD.visits],
    );
  } else {
    features.setLatestVisit(
      visits.diagnoses,
      fields[at + FIELD.latestStart],
      fields[at + FIELD.latestEnd],
      fields[at + FIELD.visits],
    );
  }
  features.setPatient(fields[at + FIELD.ageBand], fields[at + FIELD.sex]);
}

/**
 * How much of a whole horizon at risk a case is worth when it ended in an onset. One without is worth the share that
 * was `followed`. At a steady hazard these two weights match the likelihood of a shortened follow-up to first order.
 */
export function exposureWithOnset(followed: number): number {
  return (1 + followed) / 2;
}

/** The mean number of examples whose outcome holds an onset, for a period. For any other question, 1. */
export function overlapOf({ question, count, fields }: Examples): number {
  if (question.target !== "period") return 1;
  let [held, onsets] = [1, 1];
  for (let at = 0, counted = 0; at < count * FIELDS; at += FIELDS) {
    const [known, reached] = [fields[at + FIELD.known], fields[at + FIELD.reached]];
    held += reached - known;
    onsets += reached - Math.max(known, counted);
    counted = reached;
  }
  return held / onsets;
}
