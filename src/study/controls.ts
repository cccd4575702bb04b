import { KindFinder } from "../codes/kinds.ts";
import { namesOf } from "../codes/titles.ts";
import { chapterOf } from "../codes/traits.ts";
import { patientsByItem } from "../cohort/cohort.ts";
import { chiSquareP, ratioEstimate, Z_95 } from "../statistics/normal.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { builtInKnowledge } from "../weights/knowledge.ts";
import { knownComplications } from "../weights/shares.ts";
import { type FollowedCohort, firstVisitWith, followTo, NEVER } from "./entries.ts";
import type { Rows } from "./matching.ts";
import { asRatio, compare } from "./ratios.ts";
import type { Control, Controls, Design, Ratio } from "./study.ts";

export const MOST_CONTROLS = 30;
const LEAST_CONTROLS = 5;
/** Any disease brings symptoms, and care for the one who has it. */
const UNSUITED_CHAPTERS = ["Symptoms and findings", "Pregnancy and childbirth", "Perinatal", "Congenital"];

/** The commonest diseases that are in other chapters than the exposure, and are not known to follow it or its complications. */
export function chooseControls(cohort: FollowedCohort, exposure: Uint8Array, studied: Uint8Array[]): number[] {
  const { vocabulary } = cohort;
  const { codes, coding } = vocabulary;
  const exposures = [...indexesWhere(codes.length, (item) => exposure[item] === 1)];
  const chapters = new Set([
    ...UNSUITED_CHAPTERS,
    ...exposures.flatMap((item) => chapterOf(codes[item], coding) ?? []),
  ]);
  const affected = knownComplications(vocabulary, builtInKnowledge(), exposure);
  const kinds = new KindFinder(vocabulary);
  const patients = patientsByItem(cohort);
  return [...codes.keys()]
    .sort((a, b) => patients[b] - patients[a])
    .values()
    .filter((item) => !affected[item] && ![exposure, ...studied].some((each) => each[item]))
    .filter((item) => !chapters.has(chapterOf(codes[item], coding) ?? "") && !kinds.isContext(item))
    .filter((item) => exposures.every((each) => kinds.isContext(each) || kinds.areClinical([each, item])))
    .take(MOST_CONTROLS)
    .toArray();
}

const logVarianceOf = ({ low, high }: Ratio): number => (Math.log(high / low) / (2 * Z_95)) ** 2;

/** The mean and variance of the controls' true log ratios, by DerSimonian and Laird's method. */
function spreadOf(ratios: Ratio[]): { mean: number; variance: number } {
  const sum = (term: (log: number, variance: number) => number): number =>
    ratios.reduce((total, ratio) => total + term(Math.log(ratio.estimate), logVarianceOf(ratio)), 0);
  const meanWith = (between: number): number =>
    sum((log, own) => log / (own + between)) / sum((_, own) => 1 / (own + between));
  const [fixed, precision] = [meanWith(0), sum((_, own) => 1 / own)];
  const excess = sum((log, own) => (log - fixed) ** 2 / own) - (ratios.length - 1);
  const between = Math.max(0, excess / (precision - sum((_, own) => 1 / own ** 2) / precision));
  return { mean: meanWith(between), variance: between + 1 / sum((_, own) => 1 / (own + between)) };
}

/** Where a ratio stands among the controls'. */
export function standingAmong(outcomes: Control[], ratio: Ratio): Controls {
  if (outcomes.length < LEAST_CONTROLS) return { outcomes };
  const { mean, variance } = spreadOf(outcomes.map(({ hazardRatio }) => hazardRatio));
  const distance = (Math.log(ratio.estimate) - mean) ** 2 / (variance + logVarianceOf(ratio));
  return {
    outcomes,
    bias: asRatio(ratioEstimate(Math.exp(mean), variance)),
    calibratedP: Number.isNaN(distance) ? undefined : chiSquareP(distance),
  };
}

/** By control, then row: the patient's first visit with it. */
function firstVisitsOf(
  { patientStarts, visitStarts, items, vocabulary }: FollowedCohort,
  rows: Rows,
  controls: number[],
): Int32Array[] {
  const tables = controls.map(() => new Int32Array(rows.visits.length).fill(NEVER));
  const places = new Int32Array(vocabulary.codes.length).fill(-1);
  for (const [place, item] of controls.entries()) places[item] = place;
  for (let row = 0; row < rows.visits.length; row++) {
    const patient = rows.patients[row];
    for (let visit = patientStarts[patient + 1] - 1; visit >= patientStarts[patient]; visit--) {
      for (let i = visitStarts[visit]; i < visitStarts[visit + 1]; i++)
        if (places[items[i]] >= 0) tables[places[items[i]]][row] = visit;
    }
  }
  return tables;
}

/** The same matched rows, followed to each control. One with few events on a side says too little, and is left out. */
export function compareControls(
  cohort: FollowedCohort,
  rows: Rows,
  controls: number[],
  exposure: Uint8Array,
  design: Design,
): Control[] {
  const codes = controls.map((item) => cohort.vocabulary.codes[item]);
  const names = namesOf({ ...cohort.vocabulary, codes });
  const exposureVisits = rows.patients.map((patient) => firstVisitWith(cohort, patient, exposure));
  return firstVisitsOf(cohort, rows, controls).flatMap((outcome, place) => {
    const followed = followTo(cohort, rows, { outcome, exposure: exposureVisits }, design.withinDays);
    const chosen = indexesWhere(outcome.length, (row) => followed.days[row] > design.lagDays);
    const { events, hazardRatio } = compare({ ...rows, ...followed }, [], chosen);
    const isTelling =
      Math.min(events.exposed.patients, events.comparators.patients) >= SMALLEST_GROUP && hazardRatio.low > 0;
    return isTelling ? { code: codes[place], name: names[place], events, hazardRatio } : [];
  });
}
