import { describe, expect, test } from "vitest";
import { importRecords } from "../../src/api/import.ts";
import { followCohort } from "../../src/cohort/study.ts";
import { fit, links, loadCohort, predict, predictPatients, syntheticRecords } from "../../src/index.ts";
import { pack } from "../../src/model/pack.ts";
import { isoDate } from "../../src/support/duration.ts";
import { seededRandom } from "../../src/support/random.ts";
import { cohortOf } from "../support/cohorts.ts";
import { scratchFolder } from "../support/files.ts";
import { steadyHospital } from "../support/steady-hospital.ts";

const scratch = scratchFolder();
const dates = (days) => Array.from(days, isoDate);
const endsOf = async (input, options = {}) => dates(followCohort(await loadCohort(input), options).followUp.until);
const csv = (name, ...lines) => scratch.write(name, `${lines.join("\n")}\n`);

describe("follow-up ends", () => {
  test("at death, the end of observation or the end of the data, whichever is first", async () => {
    const path = csv(
      "ends.csv",
      "patient_id,date,code,death_date,observation_end",
      "1,2020-01-01,E11,2020-03-01,",
      "2,2020-01-01,E11,,2020-06-30",
      "3,2020-01-01,E11,,9999-12-31",
      "4,2021-05-05,E11,2030-01-01,",
    );
    expect(await endsOf(path)).toEqual(["2020-03-01", "2020-06-30", "2021-05-05", "2021-05-05"]);
    expect(await endsOf(path, { dataEnd: "2021" })).toEqual(["2020-03-01", "2020-06-30", "2021-12-31", "2021-12-31"]);
  });

  test("with a stay whose outcome is death, and begins with a discharge", async () => {
    const path = csv(
      "stays.csv",
      "patient_id,admission_date,discharge_date,code,outcome",
      "1,2020-01-01,2020-01-09,I21,Died",
      "2,2020-01-01,2020-01-05,I21,improved",
      "3,2020-08-01,2020-08-01,I21,improved",
    );
    const { followUp } = followCohort(await loadCohort(path), {});
    expect(dates(followUp.from)).toEqual(["2020-01-09", "2020-01-05", "2020-08-01"]);
    expect(dates(followUp.until)).toEqual(["2020-01-09", "2020-08-01", "2020-08-01"]);
  });

  test("on the same day whether or not one date is stray", () => {
    const cohort = steadyHospital({ patients: 3000 });
    const stray = { ...cohort, days: cohort.days.with(-1, 30_000) };
    expect(followCohort(stray, {}).followUpSummary.dataEnd).toBe(followCohort(cohort, {}).followUpSummary.dataEnd);
  });

  test("with the period that a visit falls in, where touching periods of a table are one", async () => {
    const diagnoses = csv(
      "diagnoses.csv",
      "patient_id,date,code",
      "1,15/01/2018,E11",
      "1,15/01/2021,N18",
      "2,15/06/2022,I10",
    );
    const periods = csv(
      "enrolment.csv",
      "patient_id,enrolment_start,enrolment_end",
      "1,01/01/2019,30/06/2019",
      "1,01/01/2018,31/12/2018",
      "1,01/01/2021,31/03/2021",
    );
    expect(await endsOf([diagnoses, periods])).toEqual(["2019-06-30", "2021-03-31", "2022-06-15"]);
  });

  test("with Medicare enrolment, month by month, unless that runs to the end of the latest summary", async () => {
    const months = Array.from(
      { length: 12 },
      (_, month) => `MDCR_ENTLMT_BUYIN_IND_${String(month + 1).padStart(2, "0")}`,
    );
    const summary = (id, year, covered) =>
      `${id},19400101,${year},${months.map((_, month) => (month < covered ? 3 : 0))}`;
    const summaries = csv(
      "mbsf.csv",
      `BENE_ID,BENE_BIRTH_DT,BENE_ENROLLMT_REF_YR,${months}`,
      ...[summary("a", 2018, 12), summary("a", 2019, 4), summary("b", 2018, 12), summary("b", 2019, 12)],
    );
    const claims = csv(
      "claims.csv",
      "BENE_ID,CLM_ID,CLM_FROM_DT,ICD_DGNS_CD1",
      "a,1,20180301,E119",
      "b,2,20180301,E119",
      "b,3,20200601,N183",
    );
    expect(await endsOf([claims, summaries])).toEqual(["2019-04-30", "2020-06-01", "2020-06-01"]);
  });

  test("later for a warehouse's stored visits once their period comes again, extended", async () => {
    const into = scratch.path("periods.duckdb");
    const header = "patient_id,visit_id,date,code,observation_start,observation_end";
    await importRecords(csv("first.csv", header, "1,1,2020-02-01,E11,2020-01-01,2020-12-31"), { into });
    await importRecords(csv("second.csv", header, "1,2,2021-02-01,N18,2020-01-01,2021-12-31"), { into });
    expect(await endsOf(into)).toEqual(["2021-12-31", "2021-12-31"]);
  });
});

describe.each([
  { basis: "panel", firstDay: (random) => 12_000 + Math.floor(4000 * random()) },
  { basis: "shifted", firstDay: (random) => 52_000 + Math.floor(30_000 * random()) },
])("dates of the kind $basis", ({ basis, firstDay }) => {
  const random = seededRandom(1);
  const cohort = cohortOf(
    Array.from({ length: 2000 }, () => {
      const first = firstDay(random);
      const days = [0, 0, 0].map(() => first + Math.floor(700 * random())).sort();
      return { visits: days.map((day) => ({ day, codes: [random() < 0.5 ? "A" : "B"] })) };
    }),
  );

  test("are used for their order alone, and a period is refused until an end is given", async () => {
    const result = await links(cohort, { all: true });
    expect([result.followUp.basis, result.links[0].measure]).toEqual([basis, "later"]);
    expect((await fit(cohort, { weights: "none" })).predictor.question).toEqual({ target: "next-visit" });
    await expect(fit(cohort, { horizon: "1y" })).rejects.toThrow(/how long each patient was followed.*dataEnd/);
    await expect(links(cohort, { within: "1y" })).rejects.toThrow("dataEnd");
    expect((await links(cohort, { all: true, dataEnd: "2300" })).links[0].measure).toBe("rate");
  });
});

describe("a model of periods", async () => {
  const records = syntheticRecords({ patients: 1500 });
  const model = await fit(records, { maxRules: 500 });
  const predicted = async (input, options) => {
    const notices = [];
    const batches = await Array.fromAsync(
      predictPatients(model, input, { ...options, onNotice: (each) => notices.push(each) }),
    );
    return { results: batches.flat(), notices: notices.join("\n") };
  };

  test("is the same whatever the patients' ids", async () => {
    const renamed = records.map((record) => ({ ...record, patient_id: [...record.patient_id].reverse().join("") }));
    expect(Buffer.compare(pack(await fit(renamed, { maxRules: 500 })), pack(model))).toBe(0);
  });

  test("never gives less for a longer period, and explains each score exactly", async () => {
    // The other periods are pushed out of line, as they could be by chance.
    const otherPeriods = model.predictor.otherPeriods.map((answer) => ({
      ...answer,
      coefficients: { ...answer.coefficients, biases: answer.coefficients.biases.map((_, b) => (b % 2 ? 900 : -900)) },
    }));
    const skewed = { ...model, predictor: { ...model.predictor, otherPeriods } };
    let held = 0;
    for (const codes of [["E11", "I10"], ["I21"], ["J06"], ["C50", "F32", "N39"]]) {
      const byPeriod = [];
      for (const horizon of ["30d", "1y", "5y"]) {
        const { predictions, meaning } = await predict(
          skewed,
          { visits: [{ codes }], age: 70 },
          { horizon, top: Infinity },
        );
        expect(meaning).toMatch(/^within \d+ (days|years?)$/);
        for (const { score, because } of predictions) {
          expect(because.reduce((sum, { contribution }) => sum + contribution, 0)).toBeCloseTo(score, 9);
          held += because.filter(({ kind }) => kind === "period").length;
        }
        byPeriod.push(new Map(predictions.map((each) => [each.code, each])));
      }
      for (const code of byPeriod[0].keys()) {
        for (const figure of ["probability", "baseline"]) {
          const risks = byPeriod.map((list) => list.get(code)[figure]);
          expect(risks).toEqual(risks.toSorted((a, b) => a - b));
        }
      }
    }
    expect(held).toBeGreaterThan(0);
    await expect(predict(model, { visits: [] }, { horizon: "2y" })).rejects.toThrow("30 days, 1 year and 5 years");
  });

  test("leaves out and counts those who have died", async () => {
    const dead = new Set(records.filter(({ death_date }) => death_date).map(({ patient_id }) => patient_id));
    const { results, notices } = await predicted(records, { top: 1 });
    expect(results.filter(({ patientId }) => dead.has(patientId))).toEqual([]);
    expect(results).toHaveLength(1500 - dead.size);
    expect(notices).toContain(`Left out ${dead.size} patients who had died`);
  });

  test("uses nothing after the day from which risks run", async () => {
    const asOf = "2019-06-30";
    const known = records
      .filter(({ date }) => date <= asOf)
      .map((record) => ({
        ...record,
        death_date: record.death_date <= asOf ? record.death_date : "",
      }));
    const { results } = await predicted(records, { asOf, top: 2 });
    expect(results.length).toBeGreaterThan(500);
    expect(results).toEqual((await predicted(known, { dataEnd: asOf, top: 2 })).results);
  });

  test("lists the living patients free of a disease, highest first, and keeps the top of each list", async () => {
    const flat = ({ results }) =>
      results.map(({ patientId, predictions: [{ code, probability }] }) => ({ patientId, code, probability }));
    const all = flat(await predicted(records, { for: "N18,I50" }));
    const each = (await predicted(records, { top: Infinity, explain: false })).results;
    for (const code of ["N18", "I50"]) {
      const expected = each
        .flatMap(({ patientId, predictions }) =>
          predictions.filter((one) => one.code === code).map(({ probability }) => ({ patientId, code, probability })),
        )
        .sort((a, b) => b.probability - a.probability);
      expect(all.filter((row) => row.code === code)).toEqual(
        expected.map((row) => ({ ...row, probability: expect.closeTo(row.probability, 12) })),
      );
    }
    const top = flat(await predicted(records, { for: "N18,I50", top: 7 }));
    expect(top).toEqual([...Map.groupBy(all, ({ code }) => code).values()].flatMap((rows) => rows.slice(0, 7)));
    await expect(predicted(records, { for: "N18,Q99" })).rejects.toThrow("cannot predict Q99");
  });
});
