import { expect, test } from "vitest";
import { selectVisits } from "../../src/cohort/select.ts";
import { cohortOfBaskets } from "../support/cohorts.ts";
import { scratchFolder } from "../support/files.ts";
import { cohortWith, weigh } from "./support.ts";

const { write } = scratchFolder();
const file = (text) => ({ weights: write("weights.csv", text) });
const icd9 = cohortWith(["038", "250", "V10"], "icd9");

test("none gives no weights", async () => {
  expect(await weigh(icd9, { weights: "none" })).toMatchObject({ mode: "none", notices: "" });
});

test.each([
  ["plain", "code,weight\n038,0.2\n250,0\nV10,1.5\n"],
  ["with other codes and repeats", "code,weight\n001,1\n038,0.2\n038,.20\n250,0\nV10,1.5\nE11,3\n"],
  ["from a spreadsheet", "Our weights\r\n\r\nWeight;Code\r\n0,2;38\r\n0;250\r\n1,5; v10 \r\n"],
  ["without a header", "038\t0.2\n250\t0\nV10\t1.5\n"],
  ["with versions", "code,weight\nicd9:038,0.2\nicd9:250,0\nicd10:V10,9\nicd9:V10,1.5\n"],
])("a file is read %s", async (_, text) => {
  expect((await weigh(icd9, file(text))).weight).toEqual({ "038": 0.2, "250": 0, V10: 1.5 });
});

test("full codes match with or without their dots", async () => {
  const cohort = cohortWith(["E11.9", "I10"], "icd10", { group: "code" });
  expect((await weigh(cohort, { weights: { e119: 0.4, "I10†": 0.6 } })).weight).toEqual({ "E11.9": 0.4, I10: 0.6 });
});

test("a full code takes its own weight, else that of the nearest code above it", async () => {
  const cohort = cohortWith(["250.00", "250.40", "250.41", "331.0"], "icd9", { group: "code" });
  const { weight, notices } = await weigh(cohort, { weights: { "250": 1, "250.4": 2, "250.41": 3, "331": 4 } });
  expect(weight).toEqual({ "250.00": 1, "250.40": 2, "250.41": 3, "331.0": 4 });
  expect(notices).toContain("250.00, 250.40, 331.0");
});

test("a code that the weights lack is an error that names it", async () => {
  await expect(weigh(icd9, { weights: { "250": 1 } })).rejects.toThrow(/2 codes of the data: 038, V10/);
});

test("a full code's weight is not taken for its category's", async () => {
  await expect(weigh(cohortWith(["E11"], "icd10"), { weights: { E119: 1 } })).rejects.toThrow(/group: "code"/);
});

test("a code that a filter left with no diagnosis needs no weight", async () => {
  const cohort = selectVisits(cohortOfBaskets([["a"], ["b"]]), (visit) => visit === 0);
  expect((await weigh(cohort, { weights: { a: 2 } })).weight.a).toBe(2);
});

test("in mixed data a bare code serves where it can be only one item", async () => {
  const cohort = cohortWith(["icd9:250", "icd10:E11", "icd9:V10"], "mixed");
  const weights = { "250": 1, E11: 2, V10: 3 };
  expect((await weigh(cohort, { weights })).weight).toEqual({ "icd9:250": 1, "icd10:E11": 2, "icd9:V10": 3 });
  const both = cohortWith(["icd9:V10", "icd10:V10"], "mixed");
  await expect(weigh(both, { weights })).rejects.toThrow(/icd10:V10, icd9:V10/);
});

test("names and opaque codes are text", async () => {
  const weights = { "007": 1, "7": 2, 糖尿病: 3, ASTHMA: 4 };
  const { weight } = await weigh(cohortWith(["007", "7", "糖尿病", "Asthma"], "none"), { weights });
  expect(weight).toEqual({ "007": 1, "7": 2, 糖尿病: 3, Asthma: 4 });
});

test.each([
  ["code,weight\n038,1\n38,2\n", /line 2.*line 3.*two weights/],
  ["code,weight\n038,-1\n", /line 2.*0 or more/],
  ["code,weight\n038,high\n", /line 2.*"high"/],
  ["code,weight\n038,\n250,1\n", /line 2/],
  ["code,weight\n,1\n250,1\n", /line 2.*no code/],
  ["code,weight\n42,1\n389,1\n25000,1\n", /leading zeros/],
  ["code,share\n038,1\n", /no "weight" column/],
])("a faulty file is refused: %j", async (text, message) => {
  await expect(weigh(icd9, file(text))).rejects.toThrow(message);
});

test.each([
  [{ weights: "lerned" }, /learned, published, none or a file/],
  [{ weights: { "038": Number.NaN } }, /0 or more/],
  [{ knowledge: "link" }, /links or a file/],
  [{ weights: "none", knowledge: "links" }, /knowledge works only/],
  [{ hiddenSize: 0 }, /hiddenSize/],
  [{ networkSeed: 1.5 }, /networkSeed/],
])("mistaken options are refused: %j", async (options, message) => {
  await expect(weigh(icd9, options)).rejects.toThrow(message);
});
