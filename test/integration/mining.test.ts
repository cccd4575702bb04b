import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { digestRules } from "../../bench/digest.ts";
import { sequela } from "../support/command.ts";
import { PUBLIC_DATA, publicFile, scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const jobs = PUBLIC_DATA ? JSON.parse(readFileSync(publicFile("../answers/rules.json"), "utf8")) : [];

describe.skipIf(!PUBLIC_DATA)("mining public data", () => {
  it.each(jobs)("gives the independent answer for $name", ({ input, options, rules, sha256 }) => {
    const output = scratch.path("rules.csv");
    const args = ["mine", input, ...options.split(" "), "--columns", "antecedent,consequent,count", "-o", output];
    expect(sequela(args, { cwd: PUBLIC_DATA })).toMatchObject({ status: 0 });
    expect(digestRules(output)).toEqual({ rules, sha256 });
  });

  it("shows NHDS's best rules by name, and says how to get the rest", () => {
    const { stdout } = sequela(["mine", publicFile("nhds-2010/nhds2010.csv.gz")]);
    expect(stdout).toMatch(/250 Diabetes mellitus +585 Chronic kidney disease/);
    expect(stdout).not.toMatch(/403 Hypertensive chronic kidney disease +585/);
    expect(stdout).toMatch(/For all 9\d,\d{3}, add -o rules\.csv/);
    expect(stdout.split("\n").length).toBeLessThan(60);
  });
});
