import { existsSync, readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { report } from "../../src/api/report.ts";
import { writeSyntheticHospital } from "../../src/api/synthetic.ts";
import { saveModel } from "../../src/model/file.ts";
import { clinicModel } from "../server/support.ts";
import { sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";
import { embeddedModel } from "../support/report.ts";

const scratch = scratchFolder();
const run = (...args) => sequela(["report", ...args], { cwd: scratch.folder });
const read = (name) => readFileSync(scratch.path(name), "utf8");

beforeAll(async () => {
  await saveModel(await clinicModel(), scratch.path("clinic.model"));
  await writeSyntheticHospital(scratch.path("hospital.csv"), { patients: 400 });
});

test("a model gives the same bytes from the command and the library, with a word on what was withheld", async () => {
  const { status, stdout, stderr } = run("clinic.model", "-o", "clinic.html");
  expect([status, stdout, stderr]).toEqual([0, "", expect.stringMatching(/withheld.*\nWrote clinic.html/i)]);
  expect(read("clinic.html") === (await report(await clinicModel())).html).toBe(true);
});

test("records are fitted with the options given, and evaluated", () => {
  expect(run("hospital.csv", "--max-length", "2", "-o", "hospital.html").status).toBe(0);
  const { provenance, evaluation } = embeddedModel(read("hospital.html"));
  expect(provenance).toMatchObject({ options: { maxLength: 2 }, cohort: { patients: 400 } });
  expect(evaluation.methods.map(({ name }) => name)).toContain("combined");
});

test.each([
  [["clinic.model", "--min-count", "20", "-o", "no.html"], "--min-count cannot change it"],
  [["clinic.model", "hospital.csv", "-o", "no.html"], "Give it alone"],
  [["missing.sequela", "-o", "no.html"], "There is no file missing.sequela"],
  [["clinic.model", "-o", "no.csv"], "End its name in .html"],
  [["clinic.model", "-o", "no/no.html"], "create the folder"],
])("%j is refused, and nothing is written", (args, message) => {
  const { status, stderr } = run(...args);
  expect([status, stderr, existsSync(scratch.path(args.at(-1)))]).toEqual([1, expect.stringContaining(message), false]);
});
