import { beforeAll, expect, it } from "vitest";
import { writeSyntheticHospital } from "../../src/api/synthetic.ts";
import { sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const { path, write } = scratchFolder();
const [ours, theirs, model] = ["ours.csv", "theirs.csv", "ours.sequela"].map(path);
const evaluate = (...args) => sequela(["evaluate", ours, "--max-rules", "500", ...args]);

beforeAll(async () => {
  await writeSyntheticHospital(ours, { patients: 2000, seed: 1 });
  await writeSyntheticHospital(theirs, { patients: 300, seed: 2 });
  sequela(["fit", ours, "--max-rules", "500", "-o", model]);
});

it("shows every method, with the baseline and the list lengths beside it", () => {
  const { stdout } = evaluate();
  for (const words of [
    "Age-and-sex frequency",
    "(RAR)",
    "Combined",
    "Mean list",
    "Seconds",
    "female",
    "Weights against",
  ]) {
    expect(stdout).toContain(words);
  }
  expect(stdout).not.toMatch(/NaN|undefined/);
});

it("gives the same bytes on any number of threads", () => {
  const [one, two] = ["1", "2"].map((threads) => evaluate("--format", "csv", "--threads", threads).stdout);
  expect(one).toMatch(/^method,group,cases,hit_1,hit_1_low,.*\nfrequency,all,/);
  expect(two).toBe(one);
});

it("tests a model on another hospital", () => {
  const { split, methods } = JSON.parse(sequela(["evaluate", theirs, "--model", model, "--format", "json"]).stdout);
  expect(split).toMatchObject({ by: "model", trainPatients: 2000 });
  expect(methods.map(({ name }) => name)).toEqual(["frequency", "backoff", "combined"]);
  expect(methods[2].hitRate[10].value).toBeGreaterThan(0.25);
});

it("refuses to change a model, or to test it on codes that it cannot know", () => {
  expect(evaluate("--model", model).stderr).toContain("--max-rules cannot apply");
  const words = write("words.csv", "patient_id,visit_order,code\n1,1,gout\n1,2,asthma\n");
  expect(sequela(["evaluate", words, "--model", model])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/error: .*(ICD|code system)/),
  });
});
