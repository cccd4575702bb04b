import * as fc from "fast-check";
import { expect, it } from "vitest";
import { createRuleRanker } from "../../src/prediction/rule-rankers.ts";
import { consequentStart, ruleCount } from "../../src/rules/rule-set.ts";
import { cohortOfBaskets } from "../support/cohorts.ts";
import { mineCohort } from "../support/stages.ts";
import { codesOf, historyFrom, WHOLE_LIST } from "./support.ts";

async function modelOf(baskets, options = {}, system = undefined) {
  const cohort = cohortOfBaskets(baskets, system);
  const { rules } = await mineCohort(cohort, undefined, { minCount: 1, minConfidence: 0, ...options });
  return { rules, coding: cohort.vocabulary.coding };
}

function plainRules(rules) {
  const printed = (start, end) => Array.from(rules.items.subarray(start, end), (item: number) => rules.codes[item]);
  return Array.from({ length: ruleCount(rules) }, (_, rule) => ({
    antecedent: printed(rules.starts[rule], consequentStart(rules, rule)),
    consequent: printed(consequentStart(rules, rule), rules.starts[rule + 1]),
    count: rules.counts[rule],
    confidence: rules.counts[rule] / rules.antecedentCounts[rule],
  }));
}

/** Each matching as docs/method.md words it, by a scan of every rule. */
const MATCHINGS = {
  backoff(rules, visits) {
    for (let mains = visits.slice(-6).map(([main]) => main); mains.length > 0; mains = mains.slice(1)) {
      const matched = rules.filter(({ antecedent }) => mains.every((main) => antecedent.includes(main)));
      if (matched.length > 0) return matched;
    }
    return [];
  },
  "within-history": (rules, visits) =>
    rules.filter(({ antecedent }) => antecedent.every((code) => visits.flat().includes(code))),
};

function listFrom(matched, visits) {
  return matched
    .flatMap(({ consequent, confidence, count }) => consequent.map((code) => ({ code, confidence, count })))
    .sort((a, b) => b.confidence - a.confidence || b.count - a.count || a.code.localeCompare(b.code))
    .filter(({ code }, i, all) => !visits.flat().includes(code) && all.findIndex((each) => each.code === code) === i);
}

const someOf = (letters, maxLength) => fc.uniqueArray(fc.constantFrom(...letters), { minLength: 1, maxLength });

it.each(Object.keys(MATCHINGS))("%s lists what a scan of every rule does", async (matching) => {
  const baskets = fc.array(someOf("abcdefgh", 6), { minLength: 5, maxLength: 30 });
  const histories = fc.array(fc.array(someOf("abcdefgz", 2), { maxLength: 8 }), { minLength: 20, maxLength: 20 });
  const options = fc.record({ minCount: fc.integer({ min: 1, max: 3 }), maxConsequent: fc.constantFrom(1, 2) });
  let listed = 0;
  const agrees = fc.property(baskets, options, histories, async (baskets, options, histories) => {
    const model = await modelOf(baskets, options);
    const rules = plainRules(model.rules);
    const rank = createRuleRanker(model, matching as never);
    for (const visits of histories) {
      const matched = MATCHINGS[matching](rules, visits);
      const { predictions } = rank({ visits: visits.map((codes) => ({ codes })) }, WHOLE_LIST);
      expect(predictions.map(({ code, confidence, rule }) => ({ code, confidence, count: rule.count }))).toEqual(
        listFrom(matched, visits),
      );
      for (const { rule, confidence } of predictions) expect(matched).toContainEqual({ ...rule, confidence });
      listed += predictions.length;
    }
  });
  await fc.assert(agrees, { seed: 1, numRuns: 25 });
  expect(listed).toBeGreaterThan(300);
});

it("matches a long history as a scan of every rule does", async () => {
  const codes = Array.from({ length: 36 }, (_, i) => `c${i + 10}`);
  const model = await modelOf(await fc.sample(someOf(codes, 6), { seed: 1, numRuns: 80 }), { maxConsequent: 2 });
  const rules = plainRules(model.rules);
  const rank = createRuleRanker(model, "within-history");
  for (const history of await fc.sample(fc.shuffledSubarray(codes, { minLength: 26, maxLength: 30 }), {
    seed: 1,
    numRuns: 5,
  })) {
    const { predictions } = rank({ visits: [{ codes: history }] }, WHOLE_LIST);
    expect(predictions.length).toBeGreaterThan(3);
    expect(predictions.map(({ code, confidence, rule }) => ({ code, confidence, count: rule.count }))).toEqual(
      listFrom(MATCHINGS["within-history"](rules, [history]), [history]),
    );
  }
});

it("looks back over six visits and no further", async () => {
  const rank = createRuleRanker(await modelOf([[..."abcdefgx"], [..."bcdefgy"]]), "backoff");
  expect(codesOf(rank(historyFrom("a/b/c/d/e/f/g")))).toEqual(["x", "y"]);
  expect(codesOf(rank(historyFrom("b/a/c/d/e/f/g")))).toEqual(["x"]);
});

it("names an unknown main diagnosis, and says that nothing matched", async () => {
  const rank = createRuleRanker(await modelOf([["a", "b"]]), "backoff");
  expect(rank(historyFrom("a / z"))).toMatchObject({
    predictions: [],
    unknownCodes: ["z"],
    notes: [expect.stringContaining("predicts nothing")],
  });
});

it("leaves out what the patient's sex rules out, and status codes if asked", async () => {
  const rank = createRuleRanker(await modelOf([["E11", "N40", "N95", "Z79"]], {}, "icd10"), "backoff");
  expect(codesOf(rank(historyFrom("E11", { sex: "female" })))).toEqual(["N95", "Z79"]);
  expect(codesOf(rank(historyFrom("E11", { sex: "male" }), { diseasesOnly: true }))).toEqual(["N40"]);
});
