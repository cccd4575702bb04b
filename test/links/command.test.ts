import { beforeAll, expect, test } from "vitest";
import { links } from "../../src/api/links.ts";
import { writeSyntheticHospital } from "../../src/api/synthetic.ts";
import { weights } from "../../src/api/weights.ts";
import { PLANTED_COMPLICATIONS, PLANTED_IN_STAY } from "../../src/synthetic/complications.ts";
import { sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const hospital = scratch.path("hospital.csv");
beforeAll(async () => void (await writeSyntheticHospital(hospital, { patients: 8000 })));

test("the synthetic hospital's planted complications are found, after visits and within stays", async () => {
  const result = await links(hospital);
  const found = new Set(result.links.map(({ from, to, onset }) => `${from} ${to} ${onset}`));
  expect(PLANTED_COMPLICATIONS.filter(({ from, to }) => found.has(`${from} ${to} later-visit`)).length).toBeGreaterThan(
    60,
  );
  expect(PLANTED_IN_STAY.filter(({ from, to }) => found.has(`${from} ${to} same-stay`)).length).toBeGreaterThan(15);
  expect(result.names.E11).toMatch(/diabetes/i);
});

test("--knowledge links weighs by the links that the same filters give", async () => {
  const options = { since: "2019", minAge: 50 };
  const found = (await links(hospital, options)).links;
  const lists = new Set(found.map(({ from }) => from)).size;
  const covered = (await weights(hospital, { ...options, knowledge: "links" })).weights.filter(
    ({ share }) => share > 0,
  );
  const shareOf = (code) => new Set(found.filter(({ to }) => to === code).map(({ from }) => from)).size / lists;
  expect(covered.length).toBeGreaterThan(20);
  expect(Object.fromEntries(covered.map(({ code, share }) => [code, share]))).toEqual(
    Object.fromEntries(found.map(({ to }) => [to, shareOf(to)])),
  );
});

test("the table for people names the diseases and the adjustments", () => {
  const { stdout, stderr } = sequela(["links", hospital, "--from", "E11", "--show", "3"]);
  expect(stdout).toMatch(/E11 Type 2 diabetes/);
  expect(stdout).toContain("these are 3 strong and varied ones");
  expect(stderr).toMatch(/Adjusted for age .*, sex, earlier diagnoses, visit number, time since the last visit/);
  expect(stderr).toContain("until death or the end of the data (2024-12-");
  expect(stdout).toContain("within 1 year");
});

test("a file starts with the promised columns, and keeps its header when empty", () => {
  const path = scratch.write("two.csv", "patient_id,visit_order,code\n1,1,E11\n1,2,N18\n");
  const { stdout, stderr, status } = sequela(["links", path, "--format", "csv"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^from,to,count,risk_ratio,risk_ratio_low,risk_ratio_high,q_value,.*\n$/);
  expect(stderr).toContain("Not adjusted for age or sex");
});

test("data with no order in time gets a message, not links", () => {
  const { stdout, stderr, status } = sequela(["links", scratch.write("stays.csv", "patient_id,code\n1,E11\n1,N18\n")]);
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/no order in time.*sequela mine/);
});

test("dates decide the order, whatever the visit ids and rows say", async () => {
  const rows = ["patient_id,visit_id,date,code", "1,1,2021-01-01,N18.3", "1,2,2020-01-01,E11.9"];
  const result = await links(scratch.write("dated.csv", rows.join("\n")), { minCount: 1, all: true, to: "N18.3" });
  expect(result.links).toMatchObject([{ from: "E11", to: "N18.3", medianDays: 366 }]);
});

test("a patient coded 272 and then E78 has no new disease, and a notice says so", async () => {
  const rows = [
    "patient_id,date,icd_version,code",
    "1,2014-01-01,9,4019",
    "1,2015-01-01,9,2724",
    "1,2016-01-01,10,E785",
  ];
  const notices: string[] = [];
  const options = { minCount: 1, all: true, onNotice: (notice: string) => notices.push(notice) };
  const result = await links(scratch.write("mixed.csv", rows.join("\n")), options);
  expect(result.links).toMatchObject([{ from: "I10", to: "E78", medianDays: 365 }]);
  expect(notices.join()).toMatch(/Converted/);
});

test("an abort stops the search", async () => {
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === "Comparing similar patients" && controller.abort();
  await expect(links(hospital, { signal: controller.signal, onProgress })).rejects.toThrow(/abort/);
});

test("pairs with nobody to compare with are counted in a notice, and have no p or q", async () => {
  const histories = Array.from({ length: 60 }, (_, id) => [id < 30 ? "I10;E11" : "I10", id % 30 < 20 ? "N18" : "I10"]);
  const records = histories.flatMap((visits, id) => visits.map((code, visit_order) => ({ id, visit_order, code })));
  const notices = [];
  const result = await links(records, { from: "E11", all: true, onNotice: (notice) => notices.push(notice) });
  expect(result.links).toMatchObject([{ count: 20, crudeRiskRatio: 1, pValue: Number.NaN, qValue: Number.NaN }]);
  expect(notices.join("\n")).toContain("1 of those pairs could not be adjusted");
});
