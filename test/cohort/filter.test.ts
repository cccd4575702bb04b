import { describe, expect, test } from "vitest";
import { STRATA_OPTIONS } from "../../src/cohort/options.ts";
import { ageSexStrata, stratify } from "../../src/cohort/strata.ts";
import { cohortOf, cohortOfBaskets } from "../support/cohorts.ts";
import { filterCohort, settled } from "../support/stages.ts";

const visit = (code: string, date: string, age?: number) => ({
  codes: [code],
  day: Date.parse(date) / 86_400_000,
  age,
});
const cohort = cohortOf(
  [
    { sex: "female", visits: [visit("E11", "2019-12-31", 64.9), visit("N18", "2020-01-01", 65)] },
    { sex: "male", visits: [visit("I10", "2020-02-29", 17), visit("J45", "2020-03-01", 18)] },
    { visits: [visit("K21", "2021-01-01")] },
  ],
  "icd10",
);
const kept = (filter: object) =>
  Array.from(filterCohort(cohort, filter).items, (item) => cohort.vocabulary.codes[item]).join();

describe("filters", () => {
  test("are not blamed for the repeats of a code within a visit", () => {
    const repeating = { ...cohort, summary: { ...cohort.summary, rows: 7 } };
    expect(filterCohort(repeating, { since: "2020" }).summary).toMatchObject({
      rows: 4,
      excluded: { "outside the chosen period": 1, "repeated within its visit": 2 },
    });
  });

  test.each([
    [{ minAge: 65 }, "N18"],
    [{ minAge: 18, maxAge: 64 }, "E11,J45"],
    [{ sex: "male" }, "I10,J45"],
    [{ since: "2020", until: "2020" }, "N18,I10,J45"],
    [{ until: "2020-02" }, "E11,N18,I10"],
    [{ since: "2020-02-29", until: "2020-02-29" }, "I10"],
    [{ indexDisease: "N17-N19,K21" }, "E11,N18,K21"],
    [{ sex: "male", minAge: 18, since: "2020", indexDisease: ["J45"] }, "J45"],
  ])("%j keeps %s", (filter, codes) => expect(kept(filter)).toBe(codes));

  test("every diagnosis is kept or counted as excluded", () => {
    const { summary } = filterCohort(cohort, { sex: "female", minAge: 65 });
    expect(summary).toMatchObject({ rows: 1, excluded: { "not of the chosen sex": 3, "outside the chosen ages": 1 } });
  });

  test.each([
    [{ since: "2021-02-30" }, "since takes a date"],
    [{ until: "03/04/2020" }, "until takes a date"],
    [{ since: "2021", until: "2020" }, "Swap them"],
    [{ minAge: 70, maxAge: 60 }, "maxAge: 60 is below minAge: 70"],
    [{ minAge: 99 }, "outside the chosen ages"],
    [{ sex: "both" }, "sex takes female or male"],
  ])("%j is refused", (filter, message) => expect(() => kept(filter)).toThrow(message));

  test("a filter on a missing column names the cure", () => {
    expect(() => filterCohort(cohortOfBaskets([["A"]]), { minAge: 1 })).toThrow('map: { age: "COLUMN" }');
  });
});

describe("strata", () => {
  const labelsBy = (by: string, bands = [18, 45, 65, 80]) => {
    const { labels, values } = stratify(cohort, by, bands);
    return Array.from(values, (value) => labels[value] ?? "?").join();
  };

  test("each visit gets its age band or sex", () => {
    expect(labelsBy("age")).toBe("45-64,65-79,0-17,18-44,?");
    expect(labelsBy("Age", [0, 65])).toBe("0-64,65+,0-64,0-64,?");
    expect(labelsBy("sex")).toBe("female,female,male,male,?");
    expect(() => settled(STRATA_OPTIONS, { by: "age", ageBands: [65, 18] })).toThrow("ageBands takes the rising");
  });

  test("the adjusting strata join visits of one sex and five-year band", () => {
    const { values, count, adjustments } = ageSexStrata(cohort);
    expect(Array.from(values, (value) => values.indexOf(value))).toEqual([0, 1, 2, 2, 4]);
    expect(values.every((value) => value >= 0 && value < count)).toBe(true);
    expect(adjustments).toEqual(["age", "sex"]);
  });
});
