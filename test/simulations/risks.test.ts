import { beforeAll, expect, test } from "vitest";
import { renderEvaluation } from "../../src/evaluation/text.ts";
import { evaluate, fit, predict, syntheticRecords } from "../../src/index.ts";
import { simulateAdmissions } from "../support/admissions.ts";
import { steadyHospital } from "../support/steady-hospital.ts";

const records = syntheticRecords({ patients: 5000 });

test("for one disease, the history ranks better than age and sex, over all and in groups", async () => {
  const evaluation = await evaluate(records, { for: "N18", testShare: 0.5 });
  const [outcome] = evaluation.outcomes;
  expect([evaluation.methods, outcome.code]).toEqual([[], "N18"]);
  expect(outcome.auroc).toBeGreaterThan(outcome.ageAndSex.auroc + 0.03);
  expect(outcome.top[2].events).toBeGreaterThan(2 * 0.1 * outcome.events);
  expect(outcome.subgroups.filter(({ by }) => by === "sex").reduce((sum, { events }) => sum + events, 0)).toBe(
    outcome.events,
  );
  expect(await renderEvaluation(evaluation)).not.toMatch(/NaN|Hit rate/);
});

test("a hit rate that cannot miss is not given", async () => {
  const evaluation = await evaluate(records, {
    consequent: "N18,I50",
    target: "next-visit",
    testShare: 0.3,
    weights: "none",
    maxLength: 2,
  });
  const { hitRate } = evaluation.methods.find(({ name }) => name === "combined");
  expect([hitRate[1].value < 1, hitRate[3].value, evaluation.outcomes.length]).toEqual([true, Number.NaN, 2]);
  expect(await renderEvaluation(evaluation)).not.toMatch(/NaN|Top 3|100\.0 \(/);
});

const site = (options) => simulateAdmissions({ people: 4000, diseases: 16, planted: 3, among: 12, ...options }).cohort;
let model: Awaited<ReturnType<typeof fit>>;
beforeAll(async () => {
  model = await fit(site({}), { horizon: "1y", weights: "none", maxLength: 2 });
});

test("a model that is moved to a site with twice the incidence is within 10% after recalibration", async () => {
  const others = site({ incidence: 2, peopleSeed: 3 });
  async function predictedOverObserved(tested) {
    const { outcomes } = await evaluate(others, {
      model: tested,
      for: model.predictor.codes.filter((code) => code !== "other"),
    });
    const total = (side) => outcomes.reduce((sum, outcome) => sum + outcome[side], 0);
    return total("predicted") / total("observed");
  }
  expect(await predictedOverObserved(model)).toBeLessThan(0.7);
  const moved = await fit(site({ incidence: 2, peopleSeed: 2 }), { recalibrate: model });
  expect(Math.abs((await predictedOverObserved(moved)) - 1)).toBeLessThan(0.1);
  expect(moved.predictor.cautions.join()).toContain("recalibrated");
  await expect(fit(others, { recalibrate: model, minCount: 5 })).rejects.toThrow("minCount cannot apply");
}, 120_000);

test("a model is tested on records in the other ICD version", async () => {
  const ICD9 = { E11: "250.00", I10: "401.9", N18: "585.3", I50: "428.0" };
  const newer = syntheticRecords({ patients: 3000, seed: 2 }).filter(({ code }) => code.slice(0, 3) in ICD9);
  const older = newer.map((row) => ({ ...row, code: ICD9[row.code.slice(0, 3)] }));
  const options = { model: await fit(records, { target: "next-visit", weights: "none", maxLength: 2 }), for: "585" };
  expect((await evaluate(older, options)).outcomes).toEqual((await evaluate(newer, options)).outcomes);
});

test("a model whose own test shows poor calibration says so with every prediction", async () => {
  // From the day of the split on, B is hardly recorded any more.
  const cohort = steadyHospital({ patients: 10_000, rate: 0.1 });
  const [b, other] = ["B", "other_1"].map((code) => cohort.vocabulary.codes.indexOf(code));
  const items = cohort.items.map((item, visit) =>
    item === b && cohort.days[visit] >= 17_532 && visit % 9 > 0 ? other : item,
  );
  const options = { weights: "none", horizon: "1y", evaluate: true, splitDate: "2018" };
  const history = { visits: [{ codes: ["A"] }] };
  expect((await predict(await fit({ ...cohort, items }, options), history)).notes.join()).toContain(
    "poorly calibrated",
  );
  expect((await predict(await fit(cohort, options), history)).notes.join()).not.toContain("calibrated");
});
