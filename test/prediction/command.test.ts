import { existsSync, readFileSync } from "node:fs";
import { DuckDBInstance } from "@duckdb/node-api";
import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { fit } from "../../src/api/fit.ts";
import { predict } from "../../src/api/predict.ts";
import { saveModel } from "../../src/model/file.ts";
import { cohortOf } from "../support/cohorts.ts";
import { sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";
import { codesOf, historyFrom, plantedPatients } from "./support.ts";

const { path, write } = scratchFolder();
const model = await fit(cohortOf(plantedPatients(2000), "icd10"), { weights: "none" });
await saveModel(model, path("model.sequela"));

const run = (...args) => sequela(["predict", path("model.sequela"), ...args]);
const rowsOf = (csv) => parse(csv, { columns: true }) as Record<string, string>[];

// Rows are out of order, `007` is not `7`, and the third patient's code is none.
const patients = write(
  "patients.csv",
  `patient_id,date,rank,code,age,sex
007,2024-05-01,1,J06.9,80,F
7,2024-01-01,1,I10,30,M
007,2023-01-01,2,I10,79,F
007,2023-01-01,1,E11.9,79,F
=1+1,2024-01-01,1,nonsense,,
`,
);
const HISTORIES = {
  "007": historyFrom("E11 I10 / J06", { age: 80, sex: "female" }),
  7: historyFrom("I10", { age: 30, sex: "male" }),
  "=1+1": historyFrom("nonsense"),
};

it("shows people the chance, the baseline and the rule, and names an unknown code", () => {
  const { status, stdout, stderr } = run("J06", "E11.9", "Q99", "--age", "30", "--sex", "F");
  expect(status).toBe(0);
  expect(stdout).toContain("if the patient returns");
  expect(stdout).toMatch(/N18 +Chronic kidney disease.* \d+% +\d+% +E11 ×[\d.]+ \(\d+ of \d+\)/);
  expect(stderr).toMatch(/^Unknown.*Q99/);
});

it("takes typed codes in the version that --code-system names", () => {
  expect(run("E11", "--code-system", "icd10").stderr).not.toContain("Unknown");
  expect(run("E11", "--code-system", "icd9").stderr).toMatch(/^Unknown.*E11/);
});

it("adds up the terms before their eyes with --explain", () => {
  const terms = run("E11", "I10", "--top", "1", "--explain")
    .stdout.match(/^ +[+-]\d+\.\d\d/gm)
    .map(Number);
  const score = terms.pop();
  expect(terms).toHaveLength(4);
  // Five numbers, each rounded to two decimals.
  expect(Math.abs(terms.reduce((sum, term) => sum + term) - score)).toBeLessThan(0.0251);
});

it("gives the library's answer as JSON, with / between visits", async () => {
  const { predictions, meaning } = await predict(model, HISTORIES["007"]);
  const { stdout } = run("E11,I10", "/", "J06", "Q99", "--age", "80", "--sex", "female", "--format", "json");
  expect(JSON.parse(stdout)).toEqual({ predictions, meaning, unknown_codes: ["Q99"], notes: [] });
});

it.each([
  ["combined", "probability"],
  ["frequency", "probability"],
  ["backoff", "confidence"],
] as const)("predicts for each patient of a file as for one, by %s", async (method, measure) => {
  const { stdout, stderr } = run("--input", patients, "--method", method, "--top", "3", "--format", "csv");
  expect(stdout).toMatch(new RegExp(`^patient_id,rank,code,${measure},`));
  expect(stderr).toContain("nonsense");
  for (const [id, history] of Object.entries(HISTORIES)) {
    const { predictions } = await predict(model, history, { method, top: 3 });
    const rows = rowsOf(stdout).filter((row) => row.patient_id === id.replace("=", "'="));
    expect(rows.map((row) => [Number(row.rank), row.code, Number(row[measure])])).toEqual(
      predictions.map((each, i) => [i + 1, each.code, expect.closeTo(each[measure], 5)]),
    );
  }
});

it("writes the same rows as JSON and as Parquet", async () => {
  for (const name of ["out.json", "out.parquet"]) run("--input", patients, "--explain", "-o", path(name));
  const json = JSON.parse(readFileSync(path("out.json"), "utf8"));
  expect(codesOf({ predictions: json.filter((row) => row.patient_id === "7") })).toEqual(
    codesOf(await predict(model, HISTORIES[7])),
  );
  const duckdb = await DuckDBInstance.create();
  const parquet = await (await duckdb.connect()).runAndReadAll(`FROM '${path("out.parquet")}'`);
  duckdb.closeSync();
  expect(parquet.getRowObjects()).toEqual(
    json.map((row) => ({
      ...row,
      rank: BigInt(row.rank),
      probability: expect.closeTo(row.probability, 5),
      baseline: expect.closeTo(row.baseline, 5),
    })),
  );
});

it.each([
  [[], /Give a patient's codes/],
  [["E11", "--input", patients], /come from the file/],
  [["E11", "--map", "code=dx"], /Add --input/],
  [["E11", "--sex", "both"], /--sex.*female/],
  [["E11", "--method", "backoff", "--rank-by", "excess"], /Drop --rank-by/],
  [["--input", path("missing.csv")], /missing\.csv/],
])("refuses %j in one line, and writes nothing", (args, message) => {
  const { status, stderr } = run(...args, "-o", path("refused.csv"));
  expect(status).toBe(1);
  expect(stderr.trim().split("\n")).toEqual([expect.stringMatching(message)]);
  expect(existsSync(path("refused.csv"))).toBe(false);
});
