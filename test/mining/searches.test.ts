import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { basketsOf, countItems } from "../../src/mining/baskets.ts";
import { ALGORITHMS } from "../../src/mining/options.ts";
import { shareSearch } from "../../src/mining/search/find-itemsets.ts";
import { HelperThreads } from "../../src/mining/search/helper-threads.ts";
import { ItemsetTrie } from "../../src/mining/search/itemset-trie.ts";
import { SEARCHES } from "../../src/mining/search/searches.ts";
import { takeStep } from "../../src/mining/search/shared-search.ts";
import { seededRandom } from "../../src/support/random.ts";
import { type BruteForceJob, bruteForceRules, ruleLines } from "../support/brute-force.ts";
import { cohortOfBaskets } from "../support/cohorts.ts";
import { mineCohort, mineRules } from "../support/stages.ts";

const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });

/** Few codes give dense baskets and many ties; more than 31 leave the low ranks' mask for runs. */
const jobs = fc.constantFrom(4, 9, 24, 45).chain((size) => {
  const codes = Array.from({ length: size }, (_, i) => `c${String(i).padStart(2, "0")}`);
  return fc.record({
    baskets: fc.array(fc.array(fc.constantFrom(...codes), { minLength: 1, maxLength: 7, size: "max" }), {
      minLength: 1,
      maxLength: 70,
      size: "max",
    }),
    weightTenths: maybe(fc.record(Object.fromEntries(codes.map((code) => [code, fc.constantFrom(0, 1, 2, 3, 7, 10)])))),
    minCount: fc.integer({ min: 1, max: 3 }),
    minWeightedTenths: fc.constantFrom(0, 1, 3, 6, 7, 10, 15, 21),
    minConfidencePercent: fc.constantFrom(0, 10, 28, 50, 100),
    maxLength: maybe(fc.integer({ min: 2, max: 5 })),
    maxConsequent: fc.constantFrom(1, 1, 2, 6),
    antecedent: maybe(fc.subarray(codes, { minLength: size >> 1 })),
    consequent: maybe(fc.subarray(codes, { minLength: size >> 1 })),
  });
});

function prepare(job: BruteForceJob) {
  const cohort = cohortOfBaskets(job.baskets);
  const weights = job.weightTenths && Float64Array.from(cohort.vocabulary.codes, (code) => job.weightTenths[code] / 10);
  const { minCount, maxLength, maxConsequent, antecedent, consequent } = job;
  const fractions = { minWeightedCount: job.minWeightedTenths / 10, minConfidence: job.minConfidencePercent / 100 };
  return { cohort, weights, options: { minCount, maxLength, maxConsequent, antecedent, consequent, ...fractions } };
}

describe("every search", () => {
  it("equals brute force, in the same order, with zero weights and exact ties", async () => {
    await fc.assert(
      fc.property(jobs, async (job) => {
        const { cohort, weights, options } = prepare(job);
        const results = [];
        for (const algorithm of ALGORITHMS) {
          results.push(
            ruleLines((await mineCohort(cohort, weights, { ...options, algorithm, threads: 1 })).rules).join("\n"),
          );
        }
        expect(results[0].split("\n").sort().join("\n")).toBe(bruteForceRules(job).join("\n"));
        expect(new Set(results).size).toBe(1);
      }),
      { seed: 1, numRuns: 80 },
    );
  });

  it.each(["lcm", "fp-tree"] as const)("equals brute force when %s is shared among threads", async (algorithm) => {
    await fc.assert(
      fc.property(jobs, async (job) => {
        const { cohort, weights, options } = prepare(job);
        const baskets = basketsOf(cohort);
        // A search this small would be over before a thread started, so the main thread does only half.
        async function findItemsets(plan) {
          const search = shareSearch(baskets, plan, algorithm);
          const trie = new ItemsetTrie(plan);
          const run = SEARCHES[algorithm].stepper(search.index, plan, trie);
          for (let i = 0; i < plan.items.length >> 1; i++) run(takeStep(search));
          const helpers = new HelperThreads(2);
          helpers.join(search);
          await helpers.addFindings(trie);
          return trie;
        }
        const { vocabulary } = cohort;
        const itemCounts = countItems(baskets, vocabulary.codes.length);
        const { rules } = await mineRules(
          { vocabulary, basketCount: job.baskets.length, itemCounts, findItemsets },
          weights,
          options,
        );
        expect(ruleLines(rules).sort()).toEqual(bruteForceRules(job));
        expect(ruleLines(rules)).toEqual(ruleLines((await mineCohort(cohort, weights, options)).rules));
      }),
      { seed: 2, numRuns: 3 },
    );
  });

  // Sizes at which columns are compacted, and at which equal baskets are merged.
  it.each([
    ["sparse", 6000, 7, 400, 4],
    ["dense", 9000, 14, 22, 900],
  ])("agrees with the FP-tree on many %s baskets", async (_, size, length, codes, minCount) => {
    const random = seededRandom(4);
    const cohort = cohortOfBaskets(
      Array.from({ length: size }, () => Array.from({ length }, () => `c${Math.floor(codes * random() ** 2)}`)),
    );
    const tenths = Float64Array.from(cohort.vocabulary.codes, () => (5 + Math.floor(random() * 6)) / 10);
    for (const [weights, options] of [
      [undefined, { minCount }],
      [undefined, { minCount, maxLength: 2 }],
      [tenths, { minWeightedCount: minCount * 0.8, maxLength: 4 }],
    ]) {
      const mine = async (algorithm) =>
        ruleLines((await mineCohort(cohort, weights, { ...options, minConfidence: 0, algorithm })).rules).join();
      const expected = await mine("fp-tree");
      expect(expected.length).toBeGreaterThan(2000);
      expect((await mine("lcm")) === expected).toBe(true);
    }
  });

  it("agrees with the others on baskets too long for brute force, whatever the threads", async () => {
    const random = seededRandom(3);
    const baskets = Array.from({ length: 3000 }, () =>
      Array.from({ length: 24 }, () => `c${Math.floor(90 * random() ** 1.5)}`),
    );
    const cohort = cohortOfBaskets(baskets);
    const weights = Float64Array.from(cohort.vocabulary.codes, () => Math.floor(random() * 5) / 4);
    const mine = async (options) => {
      const { rules } = await mineCohort(cohort, weights, { minWeightedCount: 17, minConfidence: 0.5, ...options });
      return Buffer.concat(
        [rules.items, rules.counts, rules.antecedentCounts].map((array) => Buffer.from(array.slice().buffer)),
      );
    };
    const expected = await mine({ algorithm: "apriori" });
    expect(expected.length).toBeGreaterThan(100_000);
    for (const options of [{ threads: 1 }, { threads: 2 }, { algorithm: "fp-tree", threads: 2 }]) {
      expect((await mine(options)).equals(expected)).toBe(true);
    }
  });
});
