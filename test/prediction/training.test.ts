import { describe, expect, it } from "vitest";
import { evaluate } from "../../src/api/evaluate.ts";
import { loadCohort } from "../../src/api/load-cohort.ts";
import { syntheticRecords } from "../../src/api/synthetic.ts";
import { followCohort } from "../../src/cohort/study.ts";
import { createPredictor } from "../../src/prediction/predictor.ts";
import { testCases } from "../../src/prediction/recorded-histories.ts";
import { cohortOf } from "../support/cohorts.ts";
import { trainPredictor } from "../support/stages.ts";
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

/** A main diagnosis of I21 comes with I50 in half of the stays, and J18 in a tenth. E87 comes only with I50. */
const stays = patientsFrom(4000, 1, (chance) => {
  const main = chance(0.5) ? "I21" : "J18";
  const fails = chance(main === "I21" ? 0.5 : 0.1);
  const codes = [main, fails ? "I50" : "K21", fails && chance(0.6) && "E87"];
  return { visits: [{ codes: codes.filter(Boolean) as string[] }] };
});

describe("the target", () => {
  it.each([
    ["next-visit", plantedPatients(50)],
    ["same-visit", stays.slice(0, 50)],
  ])("is %s where the data suits it, with a notice", async (target, patients) => {
    const notices = [];
    const { parts } = await fitted(patients, { onNotice: (notice) => notices.push(notice) });
    expect(parts.question).toEqual({ target });
    expect(notices.join()).toContain(`target: "${target}"`);
  });

  it.each([
    [{ target: "next-visit" }, /several visits/],
    [{ horizon: "1y" }, /horizon.*date/],
    [{ horizon: "1y", target: "same-visit" }, /cannot go with/],
    [{ target: "tomorrow" }, /next-visit/],
  ])("is refused as %j of single undated stays", async (options, message) => {
    await expect(fitted(stays.slice(0, 50), options)).rejects.toThrow(message);
  });

  it("in one stay is learned for any number of known diagnoses", async () => {
    const { predict } = await fitted(stays);
    const chance = (code, text) => entryFor(code, predict(historyFrom(text))).probability;
    expectPlanted(chance("I50", "I21"), 0.5);
    expectPlanted(chance("I50", "J18"), 0.1);
    expectPlanted(chance("E87", "I21"), 0.3);
    expectPlanted(chance("E87", "I21 I50"), 0.6);
    expect(chance("E87", "I21 K21")).toBeLessThan(0.02);
  });
});

describe("a horizon", () => {
  /** Monthly visits, at which N18 begins at a steady rate that comes to 30% a year. */
  const followedFor = (monthsOf) =>
    patientsFrom(2500, 1, (chance, random) => {
      const months = monthsOf(random);
      const visits = Array.from({ length: months + 1 }, (_, month) => ({
        day: Math.floor((month * 365) / 12),
        codes: ["E11", ...(month > 0 && chance(1 - 0.7 ** (1 / 12)) ? ["N18"] : [])],
      }));
      return { visits, observedUntil: visits.at(-1).day };
    });

  it("gives the true risk although most patients leave before it ends", async () => {
    const { predict } = await fitted(
      followedFor((random) => 1 + Math.floor(random() * 15)),
      { horizon: "1y" },
    );
    const result = predict(historyFrom("E11 / E11"));
    expect(result.meaning).toContain("within 1 year");
    // Counting those who left as free of it would give 13%.
    expect(Math.abs(entryFor("N18", result).probability - 0.3)).toBeLessThan(0.04);
    expect(Math.abs(entryFor("N18", result).baseline - 0.3)).toBeLessThan(0.04);
  });

  it("is tested wherever it could have been followed to its end, whether or not the patient came back or lived", () => {
    const visits = (...days) => days.map((day) => ({ day, codes: [`day ${day}`] }));
    const cohort = cohortOf([
      { visits: visits(0, 100), observedUntil: 300 },
      { visits: visits(0, 100), deathDay: 200 },
      { visits: visits(0, 365, 366) },
      { visits: visits(30) },
    ]);
    const cases = [
      ...testCases(followCohort(cohort, { dataEnd: "1971-02-04" }), { target: "period", horizonDays: 365 }),
    ];
    const atVisits = cases.filter(({ day, visit }) => day === cohort.days[visit]);
    expect(atVisits.map(({ patient, history, outcome }) => [patient, history.visits.length, outcome])).toEqual([
      [1, 1, ["day 100"]],
      [2, 1, ["day 365"]],
      [3, 1, []],
    ]);
    expect(cases.length).toBeGreaterThan(atVisits.length);
    expect(Math.max(...cases.map(({ day }) => day))).toBeLessThanOrEqual(34);
  });

  it("is refused where nobody was followed for so long", async () => {
    const patients = followedFor(() => 2);
    await expect(fitted(patients, { horizon: "1y" })).rejects.toThrow(/shorter horizon/);
  });
});

it("never takes a disease recoded in ICD-10 for a new one, and predicts within one version", async () => {
  const visits = [
    [9, "272"],
    [9, "272 401"],
    [10, "E78"],
    [10, "E78 I25"],
  ];
  const records = Array.from({ length: 200 }).flatMap((_, patient_id) =>
    visits.flatMap(([icd_version, codes], visit_order) =>
      String(codes)
        .split(" ")
        .map((code) => ({ patient_id, visit_order, code, icd_version })),
    ),
  );
  const cohort = await loadCohort(records, { convert: "none" });
  const predictor = await trainPredictor(cohort);
  const { predict } = createPredictor({ ...cohort.vocabulary, diseases: [], links: { links: [] }, predictor });
  expect(codesOf(predict(historyFrom("272"), WHOLE_LIST))).toEqual(["icd9:401"]);
  const crossing = predict(historyFrom("272 / I25"), WHOLE_LIST);
  expect(codesOf(crossing)).toEqual(["icd10:E78"]);
  expect(crossing.predictions[0].probability).toBeLessThan(0.1);
  expect(crossing.notes.join()).toContain("Only the ICD-10 codes were used");
});

it("gives the same numbers on one thread and on two", async () => {
  const patients = plantedPatients(15_000);
  expect((await fitted(patients, { threads: 2 })).parts).toEqual((await fitted(patients, { threads: 1 })).parts);
});

it("stops when it is told to", async () => {
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === "Fitting the predictor" && controller.abort(new Error("Enough"));
  await expect(fitted(plantedPatients(15_000), { signal: controller.signal, onProgress })).rejects.toThrow("Enough");
});

it("learns a rule that is beyond doubt from few patients, and otherwise keeps to the baseline", async () => {
  const chancesAfterE11 = async (follows) => {
    const patients = Array.from({ length: 60 }, (_, i) => ({
      visits: [{ codes: [i % 2 ? "E11" : "I10"] }, { codes: [follows(i) ? "N18" : "I63"] }],
    }));
    return entryFor("N18", (await fitted(patients)).predict(historyFrom("E11")));
  };
  expect((await chancesAfterE11((i) => i % 2 === 1)).probability).toBeGreaterThan(0.9);
  const { probability, baseline } = await chancesAfterE11((i) => i % 4 < 2);
  expect(probability).toBeCloseTo(baseline, 2);
});

it("says that it can predict nothing where every code is rare", async () => {
  const notices = [];
  const { predict } = await fitted(plantedPatients(5), { onNotice: (notice) => notices.push(notice) });
  expect(notices.join()).toContain("can predict nothing");
  expect(predict(historyFrom("E11"))).toMatchObject({ predictions: [], unknownCodes: ["E11"] });
});

it.each(["next-visit", "same-visit"] as const)("does no worse than frequency from 500 patients: %s", async (target) => {
  const records = syntheticRecords({ patients: 2000, seed: 3 });
  const { split, methods } = await evaluate(records, { target, testShare: 0.75, weights: "none", maxRules: 100 });
  const hits = (name) => methods.find((method) => method.name === name).hitRate[5].value;
  expect(split.trainPatients).toBe(500);
  // Half a point is less than the standard error of these hit rates.
  expect(hits("combined")).toBeGreaterThan(hits("frequency") - 0.005);
});
