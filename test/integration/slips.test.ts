import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { fit, mine, saveModel, syntheticRecords } from "../../src/index.ts";
import { COMMAND, sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const TEXT = "patient_id,code\n1,I10\n1,E11\n2,I10\n";
const scratch = scratchFolder();
const model = scratch.path("model.sequela");
const records = syntheticRecords({ patients: 600 });
let table: string;

beforeAll(async () => {
  table = scratch.write("export/diagnoses.csv", TEXT);
  await saveModel(await fit(records, { weights: "none", maxLength: 2 }), model);
});

it("never writes over the records of predict --input, or those in an input folder", () => {
  expect(sequela(["predict", model, "--input", table, "-o", table]).stderr).toContain("would destroy it");
  expect(sequela(["mine", dirname(table), "-o", table]).stderr).toContain("may hold records");
  expect(readFileSync(table, "utf8")).toBe(TEXT);
});

it.each([
  [["mine", "--prune", "records.csv"], "An input goes before --prune"],
  [["mine", "records.csv", "--exclude", ""], "--exclude takes codes"],
  [["mine", "records.csv", "-o", "-"], "leave out -o"],
  [["demo", "-o", COMMAND], "Give --output a folder"],
  [["links", "records.csv", "--show", "3", "--format", "csv"], "--show is for the table on screen"],
])("explains %j", (args, message) => {
  expect(sequela(args)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

it("says when there are no rules, or none beyond chance", () => {
  expect(sequela(["mine", table]).stdout).toBe("0 rules among 2 patients.\n");
  expect(sequela(["mine", table, "--min-count", "1"]).stdout).toMatch(/so these may be chance\.\n/);
});

it("finishes its file when nobody reads the notices", async () => {
  const output = scratch.path("unread.csv");
  const child = spawn(process.execPath, [COMMAND, "mine", table, "-o", output]);
  child.stderr.destroy();
  expect([(await once(child, "exit"))[0], existsSync(output)]).toEqual([0, true]);
});

it("warns that mixed ICD versions raise lifts, where they are not converted", async () => {
  const warnings = async (codes) => {
    const notices = [];
    const rows = codes.map((code) => ({ patient_id: "a", code }));
    await mine(rows, { weights: "none", convert: "none", onNotice: (notice) => notices.push(notice) });
    return notices.filter((notice) => notice.includes("raises lifts")).length;
  };
  expect([await warnings(["272.4", "401.9", "E78.5", "I10"]), await warnings(["E78.5", "I10"])]).toEqual([1, 0]);
});

it("shows the same q-values for strata on screen as in a file", async () => {
  const options = { weights: "none", by: "sex", statistics: true, maxLength: 2, minCount: 5 };
  const shown = [...(await mine(records, { ...options, show: 6 }))];
  expect(shown.length).toBeGreaterThan(2);
  expect([...(await mine(records, options))]).toEqual(expect.arrayContaining(shown));
});

it("says that the predictor lists a code that no rule may lead to", async () => {
  const notices = [];
  const options = { weights: "none", maxLength: 2, consequent: "N18", onNotice: (notice) => notices.push(notice) };
  expect((await fit(records, options)).predictor.codes).toContain("I10");
  expect(notices.join()).toContain("not narrowed by consequent");
});
