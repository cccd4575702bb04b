import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { isDisease } from "../../src/codes/traits.ts";
import { diseaseReaderOf, filterText, selectionsOf } from "../../src/publish/search/disease-reader.ts";
import { withTerms } from "../../src/publish/search/terms.ts";

function modelOf(system, group, rows) {
  const diseases = rows.map(([code, name, patients]) => ({ code, name, patients, isDisease: code[0] !== "Z" }));
  return { coding: { system, group }, diseases };
}

const categories = modelOf("icd10", "category", [
  ["C50", "Malignant neoplasm of breast", 80],
  ["D50", "Iron deficiency anemia", 200],
  ["E10", "Type 1 diabetes mellitus", 50],
  ["E11", "Type 2 diabetes mellitus", 900],
  ["E27", "Other disorders of adrenal gland", 20],
  ["G43", "Migraine", 400],
  ["H81", "Ménière's disease", 15],
  ["I10", "Essential (primary) hypertension", 2000],
  ["I21", "Acute myocardial infarction", 150],
  ["I50", "Heart failure", 500],
  ["J44", "Other chronic obstructive pulmonary disease", 300],
  ["K44", "Diaphragmatic hernia", 60],
  ["M17", "Osteoarthritis of knee", 100],
  ["N18", "Chronic kidney disease (CKD)", 450],
  ["R63", "Symptoms concerning food, and fluid sink", 30],
  ["Z83", "Family history of diabetes", 70],
]);

const found = (model, text) =>
  diseaseReaderOf(model)
    .suggest(text)
    .map(({ disease }) => model.diseases[disease].code);

describe("a doctor's search", () => {
  test.each([
    ["diab", ["E11", "E10", "Z83"]],
    ["E11.9", ["E11"]],
    [" e119 ", ["E11"]],
    ["e1", ["E11", "E10"]],
    ["fail heart", ["I50"]],
    ["Type II diabetes", ["E11"]],
    ["t1dm", ["E10"]],
    ["COPD", ["J44"]],
    ["heart attack", ["I21"]],
    ["mi", ["I21"]],
    ["breast cancer", ["C50"]],
    ["esrd", ["N18"]],
    ["renal", ["N18"]],
    ["anaemia", ["D50"]],
    ["menieres", ["H81"]],
    ["diabtes", ["E11", "E10", "Z83"]],
    ["hypertenison", ["I10"]],
    ["E12.9", []],
    ["(.*", []],
  ])("for %j finds %j", (text, codes) => expect(found(categories, text)).toEqual(codes));

  test("starts from the commonest", () => expect(found(categories, "").slice(0, 2)).toEqual(["I10", "E11"]));

  test("puts the very code before commoner ones beneath it", () => {
    const rows = [
      ["icd9:250.0", "", 20],
      ["icd9:250.00", "", 90],
      ["icd9:V10", "", 30],
      ["icd10:V10", "", 40],
    ];
    expect(found(modelOf("mixed", "code", rows), "250.0")).toEqual(["icd9:250.0", "icd9:250.00"]);
    expect(found(modelOf("mixed", "code", rows), "v10")).toEqual(["icd10:V10", "icd9:V10"]);
    expect(found(modelOf("mixed", "code", rows), "icd9:v10")).toEqual(["icd9:V10"]);
  });

  test("finds items that are text, in Chinese too", () => {
    const model = modelOf("none", "code", [
      ["2型糖尿病", "", 40],
      ["高血压", "", 50],
      ["44054006", "Diabetes", 30],
    ]);
    expect(found(model, "糖尿")).toEqual(["2型糖尿病"]);
    expect(found(model, "4405")).toEqual(["44054006"]);
  });
});

test.each([
  ["", []],
  ["heart failure", [["I50"]]],
  ["mi", [["I21"]]],
  ["E11 N18", [["E11"], ["N18"]]],
  ["diabetes mell, kidney", [["E10", "E11"], ["N18"]]],
  ["Symptoms concerning food, and fluid sink", [["R63"]]],
  ["no such thing", [[]]],
])("the filter %j asks for %j", (text, expected) => {
  const asked = selectionsOf(categories, text).map((selection) => categories.diseases.filter((_, i) => selection[i]));
  expect(asked.map((diseases) => diseases.map(({ code }) => code))).toEqual(expected);
});

const rowsOf = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split("\t"));

/** Every category of a version, each as common as the next, so that only the words can rank them. */
function wholeList(version) {
  const coding = { system: `icd${version}`, group: "category" };
  const diseases = rowsOf(`data/titles/icd${version}-categories.tsv`).map(([code, name]) => ({
    code,
    name,
    patients: 100,
    isDisease: isDisease(code, coding),
  }));
  return withTerms({ coding, diseases });
}
const LISTS = { 9: wholeList(9), 10: wholeList(10) };

test.each([9, 10])("190 of 200 everyday names, model-labelled, find their disease first in ICD-%i", (version) => {
  const [, ...names] = rowsOf("test/search/everyday-names.tsv");
  const missed = names.filter((row) => !row[version - 8].split(/[ |,]/).includes(found(LISTS[version], row[0])[0]));
  expect(names).toHaveLength(200);
  expect(missed.length, missed.join("; ")).toBeLessThanOrEqual(10);
});

test.each([
  ["type 2 diabetes", "250"],
  ["congestive heart failure", "428"],
  ["coronary artery disease", "414"],
  ["acute kidney injury", "584"],
  ["TIA", "435"],
  ["IBS", "564"],
])("%j is %s in ICD-9", (text, code) => expect(found(LISTS[9], text)[0]).toBe(code));

const codesIn = (model, diseases) => diseases.map((disease) => model.diseases[disease].code);

test.each([
  [9, "1. 250.00\n2. 401.9\n3. 428.0", ["250", "401", "428"], []],
  [9, "1. 250.00 2. 401.9 3. 428.0", ["250", "401", "428"], []],
  [10, "E11.9, I1O, N18.3", ["E11", "N18"], ["I1O"]],
  [10, "• I50.9 Heart failure, unspecified\n• Type 2 diabetes (E11.9)", ["I50", "E11"], []],
  [10, "44054006 | Diabetes mellitus type 2 |", ["E11"], []],
  [10, "t2dm and chf", ["E11", "I50"], []],
])("the ICD-%i list %j names %j, and not %j", (version, text, codes, unread) => {
  const entries = diseaseReaderOf(LISTS[version]).read(text);
  expect(
    codesIn(
      LISTS[version],
      entries.flatMap(({ named }) => named ?? []),
    ),
  ).toEqual(codes);
  expect(entries.flatMap((entry) => entry.unread)).toEqual(unread);
});

test.each([
  [10, "N17-N19", [["N17", "N18", "N19"]]],
  [9, "584 or 585", [["584", "585"]]],
  [9, "kidney diseases", [expect.arrayContaining(["584", "585"])]],
  [9, "diabetes and heart failure", [expect.arrayContaining(["250"]), expect.arrayContaining(["428"])]],
])("the ICD-%i filter %j means %j", (version, text, expected) => {
  expect(
    diseaseReaderOf(LISTS[version])
      .read(text)
      .map(({ diseases }) => codesIn(LISTS[version], diseases)),
  ).toEqual(expected);
});

test("a filter without one of its diseases is text that reads as just that", () => {
  const { read } = diseaseReaderOf(LISTS[9]);
  const [entry, other] = read("kidney disease, chf");
  const [changed, same] = read(filterText(LISTS[9], [{ ...entry, excepted: entry.diseases.slice(0, 2) }, other]));
  expect([changed.diseases, same.diseases]).toEqual([entry.diseases.slice(2), other.diseases]);
});
