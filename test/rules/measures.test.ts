import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { adjustedOddsRatios } from "../../src/rules/adjusted-odds.ts";
import { MEASURES, measureAll } from "../../src/rules/measures.ts";
import { pruneRules } from "../../src/rules/prune.ts";
import { antecedentOf, consequentOf, ruleSizes } from "../../src/rules/rule-set.ts";
import { bruteForceRules, ruleLines } from "../support/brute-force.ts";
import { cohortOf, cohortOfBaskets } from "../support/cohorts.ts";
import { mineCohort } from "../support/stages.ts";

const repeat = (times: number, basket: string) => Array.from({ length: times }, () => basket.split(" "));
const mine = async (baskets: string[][], options = {}) =>
  (await mineCohort(cohortOfBaskets(baskets), undefined, options)).rules;
const smallBaskets = fc.array(fc.subarray([..."abcdef"], { minLength: 1 }), {
  minLength: 1,
  maxLength: 25,
  size: "max",
});

describe("measures", () => {
  it("match the published example of 100 people", async () => {
    const rules = await mine([...repeat(50, "A B"), ...repeat(30, "A"), ...repeat(20, "B")], { antecedent: "A" });
    const expected = {
      support: 0.5,
      support_ratio: 0.875,
      confidence: 0.625,
      lift: 0.893,
      leverage: -0.06,
      conviction: 0.8,
      expected_count: 56,
    };
    for (const [name, value] of Object.entries(expected)) expect(MEASURES[name](rules, 0), name).toBeCloseTo(value, 3);
  });

  it("treat a code that is in every basket like any other", async () => {
    const rules = await mine([...repeat(3, "all b"), ...repeat(2, "all c")], { minCount: 3 });
    expect(ruleLines(rules).sort()).toEqual(["all → b 3 5 3", "b → all 3 3 5"]);
    expect([...measureAll(rules, "lift")]).toEqual([1, 1]);
  });

  it("count as a q-value's family every rule that the constraints allow", async () => {
    const side = fc.subarray([..."abcdef"], { minLength: 1 });
    await fc.assert(
      fc.property(side, side, fc.integer({ min: 1, max: 4 }), async (antecedent, consequent, maxConsequent) => {
        const rules = await mine([[..."abcdef"]], { minCount: 1, antecedent, consequent, maxConsequent });
        for (let length = 2; length <= 7; length++)
          expect(rules.candidates[length]).toBeCloseTo(ruleSizes(rules)[length] ?? 0);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  it("adjust p for rules that missed the thresholds too", async () => {
    const rules = await mine([...repeat(12, "a b"), ...repeat(9, "c"), ...repeat(9, "d")], { minCount: 12 });
    expect(measureAll(rules, "q_value")[0] / measureAll(rules, "p_value")[0]).toBeCloseTo((4 * 3) / 2);
  });

  it("lose an association that age alone explains, once adjusted", async () => {
    const group = (age: number, counts: Record<string, number>) =>
      Object.entries(counts).flatMap(([basket, times]) =>
        repeat(times, basket).map((codes) => ({ visits: [{ codes, age }] })),
      );
    const cohort = cohortOf([
      ...group(30, { "a b": 1, a: 9, b: 9, c: 81 }),
      ...group(80, { "a b": 64, a: 16, b: 16, c: 4 }),
    ]);
    const { rules } = await mineCohort(cohort, undefined, { antecedent: "a" });
    expect(MEASURES.odds_ratio(rules, 0)).toBeCloseTo((65 * 85) / (25 * 25));
    expect((await adjustedOddsRatios(rules, cohort, {}))[0].value).toBeCloseTo(1, 10);
  });
});

describe("pairs", () => {
  it("are all those expected often enough, seen together or not", async () => {
    await fc.assert(
      fc.property(smallBaskets, fc.constantFrom(0, 1, 2.5), async (baskets, minExpected) => {
        const count = (...codes) => baskets.filter((basket) => codes.every((code) => basket.includes(code))).length;
        const codes = [...new Set(baskets.flat())].sort();
        const expected = codes.flatMap((a) =>
          codes
            .filter((b) => a !== b && count(a) * count(b) >= minExpected * baskets.length)
            .map((b) => `${a} → ${b} ${count(a, b)} ${count(a)} ${count(b)}`),
        );
        expect(ruleLines(await mine(baskets, { pairs: true, minExpected }))).toEqual(expected);
      }),
      { seed: 2, numRuns: 40 },
    );
  });

  it("obey thresholds that are given", async () => {
    const baskets = [...repeat(4, "a b"), ...repeat(6, "a c"), ...repeat(9, "d")];
    const rules = await mine(baskets, { pairs: true, minExpected: 0, minCount: 2, minConfidence: 0.5 });
    expect(ruleLines(rules)).toEqual(bruteForceRules({ baskets, minCount: 2, minConfidencePercent: 50 }));
  });
});

describe("pruning", () => {
  it("takes a longer rule that only ties its parent for redundant", async () => {
    const baskets = [
      ...repeat(2, "a b y"),
      ...repeat(2, "a b"),
      ...repeat(1, "a y"),
      ...repeat(1, "a"),
      ...repeat(9, "b"),
    ];
    const options = { minCount: 1, consequent: "y" };
    expect(ruleLines(await mine(baskets, options))).toContain("a|b → y 2 4 3");
    expect(ruleLines(await mine(baskets, { ...options, prune: "redundant" })).sort()).toEqual([
      "a → y 3 6 3",
      "b → y 2 13 3",
    ]);
  });

  it("keeps just the rules that beat every shorter one", async () => {
    await fc.assert(
      fc.property(smallBaskets, fc.constantFrom(0, 0.5), async (baskets, minConfidence) => {
        const rules = await mine(baskets, { minCount: 1, maxConsequent: 2, minConfidence });
        const all = Array.from(rules.counts, (_, rule) => ({
          left: [...antecedentOf(rules, rule)],
          right: consequentOf(rules, rule).join(),
          confidence: MEASURES.confidence(rules, rule),
        }));
        const beats = (shorter, rule) =>
          shorter !== rule &&
          shorter.right === rule.right &&
          shorter.confidence >= rule.confidence &&
          shorter.left.every((item) => rule.left.includes(item));
        const expected = ruleLines(rules).filter((_, rule) => !all.some((other) => beats(other, all[rule])));
        expect(ruleLines(pruneRules(rules, "redundant"))).toEqual(expected);
      }),
      { seed: 3, numRuns: 40 },
    );
  });

  it("drops insignificant rules and leaves the q-values of the rest as they were", async () => {
    const baskets = [...repeat(40, "a b"), ...repeat(11, "a b c"), ...repeat(11, "c"), ...repeat(40, "d")];
    const all = await mine(baskets, { maxLength: 2 });
    const pruned = await mine(baskets, { maxLength: 2, prune: "insignificant" });
    expect(ruleLines(all)).toHaveLength(6);
    expect(ruleLines(pruned).sort()).toEqual(["a → b 51 51 51", "b → a 51 51 51"]);
    expect(measureAll(pruned, "q_value")[0]).toBe(Math.min(...measureAll(all, "q_value")));
  });
});
