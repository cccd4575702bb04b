import { describe, expect, test } from "vitest";
import { LINKS_OPTIONS } from "../../src/api/links.ts";
import { followCohort } from "../../src/cohort/study.ts";
import { designsOf } from "../../src/links/designs.ts";
import { episodesOf } from "../../src/links/episodes.ts";
import { STEPS_BY_MEASURE } from "../../src/links/make-steps.ts";
import { cohortOf } from "../support/cohorts.ts";
import { findLinks, settled } from "../support/stages.ts";
import {
  CODES,
  plainIncidence,
  plainMedian,
  plainOrder,
  plainRates,
  randomPatients,
  timesToEvent,
} from "./brute-force.ts";

describe.each([
  { seed: 1, patients: 1500, visits: 9 },
  { seed: 2, patients: 300, visits: 30 },
  { seed: 3, patients: 1500, visits: 9, within: 150 },
  { seed: 4, patients: 1500, visits: 12, washout: 100 },
  { seed: 5, patients: 400, visits: 30, within: 120, washout: 60 },
  { seed: 6, patients: 3000, visits: 9, undated: true },
])("against brute force, %j", ({ seed, patients: count, visits, within, washout, undated }) => {
  const patients = randomPatients(seed, count, visits);
  const cohort = undated ? { ...cohortOf(patients), days: undefined, order: "visit_order" } : cohortOf(patients);
  const options = { within, washout, minCount: 3, all: true, trajectories: true };
  const sidesOf = (from, to) =>
    undated ? plainOrder(patients, from, to) : plainRates(patients, from, to, within, washout);
  const casesOf = (from, to) => (from === to ? [] : sidesOf(from, to).exposed.cases);

  test("every pair with enough cases is listed, with its counts, time at risk, crude ratio and median times", async () => {
    const { links, tested } = await findLinks(cohort, options);
    const pairs = CODES.flatMap((from) => CODES.filter((to) => casesOf(from, to).length >= 3).map((to) => from + to));
    expect(links.map(({ from, to }) => from + to).sort()).toEqual(pairs);
    expect(tested).toBeGreaterThan(30);
    for (const link of links) {
      const { exposed, unexposed } = sidesOf(link.from, link.to);
      const [a, c] = [exposed.cases.length, unexposed.cases.length];
      expect(link).toMatchObject({
        measure: undated ? "later" : "rate",
        count: a,
        exposed: exposed.patients,
        unexposedCount: c,
        unexposed: unexposed.time / (undated ? 1 : 365.25),
        crudeRiskRatio: expect.closeTo(a / exposed.time / (c / unexposed.time), 9),
        reverseCount: casesOf(link.to, link.from).length,
        medianVisits: plainMedian(exposed.cases.map(({ visits }) => visits)),
        ...(undated
          ? { risk: a / exposed.patients }
          : {
              personYears: exposed.time / 365.25,
              medianDays: plainMedian(exposed.cases.map(({ days }) => days)),
              riskDays: within ?? 365,
              risk: expect.closeTo(
                plainIncidence(timesToEvent(patients, link.from, link.to, washout), within ?? 365),
                9,
              ),
            }),
      });
    }
  });

  test("the adjusted ratio is that of Mantel and Haenszel over strata of one sex and one number of diagnoses", async () => {
    const followed = followCohort(cohort, {});
    const [design] = designsOf(followed, settled(LINKS_OPTIONS, options));
    const { items, recordStarts, stepStarts, knownEnds, onsetEnds, expiredEnds, lengths, strata } = STEPS_BY_MEASURE[
      design.measure
    ](await episodesOf(followed, design, {}));
    const steps = patients.flatMap(({ sex }, patient) =>
      Array.from({ length: stepStarts[patient + 1] - stepStarts[patient] }, (_, i) => {
        const step = stepStarts[patient] + i;
        const upTo = (end) => Array.from(items.subarray(recordStarts[patient], end), (item) => CODES[item]);
        const [expired, known, reached] = [expiredEnds?.[step] ?? 0, knownEnds[step], onsetEnds[step]].map(upTo);
        return { sex, expired, known, reached, time: lengths?.[step] ?? 1, stratum: strata[step] };
      }),
    );
    const groups = [...Map.groupBy(steps, ({ stratum }) => stratum).values()];
    for (const group of groups) expect(new Set(group.map(({ known, sex }) => `${known.length} ${sex}`)).size).toBe(1);
    for (const { from, to, riskRatio, riskRatioLow } of (await findLinks(cohort, options)).links) {
      let [above, below, spread] = [0, 0, 0];
      for (const group of groups) {
        const atRisk = group.filter(({ known, expired }) => !known.includes(to) && !expired.includes(from));
        const [[a, withA], [c, without]] = [true, false].map((hasA) => {
          const side = atRisk.filter(({ known }) => known.includes(from) === hasA);
          return [
            side.filter(({ reached }) => reached.includes(to)).length,
            side.reduce((sum, { time }) => sum + time, 0),
          ];
        });
        const all = withA + without || 1;
        above += (a * without) / all;
        below += (c * withA) / all;
        spread += (withA * without * (a + c)) / all ** 2 - (undated ? (a * c) / all : 0);
      }
      expect(riskRatio).toBeCloseTo(above / below, 9);
      expect(riskRatioLow).toBeCloseTo((above / below) * Math.exp(-1.959964 * Math.sqrt(spread / (above * below))), 5);
    }
  });

  test("a trajectory counts the patients who were a case of both its links", async () => {
    const { links, trajectories } = await findLinks(cohort, options);
    const established = links.filter((link) => link.established);
    const chains = established.flatMap((first) =>
      established
        .filter((second) => second.from === first.to)
        .map(({ from, to, riskRatio }) => {
          const began = new Set(casesOf(first.from, from).map(({ patient }) => patient));
          return {
            codes: [first.from, from, to],
            firstLinkCount: first.count,
            riskRatios: [first.riskRatio, riskRatio],
            count: casesOf(from, to).filter(({ patient }) => began.has(patient)).length,
          };
        }),
    );
    expect(trajectories.length).toBeGreaterThan(2);
    expect(new Set(trajectories)).toEqual(new Set(chains.filter((chain) => chain.count >= 3)));
    const [from, , to] = trajectories[0].codes;
    expect((await findLinks(cohort, { ...options, from, to })).trajectories).toEqual(
      trajectories.filter(({ codes }) => codes[0] === from && codes[2] === to),
    );
  });
});
