import { describe, expect, test } from "vitest";
import { gamma, logNormal, simulate, twoClasses, type World } from "../links/simulation.ts";
import { findLinks } from "../support/stages.ts";

const COMMON = { patients: 60_000, diseases: 200, planted: 30, visits: [2, 6], onsets: 1, history: 2, skew: 0.8 };
const WORLDS = {
  "no dates, and an age slope for each disease": { ...COMMON, frailty: logNormal(0.9), ownEffects: true },
  "the frail return sooner and for longer": {
    ...COMMON,
    frailty: gamma,
    gaps: "frail",
    frailStay: true,
    ownEffects: true,
  },
  "two classes of frailty, and risk that grows with the gap": {
    ...COMMON,
    frailty: twoClasses,
    gaps: "random",
    ownEffects: false,
  },
} as Record<string, World>;

test("the links are the same in one thread as in several", async () => {
  const { cohort } = simulate({ ...Object.values(WORLDS)[2], patients: 50_000, onsets: 3, history: 4 }, 1);
  let started = 0;
  const countThread = () => started++;
  process.on("worker", countThread);
  const [alone, shared] = [await findLinks(cohort, { threads: 1 }), await findLinks(cohort, { threads: 3 })];
  process.off("worker", countThread);
  expect(started).toBeGreaterThan(0);
  expect(alone.links.length).toBeGreaterThan(20);
  expect(shared).toEqual(alone);
});

describe.each(Object.keys(WORLDS).map((name, seed) => ({ name, seed })))("$name", ({ name, seed }) => {
  test("the list holds the planted links, at their true size, and little else", async () => {
    const { cohort, planted } = simulate(WORLDS[name], seed);
    const { links } = await findLinks(cohort);
    const found = links.filter(({ from, to }) => planted.has(`${from}>${to}`));
    expect(found.length).toBeGreaterThanOrEqual(0.95 * planted.size);
    expect(links.length - found.length).toBeLessThanOrEqual(0.15 * links.length);
    // Whether B ever follows is a cumulative risk, which four times the risk at each visit raises by less.
    const least = WORLDS[name].gaps ? 4 : 3.2;
    const covering = found.filter(({ riskRatioLow, riskRatioHigh }) => riskRatioLow < 4 && riskRatioHigh > least);
    expect(covering.length).toBeGreaterThanOrEqual(0.8 * found.length);
  });

  test("with nothing planted the list is nearly empty, though thousands of crude ratios are raised", async () => {
    const { links } = await findLinks(simulate({ ...WORLDS[name], planted: 0 }, 100 + seed).cohort, { all: true });
    expect(links.filter((link) => link.established).length).toBeLessThanOrEqual(1);
    expect(links.filter((link) => link.crudeRiskRatio > 1.5).length).toBeGreaterThan(2000);
  });
});
