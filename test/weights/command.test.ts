import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { writeSyntheticHospital } from "../../src/api/synthetic.ts";
import { sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const { path, write } = scratchFolder();
const hospital = path("hospital.csv");
beforeAll(() => writeSyntheticHospital(hospital, { patients: 500 }));

test("the screen shows the network's accuracy beside the baseline, and the trial", () => {
  const { stdout } = sequela(["weights", hospital]);
  expect(stdout).toMatch(/gets the class of [\d.]+% .* commonest class gets [\d.]+%/);
  expect(stdout).toContain("Trial of hidden sizes");
});

test("mining with the written weights gives the default's rules", () => {
  const { stderr } = sequela(["weights", hospital, "-o", path("weights.csv")]);
  expect(stderr).toContain("cross-validation");
  expect(readFileSync(path("weights.csv"), "utf8")).toMatch(/^code,weight,source,/);
  const mine = (...options) =>
    sequela(["mine", hospital, "--min-weighted-count", "8", "--format", "csv", ...options]).stdout;
  const rules = mine();
  expect(rules.split("\n").length).toBeGreaterThan(10);
  expect(mine("--weights", path("weights.csv"))).toBe(rules);
});

test("data that the knowledge base does not cover has every weight 1, with a notice", () => {
  const input = write("names.csv", "patient_id,code\n1,糖尿病\n1,高血压\n2,糖尿病\n");
  const { stdout, stderr } = sequela(["weights", input, "--format", "json"]);
  expect(JSON.parse(stdout).weights.map(({ weight }) => weight)).toEqual([1, 1]);
  expect(stderr).toContain("Unweighted");
});
