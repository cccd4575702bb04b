import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ALGORITHMS } from "../../src/mining/options.ts";
import { measureAll } from "../../src/rules/measures.ts";
import { ruleCount } from "../../src/rules/rule-set.ts";
import { seededRandom } from "../../src/support/random.ts";
import { ruleLines } from "../support/brute-force.ts";
import { cohortOfBaskets } from "../support/cohorts.ts";
import { mineCohort } from "../support/stages.ts";

const repeat = (times: number, basket: string) => Array.from({ length: times }, () => basket.split(" "));

async function mine(baskets: string[][], options = {}, weightOf?: (code: string) => number) {
  const cohort = cohortOfBaskets(baskets);
  const notices = [];
  const weights = weightOf && Float64Array.from(cohort.vocabulary.codes, weightOf);
  const mined = await mineCohort(cohort, weights, { ...options, onNotice: (notice) => notices.push(notice) });
  return { ...mined, lines: ruleLines(mined.rules), notices };
}

describe("a threshold", () => {
  const sevenOf25 = [...repeat(7, "a b"), ...repeat(18, "a")];

  it.each([
    [{ minSupport: 0.28 }, { minSupport: "0.2800000000000000001" }],
    [{ minSupport: "28%" }, { minSupport: "28.01%" }],
    [{ minWeightedSupport: 0.028 }, { minWeightedSupport: "0.0280000000000000001" }],
    [{ minWeightedCount: 0.7 }, { minWeightedCount: "0.7000000000000000001" }],
    [
      { minCount: 1, minConfidence: 0.28 },
      { minCount: 1, minConfidence: "0.2800000000000000001" },
    ],
  ])("keeps a rule that is exactly on it, and none just below: %j", async (met, missed) => {
    expect((await mine(sevenOf25, met, () => 0.1)).lines).toContain("a → b 7 25 7");
    expect((await mine(sevenOf25, missed, () => 0.1)).lines).not.toContain("a → b 7 25 7");
  });

  it("applies beside every other that is given", async () => {
    expect((await mine(sevenOf25, { minCount: 8, minSupport: 0.1 })).lines).toEqual([]);
    expect((await mine(sevenOf25, { minCount: 1, minWeightedCount: 1, minWeightedSupport: 0.3 })).lines).toEqual([]);
    expect((await mine(sevenOf25, { minWeightedCount: 1 })).lines).toHaveLength(2);
  });

  it.each([0, 5, "150%"])("of support %s gets a message on the unit", async (minSupport) => {
    await expect(mine(sevenOf25, { minSupport })).rejects.toThrow(/minSupport takes a fraction of the baskets/);
  });

  it.each(ALGORITHMS)("on weighted support loses no pair whose lighter item fails alone (%s)", async (algorithm) => {
    const baskets = "12345 134 235 1245 2345 135 24 123 345 124".split(" ").map((basket) => [...basket]);
    const weights = { 1: 0.4, 2: 0.7, 3: 1, 4: 0.5, 5: 0.45 };
    const { rules, lines } = await mine(
      baskets,
      { minWeightedCount: 3, maxLength: 2, algorithm },
      (code) => weights[code],
    );
    const weighted = measureAll(rules, "weighted_count");
    const pairs = lines.map((line, rule) => [line[0], line[4], weighted[rule].toFixed(3)]).filter(([a, b]) => a < b);
    expect(pairs.map(String).sort()).toEqual(["2,3,3.400", "2,4,3.000", "3,4,3.000", "3,5,3.625"]);
    expect(lines).toContain("5 → 3 5 6 7");
  });

  it("that nothing reaches gives no rules and the highest count", async () => {
    const { lines, notices } = await mine([...sevenOf25, ...repeat(3, "a c")], { minCount: 20 });
    expect(lines).toEqual([]);
    expect(notices.join()).toMatch(/highest count of any pair is 7\b/);
  });

  it("whose result cannot fit is refused with one that can", async () => {
    const long = Array.from({ length: 40 }, (_, i) => `c${i}`);
    const baskets = [long, ...repeat(2, "a b")];
    const memoryLimit = process.memoryUsage.rss() + 3e8;
    await expect(mine(baskets, { minCount: 1, memoryLimit })).rejects.toThrow(
      /minCount: 2 yields 2 rules.*maxLength: 3/,
    );
    expect(ruleCount((await mine([long], { minCount: 1, maxLength: 3 })).rules)).toBe(40 * 39 + (40 * 39 * 38) / 2);
  });
});

describe("the automatic threshold", () => {
  it("is the lowest that yields at most so many rules, and can be given again", async () => {
    const cases = fc.record({ seed: fc.nat(), maxRules: fc.integer({ min: 1, max: 900 }), weighted: fc.boolean() });
    await fc.assert(
      fc.property(cases, async ({ seed, maxRules, weighted }) => {
        const random = seededRandom(seed);
        const baskets = Array.from({ length: 600 }, () =>
          Array.from({ length: 6 }, () => `${Math.floor(25 * random() ** 2)}`),
        );
        const weightOf = weighted ? (code) => ((Number(code) + seed) % 5) / 5 : undefined;
        const all = await mine(baskets, { minCount: 11 }, weightOf);
        const values = Array.from(measureAll(all.rules, "weighted_count"), (value) => Math.round(value * 1e6));
        const firstDropped = values.toSorted((a, b) => b - a)[maxRules] ?? -1;
        const { lines, thresholds } = await mine(baskets, { maxRules }, weightOf);
        expect(lines.toSorted()).toEqual(all.lines.filter((_, rule) => values[rule] > firstDropped).sort());
        expect((await mine(baskets, thresholds, weightOf)).lines.sort()).toEqual(lines.toSorted());
      }),
      { seed: 4, numRuns: 25 },
    );
  });

  it("stops just above a cliff of identical long baskets, and says what it chose", async () => {
    const long = Array.from({ length: 40 }, (_, i) => `c${i}`).join(" ");
    const memoryLimit = process.memoryUsage.rss() + 3e8;
    const { lines, notices } = await mine([...repeat(30, long), ...repeat(31, "a b")], { memoryLimit });
    expect(lines.sort()).toEqual(["a → b 31 31 31", "b → a 31 31 31"]);
    expect(notices[0]).toContain("minCount: 31");
  });
});
