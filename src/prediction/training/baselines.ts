import { FEMALE, MALE, UNKNOWN_SEX } from "../../cohort/cohort.ts";
import { logOddsOf, probabilityOf } from "../../statistics/logistic.ts";
import { countToFit, roundCount, SMALLEST_GROUP } from "../../support/small-counts.ts";
import { ANY_AGE, GROUPS, groupOf } from "../features.ts";
import { type Examples, exposureWithOnset, FIELD, FIELDS, overlapOf } from "./examples.ts";

/** What is expected of a group counts for as much as this many onsets seen in it. */
const PRIOR_ONSETS = 5;
/** The most that is expected of a disease with under 11 onsets in all. */
const RARE_SHARE = 0.01;
const EVERYONE = groupOf(ANY_AGE, UNKNOWN_SEX);
const VERSIONS = 11;

/** By group, then disease: the onsets, the patients whose they are, and the cases in which there could have been one. */
interface Tally {
  onsets: Float64Array;
  patients: Float64Array;
  atRisk: Float64Array;
}

function tallyByGroup({ count, fields, followed, onsets, codes, versions, question }: Examples): Tally {
  const diseases = codes.length;
  const table = (): Float64Array => new Float64Array(GROUPS * diseases);
  const tally = { onsets: table(), patients: table(), atRisk: table() };
  const cases = new Float64Array(GROUPS * VERSIONS);
  for (let example = 0, at = 0, counted = 0; example < count; example++, at += FIELDS) {
    // Each stay counts once, when the least of it is known.
    const isSameStay = at > 0 && fields[at + FIELD.latestStart] === fields[at - FIELDS + FIELD.latestStart];
    if (question.target === "same-visit" && isSameStay) continue;
    const group = groupOf(fields[at + FIELD.ageBand], fields[at + FIELD.sex]);
    const row = group * diseases;
    const exposure = followed[example];
    cases[group * VERSIONS] += exposure;
    if (versions) cases[group * VERSIONS + fields[at + FIELD.version]] += exposure;
    for (let i = fields[at + FIELD.start]; i < fields[at + FIELD.known]; i++) tally.atRisk[row + onsets[i]] -= exposure;
    for (let i = fields[at + FIELD.known]; i < fields[at + FIELD.reached]; i++) {
      tally.onsets[row + onsets[i]]++;
      if (i >= counted) tally.patients[row + onsets[i]]++;
      counted = Math.max(counted, i + 1);
      tally.atRisk[row + onsets[i]] += exposureWithOnset(exposure) - exposure;
    }
  }
  for (let cell = 0; cell < tally.atRisk.length; cell++) {
    const all = cases[Math.floor(cell / diseases) * VERSIONS + (versions?.[cell % diseases] ?? 0)];
    tally.atRisk[cell] = Math.max(tally.atRisk[cell] + all, tally.onsets[cell]);
  }
  return tally;
}

/** Makes the groups of any age and of any sex hold everyone, not only those whose age or sex is missing. */
function addMargins(table: Float64Array, diseases: number): void {
  const add = (to: number, from: number): void => {
    for (let disease = 0; disease < diseases; disease++)
      table[to * diseases + disease] += table[from * diseases + disease];
  };
  for (let band = 0; band <= ANY_AGE; band++) {
    for (const sex of [FEMALE, MALE]) add(groupOf(band, UNKNOWN_SEX), groupOf(band, sex));
  }
  for (let band = 0; band < ANY_AGE; band++) {
    for (const sex of [UNKNOWN_SEX, FEMALE, MALE]) add(groupOf(ANY_AGE, sex), groupOf(band, sex));
  }
}

export function sparseGroupsOf({ count, fields }: Examples): number[] {
  const patients = new Float64Array(GROUPS);
  const lastTimeline = new Int32Array(GROUPS).fill(-1);
  for (let at = 0; at < count * FIELDS; at += FIELDS) {
    const group = groupOf(fields[at + FIELD.ageBand], fields[at + FIELD.sex]);
    if (lastTimeline[group] !== fields[at + FIELD.start]) patients[group]++;
    lastTimeline[group] = fields[at + FIELD.start];
  }
  addMargins(patients, 1);
  return [...patients.keys()].filter((group) => patients[group] < SMALLEST_GROUP);
}

/**
 * By group, then disease: the log-odds of an onset in a patient who does not have it yet. A small group is drawn
 * toward what its age and its sex suggest apart. They are fitted to rounded counts, since they could be solved for them.
 */
export function baselinesOf(examples: Examples): Float64Array {
  const diseases = examples.codes.length;
  const tally = tallyByGroup(examples);
  for (const table of Object.values(tally)) addMargins(table, diseases);
  // For a period, an onset is counted in several examples, and one admission brings several onsets.
  const overlap = overlapOf(examples);
  const prior = PRIOR_ONSETS * overlap;
  function countsAt(cell: number, expectedShare: number): { onsets: number; atRisk: number } {
    const atRisk = roundCount(tally.atRisk[cell] / overlap);
    const onsets = countToFit(tally.onsets[cell] / overlap, expectedShare * atRisk, tally.patients[cell]);
    return { onsets: Math.min(onsets, atRisk), atRisk };
  }
  const baselines = new Float64Array(GROUPS * diseases);
  for (let disease = 0; disease < diseases; disease++) {
    const estimate = (group: number, expected: number): number => {
      const cell = group * diseases + disease;
      const odds = Math.exp(expected);
      const { onsets, atRisk } = countsAt(cell, probabilityOf(expected));
      baselines[cell] = Math.log(
        (onsets + prior * Math.max(1, odds)) / (atRisk - onsets + prior * Math.max(1, 1 / odds)),
      );
      return baselines[cell];
    };
    const cell = EVERYONE * diseases + disease;
    // A disease for which hardly anyone was at risk is taken to be rare, not a toss-up.
    const all = countsAt(cell, RARE_SHARE);
    const overall = logOddsOf((all.onsets + 0.5) / (all.atRisk + SMALLEST_GROUP));
    baselines[cell] = overall;
    const bySex = [FEMALE, MALE].map((sex) => ({ sex, logOdds: estimate(groupOf(ANY_AGE, sex), overall) }));
    for (let band = 0; band < ANY_AGE; band++) {
      const byAge = estimate(groupOf(band, UNKNOWN_SEX), overall);
      for (const { sex, logOdds } of bySex) estimate(groupOf(band, sex), byAge + logOdds - overall);
    }
  }
  return baselines;
}
