import { expect, it } from "vitest";
import { compareMethods } from "../../src/evaluation/compare.ts";
import { estimateShare } from "../../src/evaluation/estimates.ts";
import { weightVerdict } from "../../src/evaluation/wording.ts";
import { wilsonInterval } from "../../src/statistics/wilson.ts";

const NO_RULES = { starts: Int32Array.of(0), counts: new Int32Array() };
const LETTERS = [..."abcdefghijklmnop"];

/** A method that looks up its list by the history's one code. */
const methodOf = (name, lists) => ({
  name,
  rules: NO_RULES,
  predict: ({ visits }, { top }) => ({
    predictions: [...(lists[visits[0].codes[0]] ?? "")].slice(0, top).map((code) => ({ code, confidence: 0.25 })),
  }),
});
const frequency = {
  name: "frequency",
  predict: (_history, { top }) => ({ predictions: LETTERS.slice(0, top).map((code) => ({ code, probability: 0.1 })) }),
};

/** Twenty patients of each kind. */
const casesOf = (kinds) =>
  kinds
    .flatMap(([code, outcome, traits]) =>
      Array(20).fill({ history: { visits: [{ codes: [code] }], ...traits }, outcome: [...outcome] }),
    )
    .map((each, patient) => ({ ...each, patient }));

const cases = casesOf([
  ["first", "az", { sex: "female", age: 70 }],
  ["fourth", "b", { sex: "female", age: 30 }],
  ["twelfth", "l", { sex: "male", age: 70 }],
  ["no list", "a", { sex: "male" }],
  ["first", "", {}],
]);
const lists = { first: "ab", fourth: "xyzb", twelfth: "abcdefghijkl" };
const methods = [frequency, methodOf("arm", lists)];
const valuesOf = (hitRate) => Object.values(hitRate).map(({ value }) => value);

it("gives the figures that follow from the definitions", async () => {
  const result = await compareMethods(methods, cases, {});
  const [baseline, arm] = result.methods;
  expect(result).toMatchObject({ histories: 100, cases: 80 });
  expect(valuesOf(arm.hitRate)).toEqual([0.25, 0.25, 0.5, 0.5, 0.75]);
  expect(arm.hitRate[10]).toEqual(wilsonInterval(40, 80));
  expect(arm).toMatchObject({ recall: { 10: 0.375, any: 0.625 }, meanListLength: 4.5, coverage: 0.75 });
  expect(valuesOf(baseline.hitRate)).toEqual([0.5, 0.75, 0.75, 0.75, 0.75]);
  // With 2, 4, 12 and 0 places, the baseline finds a, b and l, and then nothing.
  expect(arm.baselineAtSameLength).toBe(0.75);
  expect(arm.seconds).toBeUndefined();
});

it("judges calibration on the short lists, those after which nothing followed too", async () => {
  const { calibration } = (await compareMethods(methods, cases, {})).methods[1];
  const total = (of) => calibration.bins.reduce((sum, bin) => sum + of(bin) * bin.size, 0);
  expect(total(() => 1)).toBe(20 * (2 + 4 + 10 + 2));
  expect(total((bin) => bin.observed)).toBeCloseTo(40);
  expect(calibration.error).toBeCloseTo(total((bin) => Math.abs(bin.observed - 0.25)) / 360);
});

it("gives results by sex and age band, but not for a small group", async () => {
  const children = casesOf([["first", "a", { age: 5 }]]).map((each, i) => ({ ...each, patient: 100 + (i >> 1) }));
  const { subgroups } = (await compareMethods(methods, [...cases, ...children], {})).methods[1];
  expect(subgroups.map(({ group, cases, hitRate }) => [group, cases, hitRate[10].value])).toEqual([
    ["female", 40, 1],
    ["male", 40, 0],
    ["18-44", 20, 1],
    ["65-79", 40, 0.5],
  ]);
});

it("takes a patient's repeated cases for no more evidence than one", () => {
  const repeated = Array.from({ length: 200 }, (_, i) => ({ patient: i >> 2 }));
  const share = estimateShare(repeated, Int32Array.from(repeated.keys()), (i) => Number(i < 80));
  expect(share.low).toBeCloseTo(wilsonInterval(20, 50).low, 10);
});

it("says when weights help and when they harm", async () => {
  const better = { ...lists, "no list": "a" };
  const contrasted = [
    frequency,
    methodOf("backoff", better),
    methodOf("backoff-unweighted", lists),
    methodOf("arm-weighted", lists),
    methodOf("arm", better),
  ];
  expect(weightVerdict(await compareMethods(contrasted, cases, {}))).toMatch(
    "with back-off they help, at +25.0 (+15.5 to +34.5) points; with plain matching they harm, at -25.0",
  );
});
