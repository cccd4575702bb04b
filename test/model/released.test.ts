import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { loadModel, predict, report, saveModel } from "../../src/index.ts";
import { publishModel } from "../../src/publish/publish.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const fixture = (name) =>
  scratch.write(
    `${name}.sequela`,
    gunzipSync(readFileSync(new URL(`../fixtures/${name}.sequela.gz`, import.meta.url))),
  );

// A fixture is never made anew: it stands for the files that users have.
it("a model of format 1 opens whole, and says what it said when it was fitted", async () => {
  const model = await loadModel(fixture("model-1"));
  expect(model.provenance).toMatchObject({ synthetic: true, cohort: { patients: 2951, rows: 24_166 } });
  expect([model.rules.counts.length, model.links.links.length, model.diseases.length]).toEqual([430, 28, 28]);
  expect(model.links.links[0]).toMatchObject({ from: "I63", to: "I69", count: 49, exposed: 92, medianDays: 224 });
  expect(model.evaluation.methods.map(({ name }) => name)).toEqual(["frequency", "arm", "rar", "backoff", "combined"]);

  const history = { visits: [{ codes: ["E11.9"] }], age: 67, sex: "female" } as const;
  const { predictions } = await predict(model, history, { top: 3 });
  expect(predictions.map(({ code, probability, baseline }) => [code, probability, baseline])).toEqual([
    ["I10", expect.closeTo(0.157383, 6), expect.closeTo(0.138462, 6)],
    ["E78", expect.closeTo(0.065748, 6), expect.closeTo(0.059428, 6)],
    ["N18", expect.closeTo(0.062944, 6), expect.closeTo(0.022457, 6)],
  ]);
  const [matched] = (await predict(model, history, { method: "backoff" })).predictions;
  expect(matched.rule).toEqual({ antecedent: ["E11", "I50"], consequent: ["I10"], count: 40 });
  expect((await report(model)).html).toMatch(/^<!doctype html>/i);
});

it("a model of format 1 says that its links are from the earlier method, wherever they are served", async () => {
  const model = await loadModel(fixture("model-1"));
  expect(model.links.links[0].measure).toBe("return-visit");
  await saveModel(model, scratch.path("again.sequela"));
  expect((await loadModel(scratch.path("again.sequela"))).links.cautions).toEqual([
    expect.stringContaining("Fit the model again"),
  ]);
  expect(publishModel(model).links.cautions).toEqual(model.links.cautions);
});

it("a model of format 1 with a horizon gives the risks that it gave, and says that they should be refitted", async () => {
  const { predictions, notes } = await predict(
    fixture("model-1-horizon"),
    { visits: [{ codes: ["E11.9"] }], age: 67 },
    { top: 1 },
  );
  expect(predictions[0].probability).toBeCloseTo(0.1066194, 6);
  expect(notes).toContainEqual(expect.stringMatching(/earlier method.*Fit the model again/));
});

it("a model of format 2, from the synthetic hospital's CSV, opens whole and gives the risks that it gave", async () => {
  const model = await loadModel(fixture("model-2"));
  expect(model.provenance).toMatchObject({ period: ["2015-01", "2024-12"], cohort: { patients: 3000, rows: 45_108 } });
  expect([model.rules.counts.length, model.links.links.length, model.diseases.length]).toEqual([40, 32, 99]);
  expect(model.links.links[0]).toMatchObject({ from: "I63", to: "I69", measure: "rate", count: 33, riskDays: 365 });
  const history = { visits: [{ codes: ["E11.9"] }], age: 67, sex: "female" } as const;
  const riskWithin = async (horizon) => (await predict(model, history, { for: "N18", horizon })).predictions[0];
  expect((await riskWithin("1y")).probability).toBeCloseTo(0.030047, 6);
  expect((await riskWithin("5y")).probability).toBeCloseTo(0.095908, 6);
  expect((await report(model)).html).toMatch(/^<!doctype html>/i);
});
