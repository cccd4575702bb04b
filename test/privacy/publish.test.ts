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
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const rounded = (count) => 5 * Math.round(count / 5);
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
  }));
}

test("a rule with few exceptions is published, with the measures of its rounded counts", async () => {
  const baskets = [
    ...times(96, ["A", "B"]),
    ...times(3, ["A"]),
    ...times(51, ["B"]),
    ...times(50, ["C"]),
    ...times(4, ["A", "C"]),
  ];
  const { rules, withheld } = publishModel(await fitAll(cohortOfBaskets(baskets)));
  const rule = sidesOf(rules).findIndex(({ left }) => left[0] === "A");
  expect([rules.counts[rule], MEASURES.confidence(rules, rule)]).toEqual([95, 95 / 105]);
  expect(describeWithheld(withheld)).toContain("2 rules");
});

test("patients, not visits, set the floor", async () => {
  const patient = (visits, codes) => ({ visits: times(visits, { codes }) });
  const patients = [patient(30, ["A", "B"]), ...times(12, patient(2, ["A", "C"])), ...times(12, patient(1, ["B"]))];
  const model = await fitAll(cohortOf(patients), { basket: "visit" });
  const pairs = (rules) =>
    sidesOf(rules)
      .map(({ left, right, count }) => `${left}${right} ${count}`)
      .sort();
  expect(pairs(model.rules)).toEqual(["AB 30", "AC 24", "BA 30", "CA 24"]);
  expect(pairs(publishModel(model).rules)).toEqual(["AC 25", "CA 25"]);
  const asFormat1 = publishModel({ ...model, rulePatients: undefined });
  expect([pairs(asFormat1.rules), asFormat1.withheld.notes]).toEqual([[], [expect.stringContaining("Fit it again")]]);
});

test("without patient ids, no text of the records is published, though the user's own names are", async () => {
  const visits = (row) => Array.from({ length: 12 }, (_, visit_id) => ({ visit_id, ...row }));
  const published = async (records, more) => publishModel(await fitAll(records, more));
  const typed = await published([...visits({ code: "Mrs Example" }), ...visits({ code: "44054006" })]);
  expect(typed.diseases.map(({ code }) => code)).toEqual(["44054006"]);
  expect(textOf(typed)).not.toContain("Example");
  expect(describeWithheld(typed.withheld)).toContain("patient id");

  const records = [
    ...visits({ code: "I10", description: "Mrs Example" }),
    ...visits({ code: "E11", description: "her son" }),
  ];
  const named = await published(records, { names: scratch.write("names.csv", "code,name\nE11,Zucker\n") });
  expect(named.diseases.map(({ name }) => name)).toEqual(["Zucker", "Essential (primary) hypertension"]);
  const withIds = await published(records.map((row) => ({ ...row, patient_id: row.visit_id })));
  expect(textOf(withIds)).toContain("Mrs Example");
});

test("no option names what was excluded", async () => {
  const records = Array.from({ length: 30 }, (_, patient_id) =>
    ["B20", "E11.2", "E11.9"].map((code) => ({ patient_id, code })),
  );
  const published = publishModel(await fitAll(records.flat(), { exclude: "B20,E11.2" }));
  expect(published.diseases.map(({ code }) => code)).toEqual(["E11"]);
  expect(textOf(published)).not.toMatch(/B20|E11\.?2/);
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

test("small exclusions, paths and unknown parts are kept back", async () => {
  const cohort = cohortOfBaskets([...times(40, ["A", "B"]), ...times(40, ["A"]), ...times(3, ["B"])]);
  cohort.summary.excluded = { "no code": 3, outpatient: 11 };
  const model = await fitAll(cohort);
  Object.assign(model.provenance.options, { a: "/home/me/w", b: "C:\\ward", c: ["ward.csv"], since: "03/04/2020" });
  const published = publishModel({ ...model, addedLater: "secret" });
  expect(published.provenance.cohort.excluded).toEqual({ "no code": null, outpatient: 10 });
  expect(published.diseases.map(({ patients }) => patients)).toEqual([80, 45]);
  expect(published.provenance.options).toMatchObject({ a: "(given)", b: "(given)", c: "(given)", since: "03/04/2020" });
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

test("exactly the rules of 11 patients are published, and no chance changes", () =>
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 30, max: 600 }), async (seed, size) => {
      const patients = randomPatients(seed, size);
      const baskets = patients.map(({ visits }) => visits.flatMap(({ codes }) => codes));
      const model = await fitAll(cohortOf(patients), { maxConsequent: 2 });
      const before = textOf(model);
      const published = publishModel(model);
      expect(textOf(model)).toBe(before);

      const having = (codes) => baskets.filter((basket) => codes.every((code) => basket.includes(code))).length;
      const isCommon = (code) => having([code]) > 10;
      const namesOf = (rules) => rules.map(({ left, right }) => `${left} ${right}`).sort();
      const kept = sidesOf(model.rules).filter(({ left, right }) => having([...left, ...right]) > 10);
      expect(namesOf(sidesOf(published.rules))).toEqual(namesOf(kept));
      for (const { left, right, count } of sidesOf(published.rules)) {
        // Where nearly all have one side, the count is raised to what the rounded sides must share.
        const least = rounded(having(left)) + rounded(having(right)) - rounded(size);
        expect(count).toBe(Math.max(least, rounded(having([...left, ...right]))));
      }
      expect(published.withheld.rules).toBe(ruleCount(model.rules) - ruleCount(published.rules));
      expect(published.withheld.links).toBe(model.links.links.length - published.links.links.length);
      expect(published.rules.codes).toEqual([..."ABCDEF"].filter(isCommon));
      expect(published.predictor.codes.every(isCommon)).toBe(true);

      const history = { visits: [{ codes: ["C", "E"] }, { codes: ["F", "B"] }], age: 50 };
      const [shown, exact] = [published, model].map((each) => createPredictor(each).predict(history).predictions);
      expect(shown).toMatchObject(exact.map(({ code, score }) => ({ code, score: expect.closeTo(score, 9) })));
    }),
    { seed: 5, numRuns: 25 },
  ));

test("a cohort of under 11 patients publishes no figure", async () => {
  const { provenance, diseases, rules } = publishModel(await fitAll(cohortOfBaskets(times(7, ["A"]))));
  expect(provenance.cohort).toMatchObject({ rows: null, patients: null, visits: null });
  expect([diseases, rules.basketCount]).toEqual([[], 0]);
});
