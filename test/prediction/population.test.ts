import { expect, test } from "vitest";
import { fit, predict, syntheticRecords } from "../../src/index.ts";
import { describePopulation } from "../../src/prediction/population.ts";
import { createPredictor } from "../../src/prediction/predictor.ts";
import { publishModel } from "../../src/publish/publish.ts";

const options = { indexDisease: "E11", minAge: 50, weights: "none", maxLength: 2, horizon: "1y" };
const model = await fit(syntheticRecords({ patients: 2000 }), options);
const FOR = "This model is for patients aged 50 or over with Type 2 diabetes mellitus (E11).";

test.each([
  [["E11.9", "I10"], 60, false],
  [["E11.9", "I10"], undefined, false],
  [["I10"], 60, true],
  [["E11.9"], 30, true],
])("every method says whom the model is for, with %j at %s", async (codes, age, isOutside) => {
  const history = { visits: [{ codes }], age };
  const note = isOutside ? `${FOR} This patient is not one of them, so the figures can be far off.` : FOR;
  for (const method of ["combined", "frequency", "backoff"])
    expect((await predict(model, history, { method })).notes).toContain(note);
  expect(createPredictor(publishModel(model)).predict(history).notes).toContain(note);
});

test("a model of everybody says nothing of it", () => {
  expect(describePopulation({ ...model, provenance: { options: { since: "2020" } } })).toBeUndefined();
});

test("a model holds the months of its records, and no patient's day", () => {
  expect(model.provenance.period).toEqual([expect.stringMatching(/^20\d\d-\d\d$/), "2024-12"]);
});
