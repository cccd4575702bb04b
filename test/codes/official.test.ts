import { expect, it } from "vitest";
import { parseIcd } from "../../src/codes/icd.ts";
import { ageLimits, listingOf, sexLimit } from "../../src/codes/official.ts";
import { FEMALE, MALE, UNKNOWN_SEX } from "../../src/codes/sexes.ts";

it.each([
  [9, "complete", "038.9 008.45 486 585 585.9 V58.69 E849.0"],
  [9, "heading", "389 845 250 250.0 E849"],
  [9, "extended", "486.1"],
  [9, "category", "428.7"],
  [9, "unlisted", "019 V95"],
  [10, "complete", "I10 E11.9 N18.3 N18.31 U07.1 S72.001A T36.0X1A"],
  [10, "heading", "E11 E11.2 S72.0 E14 I64"],
  [10, "extended", "E11.900 I10.0"],
  [10, "category", "E14.9 E11.7"],
  [10, "unlisted", "A10 K39.1"],
])("lists these ICD-%i codes as %s", (version, listing, codes) => {
  expect(codes.split(" ").filter((code) => listingOf(parseIcd(code, version)) !== listing)).toEqual([]);
});

it.each([
  [9, FEMALE, "174 180.9 650 V27"],
  [9, UNKNOWN_SEX, "233 611.1 V10"],
  [10, FEMALE, "C50.911 N80.101 O24 Z3A"],
  [10, MALE, "C61 N40.0 R93.811"],
  [10, UNKNOWN_SEX, "C50 R93.8 R93.89 Z13.3 Z13.31 E14"],
])("limits these ICD-%i codes to sex %i", (version, sex, codes) => {
  expect(codes.split(" ").filter((code) => sexLimit(parseIcd(code, version)) !== sex)).toEqual([]);
});

it.each([
  [9, "765", [0, 0]],
  [9, "600.00", [15, Infinity]],
  [10, "O35", [9, 64]],
  [10, "Z38.00", [0, 0]],
  [10, "I25.10", [15, Infinity]],
  [10, "I25", [0, Infinity]],
])("allows ICD-%i %s at the ages %j", (version, code, ages) => {
  expect(ageLimits(parseIcd(code, version))).toEqual(ages);
});
