import { type Cohort, patientCount, visitCount } from "../cohort/cohort.ts";
import { followUpEnd, keepsVersion, knownBefore, type Timeline } from "../cohort/timeline.ts";
import { seededRandom, shuffledIndexes } from "../support/random.ts";
import type { Question } from "./types.ts";

/** A moment in a timeline at which the question can be put, and how it came out. */
export interface Case {
  /** The latest visit of the history, as an index in the timeline's `visits`. */
  step: number;
  /** How many of that visit's diagnoses are known. */
  listed: number;
  /** How many of the timeline's `onsets` came before that visit. */
  earlier: number;
  /** The timeline's `onsets` before `known` are the history; those from there up to `reached` are the outcome. */
  known: number;
  reached: number;
  /** The share of the horizon for which the patient was followed; 1 without a horizon. */
  followed: number;
}

/** Unranked diagnoses are usually sorted by code, and "the first few" of those would be no fair sample of a stay. */
function shuffledWithinVisits(cohort: Cohort): Cohort {
  const random = seededRandom(1);
  const items = new Int32Array(cohort.items.length);
  for (let visit = 0; visit < visitCount(cohort); visit++) {
    const start = cohort.visitStarts[visit];
    const order = shuffledIndexes(cohort.visitStarts[visit + 1] - start, random);
    for (let i = 0; i < order.length; i++) items[start + i] = cohort.items[start + order[i]];
  }
  return { ...cohort, items };
}

/** Where in `items` the patient's first index disease is, or -1. */
function indexPlace({ patientStarts, visitStarts, items, isIndex }: Cohort, patient: number): number {
  const end = visitStarts[patientStarts[patient + 1]];
  for (let i = visitStarts[patientStarts[patient]]; isIndex && i < end; i++) if (isIndex[items[i]]) return i;
  return -1;
}

/** The patient was chosen for the index disease, so it is given with the main diagnosis, and never has to be foreseen. */
function withIndexEarly(cohort: Cohort): Cohort {
  const { patientStarts, visitStarts } = cohort;
  const items = cohort.items.slice();
  for (let patient = 0; patient < patientCount(cohort); patient++) {
    const place = indexPlace(cohort, patient);
    let visit = patientStarts[patient];
    while (visitStarts[visit + 1] <= place) visit++;
    const second = visitStarts[visit] + 1;
    if (place > second) items.copyWithin(second + 1, second, place)[second] = cohort.items[place];
  }
  return { ...cohort, items };
}

/** Each visit's diagnoses in the order in which they become known to the question. */
export function withFairOrder(cohort: Cohort, { target }: Question): Cohort {
  if (target !== "same-visit") return cohort;
  const ordered = cohort.ranked ? cohort : shuffledWithinVisits(cohort);
  return cohort.isIndex ? withIndexEarly(ordered) : ordered;
}

function sameVisitCases(cohort: Cohort, timeline: Timeline): Case[] {
  const { visitStarts, items } = cohort;
  const index = indexPlace(cohort, timeline.patient);
  const cases: Case[] = [];
  for (const [step, visit] of timeline.visits.entries()) {
    if (!timeline.isStudied[step] || !keepsVersion(cohort, timeline, step)) continue;
    const [earlier, reached] = [knownBefore(timeline, step), timeline.knownAfter[step]];
    for (let i = visitStarts[visit], known = earlier; i < visitStarts[visit + 1]; i++) {
      if (known < reached && timeline.onsets[known] === items[i]) known++;
      if (i >= index) cases.push({ step, listed: i + 1 - visitStarts[visit], earlier, known, reached, followed: 1 });
    }
  }
  return cases;
}

function laterVisitCases(cohort: Cohort, timeline: Timeline, horizonDays?: number): Case[] {
  const { visitStarts, patientStarts, deathDays, days } = cohort;
  const { patient, visits, knownAfter, continues } = timeline;
  const cases: Case[] = [];
  let last = 0;
  for (const [step, visit] of visits.entries()) {
    if (!timeline.isStudied[step]) continue;
    let followed = 1;
    if (horizonDays === undefined || !days) {
      if (!continues[step]) continue;
      last = step + 1;
    } else {
      const horizonEnd = days[visit] + horizonDays;
      last = Math.max(last, step);
      while (continues[last] && days[visits[last + 1]] <= horizonEnd) last++;
      // A change of version ends follow-up, as does a visit outside the filters. Death within the horizon completes it.
      const isCutShort = !continues[last] && visits[last] + 1 < patientStarts[patient + 1];
      const end = isCutShort ? days[visits[last]] : followUpEnd(cohort, patient);
      if (end === days[visit]) continue;
      if (!continues[last] && end !== deathDays?.[patient]) followed = Math.min(1, (end - days[visit]) / horizonDays);
    }
    const listed = visitStarts[visit + 1] - visitStarts[visit];
    const earlier = knownBefore(timeline, step);
    cases.push({ step, listed, earlier, known: knownAfter[step], reached: knownAfter[last], followed });
  }
  return cases;
}

/** In order of time. */
export function casesOf(cohort: Cohort, timeline: Timeline, { target, horizonDays }: Question): Case[] {
  return target === "same-visit" ? sameVisitCases(cohort, timeline) : laterVisitCases(cohort, timeline, horizonDays);
}
