import { expect, test } from "vitest";
import { FEMALE, MALE } from "../../src/cohort/cohort.ts";
import { findLayout } from "../../src/input/columns/layout.ts";
import { findHeader } from "../../src/input/files/header.ts";
import { parseAge } from "../../src/input/values/age.ts";
import { parseDate } from "../../src/input/values/date.ts";
import { parseAdmissionFlags, parseIcdVersion } from "../../src/input/values/diagnosis.ts";
import { parseSexes } from "../../src/input/values/sex.ts";

test.each([
  "2020-01-31",
  "2020/1/31",
  "20200131",
  "2020年1月31日",
  "31.01.2020",
  "31/1/20",
  "31-Jan-2020",
  "31JAN2020:00:00:00",
  "Friday, January 31st, 2020",
  "31 de enero de 2020",
  "43861",
  "2020-01-31T23:59:59.5-08:00",
  "31/01/2020 11:30 PM",
  "1580428800",
])("%s is 31 January 2020", (text) => expect(Math.floor(parseDate(text))).toBe(18_292));

test.each(["2020-02-30", "2021-02-29", "13/13/2020", "soon", "12", "2020-01-31 25:00"])("%s is no date", (text) => {
  expect(parseDate(text)).toBeUndefined();
});

test.each([
  ["67", 67],
  ["67,5", 67.5],
  ["６７", 67],
  ["67 years", 67],
  ["6 meses", 0.5],
  ["3岁6月", 3.5],
  ["[60-70)", 65],
  ["60-69", 65],
  ["90+", 90],
  ["> 89", 89],
  ["<1", 0.5],
  ["999", Number.NaN],
  ["unknown", Number.NaN],
  ["old", undefined],
])("the age %s is %s", (text, years) => expect(parseAge(text)).toBe(years));

test("values that depend on their column are read together", () => {
  expect(parseSexes(["M", "F"])).toEqual([MALE, FEMALE]);
  expect(parseSexes(["M", "H"])).toEqual([FEMALE, MALE]);
  expect(parseAdmissionFlags(["Y", "N", "1", "U"])).toEqual([1, 2, 0, 0]);
  expect(parseAdmissionFlags(["1", "0", ""])).toEqual([1, 2, 0]);
});

test("ICD versions have several spellings", () => {
  expect(["9", "ICD9CM", "ICD-10-CM", "0", "10.0", "", "SNOMED"].map(parseIcdVersion)).toEqual([
    9,
    9,
    10,
    10,
    10,
    0,
    undefined,
  ]);
});

test.each([
  ["id,dx_adm,dx10,dx02,dx01,pc01", "dx01 dx02 dx10"],
  ["id,diag_1,diag_2,number_diagnoses", "diag_1 diag_2"],
  ["id,icd10", "icd10"],
  ["id,icd10_1,icd10_2", "icd10_1 icd10_2"],
  ["id,dx,dx2,dx3", "dx dx2 dx3"],
  ["id,Secondary diagnosis 1,Principal diagnosis", "Principal diagnosis Secondary diagnosis 1"],
  ["id,主要诊断,主要诊断编码,其他诊断1,其他诊断编码1", "主要诊断编码 其他诊断编码1"],
  ["id,diagnosis,icd_code", "icd_code"],
  ["id,诊断名称", "诊断名称"],
])("among %s, the codes are in %s", (header, columns) => {
  expect(
    findLayout(header.split(","))
      .diagnoses.map(({ code }) => code)
      .join(" "),
  ).toBe(columns);
});

test("numbered columns beside the codes go with them, and a bare id yields to a real one", () => {
  expect(findLayout(["id", "mrn", "dx1", "dx2", "poa2", "icd_version"])).toEqual({
    visit: { patient_id: "mrn" },
    diagnoses: [
      { code: "dx1", icd_version: "icd_version" },
      { code: "dx2", icd_version: "icd_version", present_on_admission: "poa2" },
    ],
  });
});

test("values that are spelled like column names do not displace a header", () => {
  expect(
    findHeader([
      ["concept_id", "domain_id", "vocabulary_id"],
      ["1", "Condition", "SNOMED"],
    ]),
  ).toBe(0);
  expect(
    findHeader([
      ["who", "", "what"],
      ["patient", "date", "code"],
      ["1", "2020-01-01", "I10"],
    ]),
  ).toBe(1);
});
