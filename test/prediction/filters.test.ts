import { describe, expect, it } from "vitest";
import { NO_DAY } from "../../src/cohort/cohort.ts";
import { followCohort, studyOf } from "../../src/cohort/study.ts";
import { evaluate, fit, loadCohort, predict, syntheticRecords } from "../../src/index.ts";
import { testCases } from "../../src/prediction/recorded-histories.ts";
import { publishModel } from "../../src/publish/publish.ts";
import { cohortOf } from "../support/cohorts.ts";
import { evaluateCohort } from "../support/stages.ts";
import {
  codesOf,
  entryFor,
  expectPlanted,
  fitted,
  historyFrom,
  patientsFrom,
  plantedPatients,
  WHOLE_LIST,
} from "./support.ts";

const QUICK = { weights: "none", threads: 1, maxRules: 500 } as const;
const dayOf = (year: number) => Date.UTC(year, 0, 15) / 86_400_000;
const visitIn = (year: number, ...codes) => ({ day: dayOf(year), age: year - 1960, codes: codes.filter(Boolean) });
const studied = (cohort, filter) => studyOf(followCohort(cohort, filter), filter);
const named = ({ methods }, name) => methods.find((method) => method.name === name);

/** I10 is only ever recorded again after 2010. N18 comes to half of those who had E11 then, and to 5% of the others. */
const relapsing = patientsFrom(2000, 1, (chance) => {
  const [hasI10, hasE11] = [chance(0.5), chance(0.3)];
  return {
    visits: [
      visitIn(2010, "J06", hasI10 && "I10", hasE11 && "E11", chance(0.1) && "B05"),
      visitIn(2020, "K21"),
      visitIn(2021, "K21", hasI10 && "I10", hasE11 && "E11", chance(hasE11 ? 0.5 : 0.05) && "N18"),
    ],
  };
});
const NEXT_VISIT = { ...QUICK, target: "next-visit" } as const;
const cohort = cohortOf(relapsing, "icd10");
const withNewDisease = relapsing.filter(({ visits }) => visits[2].codes.includes("N18")).length;

describe.each([{ since: "2015" }, { minAge: 55 }, { indexDisease: "K21" }])("with %j", (filter) => {
  it("an old disease is learned as history, and not as new", async () => {
    const model = await fit(cohort, { ...NEXT_VISIT, ...filter });
    const chanceOf = async (code, history) =>
      entryFor(code, await predict(model, historyFrom(history, { age: 60 }), WHOLE_LIST)).probability;
    expect(await chanceOf("I10", "J06 / K21")).toBeLessThan(0.02);
    expect(await chanceOf("N18", "J06 E11 / K21")).toBeGreaterThan(0.35);
    expect(await chanceOf("N18", "J06 / K21")).toBeLessThan(0.12);
  });

  it("only the chosen steps are tested, and only on what is truly new", async () => {
    const expected = { histories: 2000, cases: withNewDisease };
    const model = await fit(cohort, { ...NEXT_VISIT, ...filter, evaluate: true, folds: 2 });
    expect(model.evaluation).toMatchObject(expected);
    // Only a model keeps the accuracy of each disease, for its explorer.
    const { byDisease, ...overall } = model.evaluation;
    expect(byDisease.map(({ code }) => code)).toEqual(["N18"]);
    expect(await evaluate(cohort, { ...NEXT_VISIT, ...filter, folds: 2 })).toEqual(overall);
    expect(await evaluate(cohort, { ...filter, model })).toMatchObject(expected);
  });
});

it("the predictor knows no code that fewer than 11 of the filtered patients have", async () => {
  const few = Array.from({ length: 10 }, () => ({ visits: [visitIn(2020, "K21"), visitIn(2021, "B05")] }));
  const model = await fit(cohortOf([...relapsing, ...few], "icd10"), { ...QUICK, since: "2015" });
  const published = publishModel(model);
  expect(published.predictor.codes.toSorted()).toEqual(["E11", "I10", "K21", "N18"]);
  expect(JSON.stringify(published)).not.toContain("B05");
});

it("weights from the links of an evaluation come from whole histories", async () => {
  // E11 leads to N18 only through a visit that the filter leaves out.
  const { weights } = await evaluate(cohort, {
    target: "next-visit",
    threads: 1,
    maxRules: 500,
    since: "2015",
    knowledge: "links",
  });
  const model = await fit(cohort, { threads: 1, maxRules: 500, since: "2015", knowledge: "links" });
  expect(model.links.links.map(({ from, to }) => `${from}>${to}`)).toContain("E11>N18");
  expect([weights, model.weights.mode]).toEqual(["learned", "learned"]);
});

it("evaluation refuses histories that are cut already, and a training side that the filters leave empty", async () => {
  const recent = await loadCohort(syntheticRecords({ patients: 100 }), { since: "2020" });
  await expect(evaluate(recent, QUICK)).rejects.toThrow("whole histories");
  await expect(evaluate(cohort, { ...QUICK, since: "2015", splitDate: "2012" })).rejects.toThrow("later splitDate");
});

it.each([{ until: "2020" }, { maxAge: 60 }])("with %j, a later death does not lengthen follow-up", (filter) => {
  const visits = [visitIn(2018, "J06"), visitIn(2020, "K21")];
  const patients = [
    { deathDay: dayOf(2023), visits: [...visits, visitIn(2021, "N18")] },
    { deathDay: dayOf(2023), visits },
    { deathDay: dayOf(2020) + 30, visits },
  ];
  const { followUp } = studied(cohortOf(patients, "icd10"), filter);
  const ends = [1, 3, 5].map((visit) => [followUp.until[visit] - dayOf(2020), followUp.untilIfAlive[visit] !== NO_DAY]);
  const yearEnd = [expect.closeTo(358, -1.3), false];
  expect(ends).toEqual([yearEnd, yearEnd, [30, true]]);
});

describe("within a stay, the index disease", () => {
  const stays = patientsFrom(3000, 2, (chance) => ({
    visits: [{ codes: ["I50", chance(0.3) && "N18", "J44", chance(0.5) && "E11"].filter(Boolean) }],
  }));

  it.each([true, false])("is given, and never an outcome (ranked: %s)", (ranked) => {
    const study = studied({ ...cohortOf(stays, "icd10"), ranked }, { indexDisease: "E11" });
    const cases = [...testCases(study, { target: "same-visit" })];
    expect(cases).toHaveLength(study.summary.patients);
    for (const { history, outcome } of cases) {
      expect(history.visits[0].codes).toEqual(
        history.visits[0].codes[0] === "E11" ? ["E11"] : [expect.any(String), "E11"],
      );
      expect(outcome).not.toContain("E11");
    }
  });

  it("leaves the other diagnoses their rates", async () => {
    const { predict } = await fitted(stays, { indexDisease: "E11" });
    const { probability, baseline } = entryFor("N18", predict(historyFrom("I50 E11"), WHOLE_LIST));
    expectPlanted(probability, 0.3);
    expectPlanted(baseline, 0.3);
  });
});

describe("an excluded code", () => {
  const planted = plantedPatients(3000);
  const options = { ...QUICK, exclude: "E11,I63" };

  it("is nowhere in the model but among its options", async () => {
    const model = await fit(cohortOf(planted, "icd10"), options);
    expect(JSON.stringify({ ...model, provenance: undefined })).not.toMatch(/E11|I63/);
    expect(model.profiles[0].cases).toHaveLength(model.diseases.length);
    expect(publishModel(model).withheld.diseases).toBe(0);
    const result = await predict(model, historyFrom("J06 E11", { age: 80 }), WHOLE_LIST);
    expect(result.unknownCodes).toEqual(["E11"]);
    expect(codesOf(result)).toContain("N18");
  });

  it("helps no method in an evaluation", async () => {
    const without = planted.map((patient) => ({
      ...patient,
      visits: patient.visits.map((visit) => ({ ...visit, codes: visit.codes.filter((code) => !/E11|I63/.test(code)) })),
    }));
    const excluded = await evaluateCohort(cohortOf(planted, "icd10"), options);
    const absent = await evaluateCohort(cohortOf(without, "icd10"), QUICK);
    expect(named(excluded, "combined")).toEqual(named(absent, "combined"));
  });
});
