import { describe, expect, test } from "vitest";
import { fit, links, predict } from "../../src/index.ts";
import { OTHER_REASON, simulateAdmissions, withoutDates } from "../support/admissions.ts";
import { cohortOf } from "../support/cohorts.ts";
import { steadyHospital } from "../support/steady-hospital.ts";

const offBy = (value, truth) => Math.abs(value / truth - 1);
const linkOf = async (cohort, options = {}) =>
  (await links(cohort, { from: "A", to: "B", all: true, ...options })).links[0];

describe("a hospital that sees only admissions", () => {
  const hospital = simulateAdmissions({ seed: 1 });
  const unplanted = simulateAdmissions({ seed: 1, planted: 0 });

  describe.each([
    { design: "person-time", seen: (cohort) => cohort },
    { design: "order alone", seen: withoutDates },
  ])("by $design", ({ seen }) => {
    test("the planted links are found at their true size, whatever A does to admissions, with few others", async () => {
      const found = (await links(seen(hospital.cohort), { exclude: OTHER_REASON })).links;
      const planted = hospital.planted.flatMap(({ from, to }) => {
        const link = found.find((each) => each.from === from.code && each.to === to.code);
        return link ? { ...link, admissions: from.admissions } : [];
      });
      expect(planted.length).toBeGreaterThanOrEqual(27);
      expect(found.length - planted.length).toBeLessThanOrEqual(8);
      for (const group of Map.groupBy(planted, ({ admissions }) => admissions).values()) {
        const total = (of) => group.reduce((sum, link) => sum + link.count * of(link), 0);
        expect(offBy(Math.exp(total(({ riskRatio }) => Math.log(riskRatio)) / total(() => 1)), 3)).toBeLessThan(0.15);
      }
    });

    test("with nothing planted, at most two are", async () => {
      expect((await links(seen(unplanted.cohort), { exclude: OTHER_REASON })).links.length).toBeLessThanOrEqual(2);
    });
  });
});

describe("where A doubles the rate of B, from 0.02 a year", () => {
  test.each([0.5, 1, 2, 3])(
    "and multiplies other admissions by %d, the ratio is 2 and the risks are true",
    async (admissions) => {
      const link = await linkOf(steadyHospital({ admissions }));
      expect(offBy(link.riskRatio, 2)).toBeLessThan(0.1);
      expect(offBy(link.risk, 0.0392)).toBeLessThan(0.1);
      expect(offBy(link.baselineRisk, 0.0198)).toBeLessThan(0.1);
      expect(link).toMatchObject({ measure: "rate", riskDays: 365, established: true, contactCouldExplain: false });
    },
  );

  test("death competes with B on both sides", async () => {
    const link = await linkOf(steadyHospital({ deaths: 0.3 }), { within: "4y" });
    const truth = (rate) => (rate / (rate + 0.3)) * (1 - Math.exp(-4 * (rate + 0.3)));
    expect(offBy(link.risk, truth(0.04))).toBeLessThan(0.07);
    expect(offBy(link.baselineRisk, truth(0.02))).toBeLessThan(0.07);
  });

  test("the predictor gives the true risk for each period, at a visit and long after", async () => {
    const model = await fit(steadyHospital({ admissions: 3, deaths: 0.1 }), { weights: "none" });
    const longAfter = { visits: [{ codes: ["A"], date: "2015-01-01" }], asOf: "2015-09-01" };
    for (const history of [{ visits: [{ codes: ["A"] }] }, longAfter]) {
      for (const [horizon, years] of [
        ["30d", 30 / 365],
        ["1y", 1],
        ["5y", 5],
      ] as const) {
        const [{ probability }] = (await predict(model, history, { for: "B", horizon })).predictions;
        expect(offBy(probability, (0.04 / 0.14) * (1 - Math.exp(-0.14 * years)))).toBeLessThan(
          horizon === "30d" ? 0.3 : 0.13,
        );
      }
    }
  });
});

test("where A only halves other admissions, the ratio is 1", async () => {
  const link = await linkOf(steadyHospital({ ratio: 1, admissions: 0.5 }));
  expect(offBy(link.riskRatio, 1)).toBeLessThan(0.1);
  expect(link.established).toBe(false);
});

test("a disease that is only noticed in passing, at one visit in fifty, is put down to contact", async () => {
  const visitsOf = (patient, hasA) =>
    Array.from({ length: hasA ? 9 : 3 }, (_, visit) => ({
      day: visit * (hasA ? 40 : 90),
      codes: [hasA ? "A" : "C", ...(visit > 0 && (patient + 7 * visit) % 50 === 0 ? ["B"] : [])],
    }));
  const patients = Array.from({ length: 20_000 }, (_, patient) => ({
    visits: visitsOf(patient >> 1, patient % 2 === 0),
  }));
  const link = await linkOf({ ...cohortOf(patients), days: undefined, order: "visit_order" });
  expect(link).toMatchObject({ established: true, contactCouldExplain: true });
});

test("a ratio for each sex is that of the sex alone, and their difference is tested", async () => {
  const [women, men] = [4, 1.5].map((ratio, seed) => steadyHospital({ patients: 8000, ratio, seed }));
  const patientsOf = ({ patientStarts, visitStarts, items, days, vocabulary }, sex) =>
    Array.from({ length: 8000 }, (_, patient) => ({
      sex,
      visits: Array.from(days.subarray(patientStarts[patient], patientStarts[patient + 1]), (day, i) => ({
        day,
        codes: [vocabulary.codes[items[visitStarts[patientStarts[patient] + i]]]],
      })),
    }));
  const link = await linkOf(cohortOf([...patientsOf(women, "female"), ...patientsOf(men, "male")]), { by: "sex" });
  const alone = [await linkOf(women), await linkOf(men)];
  expect(link.subgroups).toMatchObject(
    ["female", "male"].map((label, i) => ({
      label,
      count: alone[i].count,
      value: expect.closeTo(alone[i].riskRatio, 1),
    })),
  );
  expect(link.heterogeneityP).toBeLessThan(1e-10);
  const same = await linkOf(cohortOf([...patientsOf(men, "female"), ...patientsOf(men, "male")]), { by: "sex" });
  expect(same.heterogeneityP).toBeCloseTo(1);
});
