import { describe, expect, test } from "vitest";
import { followPatients } from "../../src/links/follow-up.ts";
import { PooledRiskRatios } from "../../src/statistics/mantel-haenszel.ts";
import { riskRatio } from "../../src/statistics/two-by-two.ts";
import { seededRandom } from "../../src/support/random.ts";
import { cohortOf, type TestPatient } from "../support/cohorts.ts";
import { designsOf, findLinks } from "../support/stages.ts";
import { plainCells, plainMedian, plainSteps } from "./brute-force.ts";

const CODES = [..."ABCDEFGH"];

/** Each code makes the next one likelier, so that there are links and chains. */
function randomPatients(seed: number, count: number, mostVisits: number): TestPatient[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    let [day, had] = [0, [] as string[]];
    const age = 40 + 30 * random();
    const visits = Array.from({ length: 1 + Math.floor(random() * mostVisits) }, () => {
      day += 1 + Math.floor(200 * random() ** 2);
      const codes = CODES.filter((_, k) => random() < (had.includes(CODES[k - 1]) ? 0.4 : 0.05));
      had = [...had, ...codes];
      return { codes, day, age };
    });
    return { sex: random() < 0.5 ? "female" : "male", visits };
  });
}

describe.each([
  { seed: 1, patients: 1500, visits: 6 },
  { seed: 2, patients: 300, visits: 30 },
  { seed: 3, patients: 1500, visits: 9, within: 150 },
  { seed: 4, patients: 1500, visits: 9, washout: 100 },
  { seed: 5, patients: 400, visits: 30, within: 120, washout: 60 },
])("against brute force, %j", ({ seed, patients: count, visits, within, washout }) => {
  const patients = randomPatients(seed, count, visits);
  const cohort = cohortOf(patients);
  const options = { within, washout, minCount: 3, all: true, trajectories: true };
  const steps = plainSteps(patients, within, washout);
  const casesOf = (from: string, to: string) => plainCells(steps, from, to, within).exposedCases;

  test("every pair with enough cases is listed, with its counts, crude ratio and median times", async () => {
    const { links, tested } = await findLinks(cohort, options);
    const pairs = CODES.flatMap((from) => CODES.filter((to) => casesOf(from, to).length >= 3).map((to) => from + to));
    expect(links.map(({ from, to }) => from + to).sort()).toEqual(pairs);
    expect(tested).toBeGreaterThan(30);
    for (const link of links) {
      const { exposed, unexposed, exposedCases, unexposedCases } = plainCells(steps, link.from, link.to, within);
      const [a, c] = [exposedCases.length, unexposedCases.length];
      const followed = new Set(exposed.map(({ patient }) => patient)).size;
      expect(link).toMatchObject({
        count: a,
        exposed: followed,
        risk: a / followed,
        unexposedCount: c,
        unexposed: unexposed.length,
        crudeRiskRatio: riskRatio(a, exposed.length - a, c, unexposed.length - c),
        reverseCount: casesOf(link.to, link.from).length,
        medianDays: plainMedian(exposedCases.map(({ day, known }) => day - known.get(link.from).day)),
        medianVisits: plainMedian(exposedCases.map(({ visit, known }) => visit - known.get(link.from).visit)),
      });
    }
  });

  test("the adjusted ratio pools the table of every stratum", async () => {
    const { strata } = await followPatients(cohort, designsOf(cohort, options)[0], {});
    expect(strata.length).toBe(steps.length);
    const groups = [...new Set(strata)].map((stratum) => steps.filter((_, step) => strata[step] === stratum));
    for (const group of groups) {
      expect(new Set(group.map(({ known, patient }) => `${known.size} ${patients[patient].sex}`)).size).toBe(1);
    }
    for (const link of (await findLinks(cohort, options)).links) {
      const pooled = new PooledRiskRatios(1);
      for (const group of groups) {
        const { exposed, unexposed, exposedCases, unexposedCases } = plainCells(group, link.from, link.to, within);
        const [a, c] = [exposedCases.length, unexposedCases.length];
        pooled.add(0, a, exposed.length - a, c, unexposed.length - c);
      }
      expect(link.riskRatio).toBeCloseTo(pooled.estimate(0).value, 9);
      expect(link.riskRatioLow).toBeCloseTo(pooled.estimate(0).low, 9);
      expect(link.pValue).toBeCloseTo(pooled.pValue(0, link.count), 9);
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
