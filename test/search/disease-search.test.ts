import { describe, expect, test } from "vitest";
import { selectionsOf } from "../../src/publish/search/disease-filter.ts";
import { createDiseaseSearch } from "../../src/publish/search/disease-search.ts";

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

const found = (model, text, options?) => createDiseaseSearch(model)(text, options).map((i) => model.diseases[i].code);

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
    ["mi", ["I21", "G43"]],
    ["breast cancer", ["C50"]],
    ["esrd", ["N18"]],
    ["renal", ["N18"]],
    ["anaemia", ["D50"]],
    ["menieres", ["H81"]],
    ["arthritis", ["M17"]],
    ["diabtes", ["E11", "E10", "Z83"]],
    ["hypertenison", ["I10"]],
    ["E12.9", []],
    ["(.*", []],
  ])("for %j finds %j", (text, codes) => expect(found(categories, text)).toEqual(codes));

  test("starts from the commonest, and can leave out what is no disease", () => {
    expect(found(categories, "", { limit: 2 })).toEqual(["I10", "E11"]);
    expect(found(categories, "diab", { diseasesOnly: true })).toEqual(["E11", "E10"]);
  });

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
