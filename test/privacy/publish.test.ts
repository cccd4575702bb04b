import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fit } from "../../src/api/fit.ts";
import { pack } from "../../src/model/pack.ts";
import { createPredictor } from "../../src/prediction/predictor.ts";
import { describeWithheld } from "../../src/publish/public-model.ts";
import { publishModel } from "../../src/publish/publish.ts";
import { MEASURES } from "../../src/rules/measures.ts";
import { antecedentOf, consequentOf, ruleCount } from "../../src/rules/rule-set.ts";
import { seededRandom } from "../../src/support/random.ts";
import { cohortOf, cohortOfBaskets } from "../support/cohorts.ts";

const isSmall = (count) => count >= 1 && count <= 10;
const times = (count, codes) => Array.from({ length: count }, () => codes);
const fitAll = (cohort, more = {}) =>
  fit(cohort, { weights: "none", minCount: 1, minConfidence: 0, maxLength: 3, ...more });
const textOf = (model) => Buffer.from(pack(model)).toString();

function sidesOf(rules) {
  const codesOf = (items) => Array.from(items, (item) => rules.codes[item]);
  return Array.from({ length: ruleCount(rules) }, (_, rule) => ({
    left: codesOf(antecedentOf(rules, rule)),
    right: codesOf(consequentOf(rules, rule)),
    count: rules.counts[rule],
    q: MEASURES.q_value(rules, rule),
  }));
}

test("a count of 95 with confidence 0.95 is withheld like a count of 5, and that is said", async () => {
  const others = [...times(50, ["B"]), ...times(50, ["C"])];
  const publishedWith = async (exceptions) =>
    publishModel(await fitAll(cohortOfBaskets([...times(95, ["A", "B"]), ...times(exceptions, ["A"]), ...others])));
  const revealing = await publishedWith(5);
  expect(ruleCount(revealing.rules)).toBe(0);
  expect(describeWithheld(revealing.withheld)).toContain("2 rules");
  for (const exceptions of [0, 11]) expect(ruleCount((await publishedWith(exceptions)).rules)).toBe(2);
});

test("stray text and rare codes are nowhere in a published model", async () => {
  const baskets = [
    ...times(40, ["E11", "I10"]),
    ...times(40, ["J45"]),
    ...times(10, ["E11", "B20"]),
    ["I10", "ring Mrs Example"],
  ];
  const cohort = cohortOfBaskets(baskets);
  cohort.vocabulary.names = new Map([["B20", "A rare name"]]);
  cohort.vocabulary.coding.grouper = [["seen with her son", "ring Mrs Example"]];
  const model = await fitAll(cohort);
  for (const secret of ["B20", "A rare name", "Mrs Example", "her son"]) {
    expect([textOf(model).includes(secret), textOf(publishModel(model)).includes(secret)]).toEqual([true, false]);
  }
  expect(publishModel(model).withheld.diseases).toBe(2);
});

test("small exclusions, nearly universal diseases, paths and unknown parts are kept back", async () => {
  const cohort = cohortOfBaskets([...times(40, ["A", "B"]), ...times(40, ["A"]), ...times(3, ["B"])]);
  cohort.summary.excluded = { "no code": 3, outpatient: 11 };
  const model = await fitAll(cohort);
  Object.assign(model.provenance.options, { a: "/home/me/w", b: "C:\\ward", c: ["ward.csv"], since: "03/04/2020" });
  const published = publishModel({ ...model, addedLater: "secret" });
  expect(published.provenance.cohort.excluded).toEqual({ "no code": null, outpatient: 11 });
  expect(published.diseases.map(({ patients }) => patients)).toEqual([null, 43]);
  expect(published.provenance.options).toMatchObject({ a: "(given)", b: "(given)", c: "(given)", since: "03/04/2020" });
  expect(published.withheld.figures).toBeGreaterThanOrEqual(2);
  expect(textOf(published)).not.toContain("secret");
});

function randomPatients(seed, size) {
  const random = seededRandom(seed);
  const chances = { A: 0.8, B: 0.3, C: 0.2, D: 0.1, E: 0.02, F: 0.005 };
  return Array.from({ length: size }, () => {
    let last = [];
    const visits = [0, 1, 2].map((day) => {
      last = Object.keys(chances).filter(
        (code) => random() < (code === "D" && last.includes("C") ? 0.8 : chances[code]),
      );
      return { codes: last.length > 0 ? last : ["B"], day, age: 20 + 70 * random() };
    });
    return { sex: random() < 0.5 ? "female" : "male", visits };
  });
}

test("exactly the rules whose recounted tables have no small cell are published, and predictions do not change", () =>
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 30, max: 600 }), async (seed, size) => {
      const patients = randomPatients(seed, size);
      const baskets = patients.map(({ visits }) => visits.flatMap(({ codes }) => codes));
      const model = await fitAll(cohortOf(patients), { maxConsequent: 2 });
      const before = textOf(model);
      const published = publishModel(model);
      expect(textOf(model)).toBe(before);

      const having =
        (codes, wanted = true) =>
        (basket) =>
          codes.every((code) => basket.includes(code)) === wanted;
      const isSafe = ({ left, right }) =>
        [true, false].every((a) =>
          [true, false].every((b) => !isSmall(baskets.filter(having(left, a)).filter(having(right, b)).length)),
        );
      const isCommon = (code) => baskets.filter(having([code])).length > 10;
      expect(sidesOf(published.rules)).toEqual(sidesOf(model.rules).filter(isSafe));
      expect(published.withheld.rules).toBe(ruleCount(model.rules) - ruleCount(published.rules));
      expect(published.withheld.links).toBe(model.links.links.length - published.links.links.length);
      expect(published.rules.codes).toEqual([..."ABCDEF"].filter(isCommon));
      expect(published.predictor.codes.every(isCommon)).toBe(true);

      const { counts, totals } = published.predictor.rules;
      expect([...counts, ...totals.map((total, rule) => total - counts[rule])].filter(isSmall)).toEqual([]);
      const history = { visits: [{ codes: ["C", "E"] }, { codes: ["F", "B"] }], age: 50 };
      expect(createPredictor(published).predict(history)).toEqual(createPredictor(model).predict(history));
    }),
    { seed: 5, numRuns: 25 },
  ));

test("a cohort of under 11 patients publishes no figure", async () => {
  const { provenance, diseases, rules } = publishModel(await fitAll(cohortOfBaskets(times(7, ["A"]))));
  expect(provenance.cohort).toMatchObject({ rows: null, patients: null, visits: null });
  expect([diseases, rules.basketCount]).toEqual([[], 0]);
});
