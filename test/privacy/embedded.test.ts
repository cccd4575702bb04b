import { beforeAll, expect, test } from "vitest";
import { report } from "../../src/api/report.ts";
import { syntheticRecords } from "../../src/api/synthetic.ts";
import { embeddedModel } from "../support/report.ts";

let model: Awaited<ReturnType<typeof report>>["model"];
let embedded: ReturnType<typeof embeddedModel>;

beforeAll(async () => {
  const made = await report(syntheticRecords({ patients: 1500 }), { minCount: 4, maxLength: 2 });
  [model, embedded] = [made.model, embeddedModel(made.html)];
});

/** By the path of each field, such as "links.links.count": all the numbers in it. */
function numbersIn(part, path = "", found = new Map()) {
  if (typeof part === "number")
    found
      .set(path, found.get(path) ?? [])
      .get(path)
      .push(part);
  if (typeof part !== "object" || part === null) return found;
  const isList = Array.isArray(part) || ArrayBuffer.isView(part);
  for (const [key, child] of Object.entries(part))
    numbersIn(child, isList ? path : `${path}.${key}`.replace(/^\./, ""), found);
  return found;
}

/** Fields whose whole numbers count no patients, visits or cases. Any other that is not rounded is a leak. */
const NOT_OF_PATIENTS = [
  /^(?:withheld|provenance\.options|ruleOptions|weights\.network)\./,
  /^(?:provenance\.cohort\.codes|redundant|links\.tested|diseases\.weight)$/,
  /^rules\.(?:starts|items|consequentSizes|qValues|weights|candidates)$/,
  /^links\.links\.(?:median(?:Days|Visits)|directionP|(?:crudeR|r)iskRatio(?:Low|High)?|personYears)$/,
  /^predictor\.(?:otherPeriods\.)?(?:coefficients\.|sparseGroups$|rules\.(?:starts|consequents)$)/,
  /\.horizonDays$/,
  /^evaluation\.split\.folds$/,
  /^evaluation\.methods\.(?:rules|ruleSizes)$/,
  /^evaluation\..*\.(?:meanListLength|coverage|predicted|value|high)$/,
];

const fieldsWithExactCounts = (whole) =>
  [...numbersIn(whole)]
    .filter(([, numbers]) => numbers.some((number) => Number.isInteger(number) && (number % 5 !== 0 || number === 5)))
    .map(([path]) => path)
    .filter((path) => !NOT_OF_PATIENTS.some((pattern) => pattern.test(path)));

test("every count in a report is rounded, and none is small, unlike its model's", () => {
  expect(fieldsWithExactCounts(model)).toEqual(
    expect.arrayContaining(["rules.counts", "profiles.cases", "predictor.otherPeriods.rules.counts"]),
  );
  expect(fieldsWithExactCounts(embedded)).toEqual([]);
});

test("every rule and link of 11 patients is there, and so are both sexes", () => {
  expect(embedded.rules.counts).toHaveLength(model.rules.counts.filter((count) => count >= 11).length);
  expect(model.links.links.length).toBeGreaterThan(0);
  expect(embedded.links.links).toHaveLength(model.links.links.length);
  expect(embedded.profiles.map(({ group }) => group)).toEqual(expect.arrayContaining(["female", "male"]));
});
