import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createRuleFinder } from "../../src/publish/search/rule-query.ts";
import { redundancyOf } from "../../src/rules/prune.ts";
import { antecedentOf, consequentOf, ruleCount } from "../../src/rules/rule-set.ts";
import { seededRandom } from "../../src/support/random.ts";
import { cohortOfBaskets } from "../support/cohorts.ts";
import { mineCohort } from "../support/stages.ts";

const CODES = ["E10", "E11", "I10", "I50", "N18", "Z79"];
const random = seededRandom(3);
const baskets = Array.from({ length: 200 }, () => CODES.filter(() => random() < 0.5));
const cohort = cohortOfBaskets(baskets, "icd10");
const { rules } = await mineCohort(cohort, undefined, { minCount: 2, maxConsequent: 2 });
const diseases = rules.codes.map((code) => ({ code, name: "", patients: 20, isDisease: code !== "Z79" }));
const findRules = createRuleFinder({
  coding: cohort.vocabulary.coding,
  diseases,
  rules,
  redundant: redundancyOf(rules),
});

const rows = Array.from({ length: ruleCount(rules) }, (_, rule) => {
  const [left, right] = [antecedentOf, consequentOf].map((side) =>
    Array.from(side(rules, rule), (i) => rules.codes[i]),
  );
  const [count, ofLeft, ofRight] = [[...left, ...right], left, right].map(
    (codes) => baskets.filter((basket) => codes.every((code) => basket.includes(code))).length,
  );
  const all = [...left, ...right];
  return { rule, left, right, all, count, confidence: count / ofLeft, lift: (count * 200) / (ofLeft * ofRight) };
});

const redundant = rows.map((row) =>
  rows.some(
    (other) =>
      other.left.length < row.left.length &&
      other.left.every((code) => row.left.includes(code)) &&
      other.right.join() === row.right.join() &&
      other.confidence >= row.confidence,
  ),
);

test("filtering and sorting agree with going through the baskets", async () => {
  const typed = fc.subarray(["E1", "I50", "N18"], { maxLength: 2 }).map((terms) => terms.join(", "));
  const queries = fc.record(
    {
      search: typed,
      antecedent: typed,
      consequent: typed,
      minCount: fc.nat(30),
      minConfidence: fc.constantFrom(0.25, 0.5),
      minLift: fc.constant(1),
      maxLift: fc.constant(1.2),
      maxLength: fc.nat(5),
      diseasesOnly: fc.boolean(),
      hideRedundant: fc.boolean(),
      sort: fc.constantFrom("count", "lift", "confidence"),
      ascending: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  const holds = (codes, text = "") => text.split(", ").every((term) => codes.some((code) => code.startsWith(term)));
  await fc.assert(
    fc.property(queries, (query) => {
      const { minCount = 0, minConfidence = 0, minLift = 0, maxLift = 99, maxLength = 99, sort = "count" } = query;
      const expected = rows
        .filter(
          (row) =>
            holds(row.all, query.search) && holds(row.left, query.antecedent) && holds(row.right, query.consequent),
        )
        .filter((row) => row.count >= minCount && row.confidence >= minConfidence && row.all.length <= maxLength)
        .filter((row) => row.lift >= minLift && row.lift <= maxLift)
        .filter(
          (row) => !(query.diseasesOnly && row.all.includes("Z79")) && !(query.hideRedundant && redundant[row.rule]),
        )
        .sort((a, b) => (query.ascending ? 1 : -1) * (a[sort] - b[sort]));
      expect([...findRules(query)]).toEqual(expected.map(({ rule }) => rule));
    }),
    { seed: 1, numRuns: 400 },
  );
});
