import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, test } from "vitest";
import { study, studyPage, writeSyntheticHospital } from "../../src/index.ts";
import { rowAt } from "../../src/output/table.ts";
import { publishOutcome } from "../../src/publish/study/gate.ts";
import { cohortOf } from "../support/cohorts.ts";
import { sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";
import { steadyHospital } from "../support/steady-hospital.ts";

const scratch = scratchFolder();
const offBy = (value, truth) => Math.abs(value / truth - 1);
const rowsOf = (result) =>
  result.rows().flatMap((table) => Array.from({ length: table.rowCount }, (_, row) => rowAt(table, row)));

test("rates, risks with competing death, and the ratios of death and readmission are true", async () => {
  const hospital = steadyHospital({ admissions: 3, deaths: 0.3 });
  const { outcomes } = await study(hospital, { exposure: "A", outcome: ["B", "death", "readmission"], within: "4y" });
  const [disease, death, readmission] = outcomes;
  const risk = (rate) => (rate / (rate + 0.3)) * (1 - Math.exp(-4 * (rate + 0.3)));
  expect(offBy(disease.hazardRatio.estimate, 2)).toBeLessThan(0.1);
  expect(offBy(disease.sides.exposed.rate, 40)).toBeLessThan(0.07);
  expect(offBy(disease.cumulativeIncidence.exposed.at(-1).risk, risk(0.04))).toBeLessThan(0.07);
  expect(offBy(disease.cumulativeIncidence.comparators.at(-1).risk, risk(0.02))).toBeLessThan(0.1);
  expect(offBy(death.hazardRatio.estimate, 1)).toBeLessThan(0.05);
  expect(offBy(readmission.hazardRatio.estimate, 0.94 / 0.32)).toBeLessThan(0.05);
});

describe("the rows", () => {
  const patient = (...visits) => ({ visits: visits.map(([day, ...codes]) => ({ day: 15_000 + day, codes })) });
  const cohort = cohortOf([
    patient([0, "x"], [400, "A"], [500, "B"]),
    patient([0, "x"], [390, "y"], [700, "A"], [800, "B"]),
    patient([0, "x"], [410, "z"], [420, "B"]),
    patient([0, "B"], [400, "A"]),
    patient([300, "x"], [400, "A"]),
    patient([0, "x"], [400, "A", "B"]),
  ]);
  const design = { exposure: "A", outcome: "B", within: 1000, washout: 365, dataEnd: "2020-01-01" };
  const entered = (result) =>
    rowsOf(result)
      .map(({ exposed, days, event }) => [exposed, days, event])
      .sort((a, b) => b[0] - a[0] || b[1] - a[1]);

  test("have the exposed from their first record, and comparators until they are exposed", async () => {
    const result = await study(cohort, design);
    expect(entered(result)).toEqual([
      [1, 100, 1],
      [0, 310, 0],
      [0, 10, 1],
    ]);
    expect(result.flow.leftOut.map(({ patients }) => patients)).toEqual([1, 2, 0, 1]);
    expect(result.doubts.join()).toContain("too few events");
  });

  test("leave out an outcome within the lag, on either side", async () =>
    expect(entered(await study(cohort, { ...design, lag: 30 }))).toEqual([
      [1, 100, 1],
      [0, 310, 0],
    ]));

  test.each([
    [{ exposure: "Q" }, "No diagnosis in the data matches Q"],
    [{ outcome: "death" }, "no death"],
    [{ lag: 1000 }, "longer than lag"],
    [{ washout: "9y" }, "No exposed patient is left"],
    [{ adjust: "A" }, "holds the exposure"],
  ])("are refused with %j", (options, message) =>
    expect(study(cohort, { ...design, ...options })).rejects.toThrow(message),
  );
});

describe("on the demo", () => {
  const hospital = scratch.path("hospital.csv");
  const design = { exposure: "E11", outcome: "N18", adjust: "I10" };
  beforeAll(() => writeSyntheticHospital(hospital, { patients: 8000 }));

  test("the command writes the library's result, and its rows", async () => {
    const [json, rows] = ["study.json", "rows.csv"].map(scratch.path);
    sequela([
      "study",
      hospital,
      ..."--exposure E11 --outcome N18 --adjust I10".split(" "),
      "-o",
      json,
      "--cohort-output",
      rows,
    ]);
    const result = await study(hospital, design);
    expect(JSON.parse(readFileSync(json, "utf8"))).toEqual(JSON.parse(JSON.stringify(result)));
    const [header, ...written] = parse(readFileSync(rows));
    expect([header.slice(0, 4), written.length]).toEqual([
      ["patient_id", "exposed", "days", "event"],
      rowsOf(result).length,
    ]);
  });

  test("what is published has only rounded counts, and no step of one patient", async () => {
    const result = await study(hospital, design);
    const published = publishOutcome(result, result.design);
    const counts = [];
    JSON.stringify(published, (key, value) => {
      if (["entries", "patients"].includes(key) && !Number.isNaN(value)) counts.push(value);
      return value;
    });
    expect(counts.length).toBeGreaterThan(200);
    expect(counts.filter((count) => count % 5 !== 0 || count < 10)).toEqual([]);
    const curve = published.cumulativeIncidence.exposed.filter(({ risk }) => risk > 0);
    expect(new Set(curve.map(({ risk }) => risk)).size).toBeLessThanOrEqual(
      new Set(curve.map(({ events }) => events.entries)).size,
    );
    expect(offBy(published.hazardRatio.estimate, result.hazardRatio.estimate)).toBeLessThan(0.15);
  });

  test("the page keeps names as text, and words its methods from the options", async () => {
    const names = scratch.write("names.csv", "code,name\nN18,<script>alert(1)</script>\n");
    const html = await studyPage(await study(hospital, { ...design, names, washout: "1y", lag: "30d", minAge: 40 }));
    expect(html).not.toMatch(/<script|NaN|undefined|>false</);
    for (const part of [
      "&lt;script&gt;",
      "observed for 1 year",
      "within 30 days",
      "ages of 40 or more",
      "hypertension (I10)",
    ]) {
      expect(html).toContain(part);
    }
  });
});
