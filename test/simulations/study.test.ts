import { describe, expect, test } from "vitest";
import { study } from "../../src/index.ts";
import { simulateAdmissions } from "../support/admissions.ts";

const offBy = (value, truth) => Math.abs(value / truth - 1);

describe("in a hospital that sees only admissions", () => {
  const { cohort, planted, diseases } = simulateAdmissions({ seed: 1 });
  const ratioOf = async (exposure, outcome) =>
    (await study(cohort, { exposure, outcome, controls: outcome, by: "sex" })).hazardRatio;

  test("the planted ratios come out within 15% of 3", async () => {
    const logs = [];
    for (const { from, to } of planted) logs.push(Math.log((await ratioOf(from.code, to.code)).estimate));
    expect(offBy(Math.exp(logs.reduce((sum, log) => sum + log) / logs.length), 3)).toBeLessThan(0.15);
  });

  test("at least 90 of 100 intervals of pairs with no link hold 1", async () => {
    let held = 0;
    for (let pair = 0; pair < 100; pair++) {
      const exposure = diseases[pair % 50].code;
      const isLinked = (code) =>
        code === exposure || planted.some(({ from, to }) => from.code === exposure && to.code === code);
      const outcome = diseases.slice((pair * 7) % 53).find(({ code }) => !isLinked(code)).code;
      const { low, high } = await ratioOf(exposure, outcome);
      held += Number(low <= 1 && high >= 1);
    }
    expect(held).toBeGreaterThanOrEqual(90);
  });

  test("a planted ratio stands apart from the unaffected outcomes, which lie about 1", async () => {
    const [{ from, to }] = planted;
    const { controls } = await study(cohort, { exposure: from.code, outcome: to.code });
    expect(offBy(controls.bias.estimate, 1)).toBeLessThan(0.15);
    expect(controls.calibratedP).toBeLessThan(0.01);
  });
});
