import { expect, it } from "vitest";
import { chapterOf, isDisease, listPosition, sexOf } from "../../src/codes/traits.ts";
import { FEMALE, MALE, UNKNOWN_SEX } from "../../src/cohort/cohort.ts";

const coding = (system) => ({ system, group: "code" });

it.each([
  ["icd9", FEMALE, "174 180.9 218 233.1 650 648.21 V27 V10.43"],
  ["icd9", MALE, "175 185 600.00 752.51 V10.46"],
  ["icd9", UNKNOWN_SEX, "233 233.0 610 611.1 752 765.1 762 V10 V16.41 V25 V30"],
  ["icd10", FEMALE, "C53 C50.911 D07.1 N80 O24.4 O9A Z3A Z37.0"],
  ["icd10", MALE, "C61 C50.921 N40.0 N52 Q53"],
  ["icd10", UNKNOWN_SEX, "C50 C50.9 D05 D07 N62 N99 P00 P07.3 Q56 Z38 Z80.41"],
])("knows which %s codes belong to sex %i", (system, sex, codes) => {
  expect(codes.split(" ").filter((code) => sexOf(code, coding(system)) !== sex)).toEqual([]);
});

it("tells diseases from statuses and external causes, by version", () => {
  const codes = ["icd9:E880", "icd10:E88.0", "icd9:V10", "icd10:W19", "icd10:Z79", "icd10:U07.1", "icd9:999"];
  expect(codes.filter((code) => isDisease(code, coding("mixed")))).toEqual(["icd10:E88.0", "icd10:U07.1", "icd9:999"]);
  expect(isDisease("V10", coding("none"))).toBe(true);
});

it("places codes in their chapters", () => {
  expect(["D49", "D3A", "D50", "H59", "H60", "O9A", "U07"].map((code) => chapterOf(code, coding("icd10")))).toEqual([
    "Neoplasms",
    "Neoplasms",
    "Blood and immunity",
    "Eye",
    "Ear",
    "Pregnancy and childbirth",
    "Special purposes",
  ]);
  expect(chapterOf("E849", coding("icd9"))).toBe("External causes");
  expect(chapterOf("428", coding("none"))).toBeUndefined();
});

it.each([
  ["icd9", "001 250 999 V01 V91 E000 E030 E800 E999"],
  ["icd10", "A00 C4A C44 I1A I20 M1A M10 QA0 R00 Z99 U07"],
])("gives %s positions that rise from 0 to 1", (system, codes) => {
  const positions = codes.split(" ").map((code) => listPosition(code, coding(system)));
  expect(positions.every((position, i) => position > (positions[i - 1] ?? -1e-9) && position <= 1)).toBe(true);
});

it("gives a group the traits that all its codes share", () => {
  const grouper = [
    ["630-679", "pregnancy"],
    ["V22", "pregnancy"],
    ["174", "breast"],
    ["175", "breast"],
    ["V10", "past"],
  ];
  const grouped = { system: "icd9", group: "file", grouper };
  expect(["pregnancy", "breast"].map((group) => sexOf(group, grouped))).toEqual([FEMALE, UNKNOWN_SEX]);
  expect(["pregnancy", "past"].map((group) => isDisease(group, grouped))).toEqual([true, false]);
  expect(chapterOf("breast", grouped)).toBe("Neoplasms");
});
