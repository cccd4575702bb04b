import { beforeAll, expect, test } from "vitest";
import { report } from "../../src/api/report.ts";
import { syntheticRecords } from "../../src/api/synthetic.ts";
import { embeddedModel } from "../support/report.ts";

const isSmall = (count) => count >= 1 && count <= 10;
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

/** Fields that may hold a whole number from 1 to 10, since they count no patients. Any other that does is a leak. */
const NOT_OF_PATIENTS = [
  /^(?:withheld|provenance\.options|ruleOptions|weights\.network)\./,
  /^rules\.(?:starts|items|consequentSizes|qValues)$/,
  /^redundant$/,
  /^links\.links\.(?:medianDays|medianVisits|directionP|risk|crudeRiskRatio)$/,
  /^predictor\.(?:coefficients\.|sparseGroups$|rules\.(?:starts|consequents)$)/,
  /^evaluation\.split\.folds$/,
  /^evaluation\.methods\.(?:rules|ruleSizes)$/,
  /^evaluation\..*\.(?:meanListLength|coverage|predicted|value|high)$/,
];

const fieldsWithSmallCounts = (whole) =>
  [...numbersIn(whole)]
    .filter(([, numbers]) => numbers.some((number) => Number.isInteger(number) && isSmall(number)))
    .map(([path]) => path)
    .filter((path) => !NOT_OF_PATIENTS.some((pattern) => pattern.test(path)));

test("no field of a report holds a count from 1 to 10, though its model's do", () => {
  expect(fieldsWithSmallCounts(model)).toEqual(expect.arrayContaining(["rules.counts", "profiles.cases"]));
  expect(fieldsWithSmallCounts(embedded)).toEqual([]);
});

test("nor does one rule, link, reason or hit rate give one by subtraction", () => {
  const { rules, links, predictor, evaluation } = embedded;
  const derived = {
    rules: Array.from(rules.counts, (both, rule) => {
      const [left, right] = [rules.antecedentCounts[rule], rules.consequentCounts[rule]];
      return [left - both, right - both, rules.basketCount - left - right + both];
    }),
    links: links.links.map((link) => [link.exposed - link.count, link.unexposed - link.unexposedCount]),
    reasons: Array.from(predictor.rules.totals, (total, rule) => total - predictor.rules.counts[rule]),
    hits: evaluation.methods
      .flatMap((method) => [{ ...method, cases: evaluation.cases }, ...method.subgroups])
      .flatMap(({ hitRate, cases }) =>
        Object.values(hitRate).flatMap((rate) => (rate ? [rate.value * cases, (1 - rate.value) * cases] : [])),
      )
      .map(Math.round),
  };
  for (const [part, counts] of Object.entries(derived)) {
    expect([part, counts.length > 0, counts.flat().filter(isSmall)]).toEqual([part, true, []]);
  }
});
