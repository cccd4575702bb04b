import { type Cohort, type FollowUp, NO_DAY, patientCount, visitCount } from "../cohort/cohort.ts";
import { episodeEnd, keepsVersion, knownBefore, type Timeline } from "../cohort/timeline.ts";
import { seededRandom, shuffledIndexes } from "../support/random.ts";
import { GAP_CUTS } from "./timing.ts";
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
  /** For a period: the day from which it runs, and how many of its days the patient could be followed for, if alive. */
  day?: number;
  followedDays?: number;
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
      if (i >= index) cases.push({ step, listed: i + 1 - visitStarts[visit], earlier, known, reached });
    }
  }
  return cases;
}

function caseAt({ visitStarts }: Cohort, timeline: Timeline, step: number, last: number): Case {
  const visit = timeline.visits[step];
  const listed = visitStarts[visit + 1] - visitStarts[visit];
  return {
    step,
    listed,
    earlier: knownBefore(timeline, step),
    known: timeline.knownAfter[step],
    reached: timeline.knownAfter[last],
  };
}

function nextVisitCases(cohort: Cohort, timeline: Timeline): Case[] {
  return timeline.continues.flatMap((continues, step) => (continues ? caseAt(cohort, timeline, step, step + 1) : []));
}

/**
 * A case on the day of each visit, and on one day, drawn at random, in each band of the time since then. A day counts if
 * the patient was alive, followed and not yet back on it, so nothing that came later decides whether there is a case.
 */
function periodCases(cohort: Cohort, timeline: Timeline, horizonDays: number): Case[] {
  const { from, until, untilIfAlive } = cohort.followUp as FollowUp;
  const days = cohort.days as Int32Array;
  const { visits, continues } = timeline;
  const random = seededRandom(timeline.patient + 1);
  const cases: Case[] = [];
  for (let first = 0, next = 0, last = 0; first < visits.length; first = next) {
    next = episodeEnd(cohort, timeline, first);
    const visit = visits[next - 1];
    const end = Math.min(until[visit], next < visits.length ? days[visits[next]] : NO_DAY);
    const couldEnd = untilIfAlive[visit] === NO_DAY ? until[visit] : untilIfAlive[visit];
    for (let band = 0, day = from[visit]; day < end; band++) {
      for (last = Math.max(last, next - 1); continues[last] && days[visits[last + 1]] <= day + horizonDays;) last++;
      const each = caseAt(cohort, timeline, next - 1, last);
      each.earlier = knownBefore(timeline, first);
      each.day = day;
      each.followedDays = Math.min(horizonDays, couldEnd - day);
      cases.push(each);
      if (band + 1 === GAP_CUTS.length) break;
      day = from[visit] + GAP_CUTS[band] + Math.floor(random() * (GAP_CUTS[band + 1] - GAP_CUTS[band]));
    }
  }
  return cases;
}

/** In order of time. */
export function casesOf(cohort: Cohort, timeline: Timeline, { target, horizonDays }: Question): Case[] {
  if (horizonDays !== undefined) return periodCases(cohort, timeline, horizonDays);
  return target === "same-visit" ? sameVisitCases(cohort, timeline) : nextVisitCases(cohort, timeline);
}
