import { describe, expect, it } from "vitest";
import { antecedentOf, consequentOf, ruleCount } from "../../src/rules/rule-set.ts";
import { syntheticPatients } from "../../src/synthetic/patients.ts";
import { cohortOf } from "../support/cohorts.ts";
import { evaluateCohort, learnRuleMethods, splitCohort } from "../support/stages.ts";

function hospital(size) {
  const source = syntheticPatients(7);
  return Array.from({ length: size }, () => {
    const patient = source.next().value;
    const visits = patient.visits.map((visit) => ({ ...visit, codes: visit.codes.map((code) => code.slice(0, 3)) }));
    return { ...patient, visits };
  });
}

const patients = hospital(1200);
const cohort = cohortOf(patients, "icd10");
const QUICK = { maxRules: 300, threads: 1, target: "next-visit" };
const named = ({ methods }, name) => methods.find((method) => method.name === name);
const rulesOf = (rules) =>
  Array.from(rules.counts, (count, rule) => ({
    text: [antecedentOf(rules, rule), consequentOf(rules, rule)].join(" > "),
    count,
    confidence: count / rules.antecedentCounts[rule],
  }));

/** A code that foretells another only on the test side: a method that lists it there has peeked. */
const secret = (day) => [
  { codes: ["Q01"], day },
  { codes: ["Q02"], day: day + 30 },
];
const hitRates = ({ methods }) => methods.map(({ hitRate }) => hitRate.any.value);

describe("nothing is learned from the test side", () => {
  it("when it is split by patient", async () => {
    const heldOut = new Set(splitCohort({ ...cohort, patientIds: [...patients.keys()] }, {})[0].test.patientIds);
    const changed = patients.map((patient, i) => (heldOut.has(i) ? { visits: secret(18_000) } : patient));
    const before = await evaluateCohort(cohort, QUICK);
    const after = await evaluateCohort(cohortOf(changed, "icd10"), QUICK);
    expect(after.split).toMatchObject({ by: "patient", trainPatients: 960, testPatients: 240 });
    expect(new Set(hitRates(after))).toEqual(new Set([0]));
    expect(after.methods.map((method) => method.ruleSizes)).toEqual(before.methods.map((method) => method.ruleSizes));
    expect(Math.min(...hitRates(before))).toBeGreaterThan(0.04);
  });

  it("when it is split by date", async () => {
    const day = Date.UTC(2030, 0, 1) / 86_400_000;
    const later = Array.from({ length: 100 }, (_, i) => ({ visits: secret(day + (i % 2 ? -30 : 0)) }));
    const result = await evaluateCohort(cohortOf([...patients, ...later], "icd10"), {
      ...QUICK,
      splitDate: "2030",
      dataEnd: "2031",
    });
    expect(result).toMatchObject({ cases: 100, split: { by: "date", trainPatients: 1250 } });
    expect(new Set(hitRates(result))).toEqual(new Set([0]));
  });

  it("when a small cohort is tested fold by fold", async () => {
    // Eleven patients share each pair of codes, so no rule reaches its count of 11 without a test patient.
    const small = Array.from({ length: 110 }, (_, i) => ({
      visits: [{ codes: [`a${i % 10}`] }, { codes: [`b${i % 10}`] }],
    }));
    const result = await evaluateCohort(cohortOf(small), { threads: 1, folds: 2 });
    expect(result).toMatchObject({ cases: 110, split: { folds: 2, trainPatients: 55, testPatients: 110 } });
    expect(named(result, "backoff").coverage).toBe(0);
    const tripled = await evaluateCohort(cohortOf([...small, ...small, ...small]), { threads: 1 });
    expect(tripled).toMatchObject({ cases: 330, split: { folds: 5 } });
    expect(named(tripled, "backoff").hitRate[1].value).toBe(1);
  });

  it("not even a later death", () => {
    const [{ train, firstTestDay }] = splitCohort(cohort, { splitDate: "2020" });
    const diesLater = (day) => day >= firstTestDay && day < 30_000;
    expect([cohort.deathDays.some(diesLater), train.deathDays.some(diesLater)]).toEqual([true, false]);
  });
});

describe("the rules that are compared", async () => {
  const learned = await learnRuleMethods(cohort, QUICK);
  const [weighted, plain, rare] = ["backoff", "arm", "rar"].map((name) => rulesOf(named(learned, name).rules));
  const leastPlain = Math.min(...plain.map(({ count }) => count));

  it("are as many without weights as with, and are then the commonest", () => {
    const kept = new Set(plain.map(({ text }) => text));
    const onlyWeighted = weighted.filter(({ text }) => !kept.has(text));
    expect(plain).toHaveLength(weighted.length);
    expect(onlyWeighted.length).toBeGreaterThan(0);
    expect(onlyWeighted.filter(({ count }) => count > leastPlain)).toEqual([]);
  });

  it("gain, for RAR, only rare and confident ones", () => {
    const added = rare.slice(plain.length);
    expect(rare.slice(0, plain.length)).toEqual(plain);
    expect(added.length).toBeGreaterThan(0);
    expect(added.filter(({ count, confidence }) => count >= leastPlain || confidence < 0.5)).toEqual([]);
  });

  it("go below a count of 11 where the thresholds or the rare rules do", async () => {
    const low = await learnRuleMethods(cohort, { minCount: 4, minWeightedCount: 3, maxLength: 2 });
    expect(ruleCount(named(low, "arm").rules)).toBe(ruleCount(named(low, "backoff").rules));
    expect(Math.min(...named(low, "rar").rules.counts)).toBe(3);
  });
});

it("never counts a disease that the patient already had", async () => {
  const chronic = patients.map(({ visits }) => ({ visits: [0, 1].map(() => ({ codes: visits[0].codes })) }));
  await expect(evaluateCohort(cohortOf(chronic, "icd10"), QUICK)).rejects.toThrow(/Too little to test on/);
});

it("holds every method to the consequents that are allowed", async () => {
  const result = await evaluateCohort(cohort, { ...QUICK, consequent: "I10,I50,N18" });
  expect(Math.max(...result.methods.map((method) => method.meanListLength))).toBeLessThanOrEqual(3);
  expect(named(result, "frequency").hitRate.any.value).toBeNaN();
});

it("tests a sample of a large test side, and says so", async () => {
  const result = await evaluateCohort(cohort, { ...QUICK, weights: "none", testShare: "50%", maxTestVisits: 500 });
  expect(result.split.trainPatients).toBe(600);
  expect(result.histories).toBeLessThan(500);
  expect(result.notes.join(" ")).toMatch(/A random \d+ of the test side's 600 .*There are no weights/);
  expect(result.methods.map(({ name }) => name)).toEqual(["frequency", "arm", "rar", "backoff", "combined"]);
});

it.each([
  [{ testShare: 20 }, /testShare takes a fraction/],
  [{ testShare: 0.2, splitDate: "2020" }, /Give one of them/],
  [{ splitDate: "1990" }, /later splitDate/],
  [{ splitDate: "soon" }, /takes a date/],
])("refuses %j", (options, message) => expect(evaluateCohort(cohort, options)).rejects.toThrow(message));
