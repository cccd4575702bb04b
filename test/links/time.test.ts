import { describe, expect, test } from "vitest";
import { ADMISSION_UNKNOWN, AROSE_IN_STAY, type Cohort, PRESENT_ON_ADMISSION } from "../../src/cohort/cohort.ts";
import { cohortOf, cohortOfBaskets, type TestPatient } from "../support/cohorts.ts";
import { findLinks, linksForModel } from "../support/stages.ts";

/** Patients written as "A,B C": visits part at spaces, and "C@30" gives the day. */
function patientsOf(histories: Record<string, number>): TestPatient[] {
  return Object.entries(histories).flatMap(([history, copies]) => {
    const visits = history.split(" ").map((visit) => {
      const [codes, day] = visit.split("@");
      return { codes: codes.split(","), day: day === undefined ? undefined : Number(day) };
    });
    return Array.from({ length: copies }, () => ({ visits }));
  });
}

async function cases(cohort: Cohort, options = {}) {
  const { links } = await findLinks(cohort, { minCount: 1, all: true, ...options });
  return Object.fromEntries(links.map(({ from, to, count }) => [`${from}>${to}`, count]));
}

const casesOf = (histories: Record<string, number>, options = {}) => cases(cohortOf(patientsOf(histories)), options);

describe("onset", () => {
  test("of two diagnoses first seen in one visit, neither precedes the other", async () => {
    expect(await casesOf({ "X A,B": 2 })).toEqual({ "X>A": 2, "X>B": 2 });
  });

  test("two visits on one day are one", async () => {
    expect(await casesOf({ "X@0 A@5 B@5": 2 })).toEqual({ "X>A": 2, "X>B": 2 });
  });

  test("a diagnosis at the first visit is history, and a chronic code recorded again is not new", async () => {
    expect(await casesOf({ "B A B A,B": 3 })).toEqual({ "B>A": 3 });
  });

  test("--within counts from A's first record, the last day included", async () => {
    expect(await casesOf({ "A@0 A@20 B@30 C@31": 1 }, { within: "30d" })).toEqual({ "A>B": 1, "B>C": 1 });
  });

  test("--washout makes early records history", async () => {
    expect(await casesOf({ "A@0 B@30 C@31": 1 }, { washout: "1m" })).toEqual({ "A>C": 1, "B>C": 1 });
  });

  test("a window needs dates and a period", async () => {
    await expect(casesOf({ "A B": 1 }, { within: "1y" })).rejects.toThrow("within needs the date column");
    await expect(casesOf({ "A@0 B@1": 1 }, { washout: "soon" })).rejects.toThrow("washout takes a period");
  });
});

describe("filters", () => {
  test("a disease from before the period is not new within it", async () => {
    expect(await casesOf({ "B@0 A@400 B,C@500": 1 }, { since: "1971" })).toEqual({ "A>C": 1, "B>C": 1 });
  });

  test("follow-up starts at the index disease", async () => {
    expect(await casesOf({ "A@0 I@1 B@2": 1, "A@0 X@1 B@2": 5 }, { indexDisease: "I" })).toEqual({
      "A>B": 1,
      "I>B": 1,
    });
  });

  test("--from, --to and --exclude choose the pairs", async () => {
    expect(await casesOf({ "A,B,C D,E": 1 }, { from: "A,B", to: "D", exclude: "B" })).toEqual({ "A>D": 1 });
  });

  test("--diseases-only leaves out status codes", async () => {
    const cohort = cohortOf(patientsOf({ "E11,Z79 N18,Z99": 1 }), "icd10");
    expect(await cases(cohort, { diseasesOnly: true })).toEqual({ "E11>N18": 1 });
  });
});

describe("mixed ICD versions", () => {
  function mixedCohort(histories: Record<string, number>): Cohort {
    const patients = patientsOf(histories);
    const versions = patients.flatMap(({ visits }) =>
      visits.map(({ codes }) => (codes[0].startsWith("icd9") ? 9 : 10)),
    );
    return { ...cohortOf(patients, "mixed"), versions: Uint8Array.from(versions) };
  }

  test("the first visit in a new version is history, and no link crosses versions", async () => {
    const cohort = mixedCohort({ "icd9:250 icd9:272 icd10:E78 icd10:I10": 2 });
    expect(await cases(cohort)).toEqual({ "icd9:250>icd9:272": 2, "icd10:E78>icd10:I10": 2 });
  });

  test("a patient coded in one version is not at risk of the other's codes", async () => {
    const cohort = mixedCohort({
      "icd10:E11 icd10:N18": 20,
      "icd10:J45 icd10:N18": 20,
      "icd10:E11 icd10:E11": 20,
      "icd10:J45 icd10:J45": 20,
      "icd9:250 icd9:401": 500,
    });
    const { links, adjustments } = await findLinks(cohort, { all: true, to: "N18" });
    expect(links.map(({ riskRatio, crudeRiskRatio }) => [riskRatio, crudeRiskRatio])).toEqual([
      [1, 1],
      [1, 1],
    ]);
    expect(adjustments).toContain("ICD version");
  });
});

describe("complications of a stay", () => {
  /** "!" marks a diagnosis that arose in the stay, and "?" one without a flag. */
  function flaggedCohort(histories: Record<string, number>): Cohort {
    const patients = patientsOf(histories);
    const marked = patients.flatMap(({ visits }) => visits.flatMap(({ codes }) => codes));
    const bare = patients.map(({ visits }) => ({
      visits: visits.map(({ codes }) => ({ codes: codes.map((code) => code[0]) })),
    }));
    const flags = { "!": AROSE_IN_STAY, "?": ADMISSION_UNKNOWN };
    return {
      ...cohortOf(bare),
      admissionFlags: Uint8Array.from(marked, (code) => flags[code[1]] ?? PRESENT_ON_ADMISSION),
    };
  }

  test("single stays give links from what was present to what arose", async () => {
    const { links } = await findLinks(flaggedCohort({ "B!,A": 40, A: 60, "C,B!": 10, C: 190, "A,B": 50, "A,B?": 1 }));
    expect(links).toMatchObject([
      { from: "A", to: "B", onset: "same-stay", count: 40, exposed: 101, direction: "forward" },
    ]);
    expect(links[0].riskRatio).toBeCloseTo(40 / 101 / 0.05);
    expect(links[0].medianVisits).toBeUndefined();
  });

  test("what arose together, had no flag or was had before is no complication", async () => {
    const { links } = await findLinks(flaggedCohort({ "D A,B!,C!,D!,E?": 1 }), { minCount: 1, all: true });
    const inStay = links.filter(({ onset }) => onset === "same-stay").map(({ from, to }) => from + to);
    expect(inStay.sort()).toEqual(["AB", "AC", "DB", "DC"]);
  });
});

describe("the result", () => {
  test("data with no order in time gets a reason and no links", async () => {
    const stored = await linksForModel(cohortOfBaskets([["A", "B"], ["A"]]));
    expect(stored).toMatchObject({ links: [], unavailable: expect.stringContaining("no order in time") });
  });

  test("names only the adjustments that the data allowed", async () => {
    const bare = await findLinks(cohortOf(patientsOf({ "A B": 1 })));
    expect(bare.adjustments).toEqual(["earlier diagnoses", "new diagnoses", "visit number"]);
    const visits = [0, 9].map((day) => ({ codes: ["A"], day, age: 50 }));
    const full = await findLinks(cohortOf([{ sex: "male", visits }]));
    expect(full.adjustments).toEqual([
      "age",
      "sex",
      "earlier diagnoses",
      "visit number",
      "time since the last visit",
      "calendar period",
    ]);
  });

  test("a disease that only ever follows A is a link that a model can store", async () => {
    const stored = await linksForModel(cohortOf(patientsOf({ "A B": 30, "A A": 70, "C C": 100 })), { minCount: 99 });
    expect(stored.links).toMatchObject([{ from: "A", to: "B", count: 30, riskRatio: 61, established: true }]);
    expect(JSON.parse(JSON.stringify(stored))).toStrictEqual(stored);
  });

  test("a model's links are followed from the index disease too", async () => {
    const cohort = cohortOf(patientsOf({ "A B I": 30, "A A I": 70, "C C I": 100, "I C": 1 }));
    expect((await linksForModel(cohort)).links).toContainEqual(expect.objectContaining({ from: "A", to: "B" }));
    expect((await linksForModel(cohort, { indexDisease: "I" })).links).toEqual([]);
  });

  test("a pair with nobody to compare with is not established", async () => {
    const { links } = await findLinks(cohortOf(patientsOf({ "A B": 30, "A A": 5 })), { all: true });
    expect(links).toMatchObject([{ count: 30, riskRatio: Number.NaN, pValue: Number.NaN, established: false }]);
  });

  test("a job that cannot fit is refused with the cure", async () => {
    await expect(casesOf({ "A B": 1 }, { memoryLimit: "1MB" })).rejects.toThrow("Raise memoryLimit");
  });
});
