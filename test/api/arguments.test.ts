import { existsSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import * as sequela from "../../src/index.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const records = sequela.syntheticRecords({ patients: 400 });
const history = { visits: [{ codes: ["E11.9"] }] };
const options = { weights: "none", maxLength: 2 };
let cohort: sequela.Cohort;
let model: sequela.Model;

beforeAll(async () => {
  cohort = await sequela.loadCohort(records, { minVisits: 2 });
  model = await sequela.fit(cohort, options);
});

it.each([
  [/cannot take "min_count"\. Write minCount/, () => sequela.mine(cohort, { min_count: 50 })],
  [/cannot take "output"\. Use .*minCount/, () => sequela.mine(cohort, { output: "rules.csv" })],
  [/minCount takes a whole number/, () => sequela.mine(cohort, { minCount: "50" })],
  [/diseasesOnly takes true or false/, () => sequela.links(cohort, { diseasesOnly: "false" })],
  [/columns takes an array/, () => sequela.mine(cohort, { columns: "count" })],
  [/options of report must be an object/, () => sequela.report(model, "report.html")],
  [/predict cannot take "age"/, () => sequela.predict(model, history, { age: 67 })],
  [/history cannot take "gender"/, () => sequela.predict(model, { ...history, gender: "male" })],
  [/await it first/, () => sequela.predict(Promise.resolve(model), history)],
  [/serve takes a model/, () => sequela.serve({}, { port: 0 })],
  [/result\.table/, async () => sequela.writeTable(await sequela.mine(cohort, options), scratch.path("rules.csv"))],
  [/Add evaluate/, () => sequela.fit(cohort, { testShare: 0.5 })],
])("refuses a mistake with %s", async (message, call) => {
  const error = await call().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(sequela.SequelaError);
  expect(error.message).toMatch(message);
});

it("saves nothing but a model", async () => {
  await expect(sequela.saveModel({}, scratch.path("junk.sequela"))).rejects.toThrow(/takes a model/);
  expect(existsSync(scratch.path("junk.sequela"))).toBe(false);
});

it("takes null for absent", async () => {
  const given = await sequela.mine(cohort, { ...options, sort: null, group: undefined });
  expect([...given]).toEqual([...(await sequela.mine(records, { ...options, minVisits: 2 }))]);
  expect(given.total).toBeGreaterThan(0);
});
