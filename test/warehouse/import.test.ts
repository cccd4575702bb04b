import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { importRecords } from "../../src/api/import.ts";
import { writeSyntheticHospital } from "../../src/api/synthetic.ts";
import { sqlText } from "../../src/duckdb/session.ts";
import { read } from "../formats/support.ts";
import { sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";
import { runSql } from "../support/sql.ts";
import { readCohort } from "../support/stages.ts";
import { EXAMPLE_SCHEMA, EXAMPLE_VISITS } from "./example.ts";

const scratch = scratchFolder();

let count = 0;
const csv = (...lines: string[]) => scratch.write(`${count++}.csv`, `${lines.join("\n")}\n`);
const newWarehouse = () => `${dirname(scratch.write(`w${count++}/.keep`, ""))}/warehouse.duckdb`;

const HEADER = "patient_id,visit_id,date,sex,death_date,code";
const FIRST = [
  HEADER,
  "a,1,2020-01-01,F,,I10",
  "a,1,2020-01-01,F,,E11.9",
  "a,2,2020-06-01,F,,N18.3",
  "b,3,2020-02-01,M,,J18.9",
];

async function warehouseOf(lines: string[], options = {}) {
  const into = newWarehouse();
  await importRecords(csv(...lines), { into, ...options });
  return into;
}

describe("a warehouse", () => {
  it.each([
    [
      "a synthetic hospital",
      async () => (await writeSyntheticHospital(scratch.path("h.csv"), { patients: 200 })) && scratch.path("h.csv"),
    ],
    [
      "a wide table with no ids",
      async () => csv("age,dx1,dx2,poa1,poa2", "70,4019,0389,Y,N", "70,4019,0389,Y,N", "8,486,,,"),
    ],
    ["a wide table of patients", async () => csv("patient_id,dx1,dx2", "a,I10,E11.9", "a,N18.3,", "b,I10,")],
    [
      "names and missing values",
      async () =>
        csv(
          "patient_id,date,code,description",
          "a,13/01/2020 9:30,I10,Ours",
          "a,13/01/2020 8:00,E11,",
          "a,,J18,",
          "b,01/02/2020,?,",
        ),
    ],
  ])("gives the same cohort as %s that it was made from, however often that is imported", async (_, make) => {
    const [source, into] = [await make(), newWarehouse()];
    const expected = await readCohort(source, { patientIds: true });
    await importRecords(source, { into });
    expect(await readCohort(into, { patientIds: true })).toEqual(expected);
    expect(await importRecords(source, { into })).toMatchObject({ added: 0, replaced: 0, absent: 0 });
    expect(await readCohort(into, { patientIds: true })).toEqual(expected);
  });

  it("adds new visits, replaces corrected ones and keeps the rest", async () => {
    const into = await warehouseOf(FIRST);
    const second = csv(HEADER, "a,1,2020-01-02,F,,I11.9", "b,3,2020-02-01,M,,J18.9", "c,4,2021-01-01,F,,I10");
    const imported = await importRecords(second, { into, onConflict: "replace" });
    expect(imported).toMatchObject({ added: 1, replaced: 1, unchanged: 1, absent: 1 });
    expect((await read(into)).visits).toEqual({
      a: ["2020-01-02 I11.9", "2020-06-01 N18.3"],
      b: ["2020-02-01 J18.9"],
      c: ["2021-01-01 I10"],
    });
  });

  it("empties a visit that comes with no code, and drops absent ones only with replace", async () => {
    const into = await warehouseOf(FIRST);
    await importRecords(csv(HEADER, "a,2,2020-06-01,F,,"), { into });
    expect((await read(into)).visits.a).toEqual(["2020-01-01 I10 E11.9"]);
    await importRecords(csv(HEADER, FIRST[4]), { into, replace: true });
    expect((await read(into)).visits).toEqual({ b: ["2020-02-01 J18.9"] });
    expect(readFileSync(into).includes("E11.9")).toBe(false);
  });

  it("is not emptied by a source with no rows", async () => {
    const into = await warehouseOf(FIRST);
    expect(await importRecords(csv(HEADER), { into })).toMatchObject({ added: 0 });
    await expect(importRecords(csv(HEADER), { into, replace: true })).rejects.toThrow(/no diagnoses/);
    expect((await read(into)).rows).toBe(4);
  });

  it("applies what is newly known of a patient to their earlier visits", async () => {
    const into = await warehouseOf(FIRST);
    await importRecords(csv(HEADER, "b,5,2021-01-01,F,2021-01-05,I21.4"), { into });
    expect((await read(into)).people.b).toEqual({ sex: "female", died: "2021-01-05" });
  });

  it("follows a visit to its right patient, but keeps apart visits that only share a number", async () => {
    const into = await warehouseOf(FIRST);
    expect(
      await importRecords(csv(HEADER, "b,2,2020-06-01,M,,N18.3", "c,1,2022-01-01,F,,I10"), { into }),
    ).toMatchObject({ added: 1, replaced: 1 });
    expect((await read(into)).visits).toEqual({
      a: ["2020-01-01 I10 E11.9"],
      b: ["2020-02-01 J18.9", "2020-06-01 N18.3"],
      c: ["2022-01-01 I10"],
    });
  });

  it("knows visits with no id by patient and date, however each import spells dates", async () => {
    const header = "patient_id,visit_id,date,code";
    const into = await warehouseOf([header, "a,NULL,13/01/2020,I10", "a,NULL,02/03/2020,E11.9"]);
    await importRecords(csv(header, "a,NULL,03/02/2020,E11.2", "a,NULL,12/31/2020,N18.3"), { into });
    expect((await read(into)).visits).toEqual({ a: ["2020-01-13 I10", "2020-03-02 E11.2", "2020-12-31 N18.3"] });
  });

  it("refuses records that it could not merge safely", async () => {
    await expect(
      importRecords(csv("patient_id,date,code", "a,2020-01-01,I10"), { into: await warehouseOf(FIRST) }),
    ).rejects.toThrow(/knows its visits by/);
    const into = await warehouseOf(["patient_id,code", "a,I10"]);
    await expect(importRecords(csv("patient_id,code", "a,E11.9"), { into })).rejects.toThrow(
      /cannot be told from corrections/,
    );
    await importRecords(csv("patient_id,code", "a,I10", "a,E11.9", "b,I10"), { into });
    expect((await read(into)).rows).toBe(3);
  });

  it("is left as it was by a bad row, which skipBadRows leaves out for good", async () => {
    const into = await warehouseOf(FIRST);
    const before = readFileSync(into);
    const bad = csv(HEADER, "c,4,2021-01-01,F,,I10", "c,5,2021-13-45,F,,I10");
    await expect(importRecords(bad, { into })).rejects.toThrow(/line 3/);
    expect(readFileSync(into).equals(before)).toBe(true);
    expect(Object.values((await importRecords(bad, { into, skipBadRows: true })).excluded)).toEqual([1]);
    expect((await read(into)).visits.c).toEqual(["2021-01-01 I10"]);
  });

  it("takes in nothing that no command could read, and passes over repeated headers as they do", async () => {
    const into = await warehouseOf([...FIRST, HEADER, "c,4,2021-01-01,F,,I10"]);
    expect((await read(into)).rows).toBe(5);
    await expect(warehouseOf([...FIRST, "1.23457E+17,4,2020-01-01,F,,I10"])).rejects.toThrow(/line 6.*rounded/);
    await expect(warehouseOf(["who,code", "a,I10", "a,E11.9"])).rejects.toThrow(/patient_id: \["who"\]/);
  });

  it("holds no column without a role, but for one that is asked for", async () => {
    const lines = ["patient_id,code,surname,Ward", "a,I10,Featherstone,renal"];
    const into = await warehouseOf(lines, { keep: "ward" });
    expect(readFileSync(into).includes("Featherstone")).toBe(false);
    expect((await read(into, { stratum: "Ward" })).cohort.stratum.labels).toEqual(["renal"]);
    await expect(read(into, { stratum: "surname" })).rejects.toThrow(/keep: "surname"/);
  });

  it("is readable by its owner only, and leaves nothing beside it", async () => {
    const into = await warehouseOf(FIRST);
    expect(statSync(into).mode & 0o777).toBe(0o600);
    chmodSync(into, 0o644);
    await importRecords(csv(...FIRST), { into });
    expect(statSync(into).mode & 0o777).toBe(0o600);
    expect(readdirSync(dirname(into)).sort()).toEqual([".keep", "warehouse.duckdb"]);
  });

  it("takes one import at a time", async () => {
    const into = await warehouseOf(FIRST);
    const imports = ["c", "d"].map((id) => importRecords(csv(HEADER, `${id},9${id},2021-01-01,F,,I10`), { into }));
    const refusals = (await Promise.allSettled(imports)).flatMap((outcome) => outcome.reason?.message ?? []);
    expect(refusals).toEqual([expect.stringMatching(/Another import/)]);
    expect((await read(into)).patients).toBe(3);
  });

  it("is not written by an aborted import, nor over another kind of file", async () => {
    const into = newWarehouse();
    await expect(importRecords(csv(...FIRST), { into, signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
    expect(existsSync(into)).toBe(false);
    const other = csv(...FIRST);
    await expect(importRecords(csv(...FIRST), { into: other, replace: true })).rejects.toThrow(/is not a warehouse/);
  });

  it("of a later format, or damaged, gets a clear message", async () => {
    const into = await warehouseOf(FIRST);
    const cut = scratch.write("cut.duckdb", readFileSync(into).subarray(0, 20_000));
    await expect(read(cut)).rejects.toThrow(/damaged/);
    await runSql(`ATTACH ${sqlText(into)} AS w; UPDATE w.sequela_warehouse SET format_version = 99`);
    await expect(read(into)).rejects.toThrow(/format 99.*Upgrade Sequela/);
    await expect(importRecords(csv(...FIRST), { into })).rejects.toThrow(/format 99/);
  });

  it("of format 1 opens whole, and can be added to", async () => {
    const stored = readFileSync(new URL("../fixtures/warehouse-1.duckdb.gz", import.meta.url));
    const into = scratch.write("format-1.duckdb", gunzipSync(stored));
    const { visits, people, names, cohort, rows } = await read(into, { stratum: "ward" });
    expect([rows, visits]).toEqual([5, EXAMPLE_VISITS]);
    expect(people).toEqual({ 1: { sex: "female", age: 71 }, 2: { sex: "male", age: 82, died: "2024-06-01" } });
    expect(names).toEqual({ I10: "High blood pressure" });
    expect([...cohort.admissionFlags]).toEqual([1, 1, 0, 1, 2]);
    expect(cohort.stratum.labels.toSorted()).toEqual(["cardiology", "medicine", "renal"]);
    expect(await importRecords(csv(HEADER, "1,13,2024-01-01,F,,N18.4"), { into })).toMatchObject({ added: 1 });
  });
});

describe("SQLite", () => {
  function database(name: string, sql: string) {
    const connection = new DatabaseSync(scratch.path(name));
    connection.exec(sql);
    connection.close();
    return scratch.path(name);
  }
  const example = database("my #1 ehr.db", EXAMPLE_SCHEMA);

  it("is imported by the command with no options, or read as it is", async () => {
    const into = newWarehouse();
    const before = readFileSync(example);
    const { stdout } = sequela(["import", example, "--into", into, "--format", "json"]);
    expect(JSON.parse(stdout)).toMatchObject({ format: "SQLite", added: 3, diagnoses: 5 });
    expect((await read(into)).visits).toEqual(EXAMPLE_VISITS);
    expect((await read(example)).visits).toEqual(EXAMPLE_VISITS);
    expect(readFileSync(example).equals(before)).toBe(true);
  });

  it("takes a query, but nothing that writes", async () => {
    const into = newWarehouse();
    await importRecords(example, {
      into,
      query: "SELECT visit_id, icd_code FROM diagnoses WHERE visit_id = 11 -- one\n;",
    });
    expect((await read(into)).rows).toBe(1);
    await expect(importRecords(example, { into, query: "DELETE FROM diagnoses" })).rejects.toThrow(
      /must be one SELECT/,
    );
  });

  it("has its numeric dates and ids understood, and its broken text refused", async () => {
    const table = "CREATE TABLE dx (patient_id, visit_date, code); INSERT INTO dx VALUES";
    const numeric = database(
      "numeric.db",
      `${table} (7.0, 946684800.0, 'I10'), (7, 2458849.5, 'E11.9'), (9007199254740993, 20210304, 'I10')`,
    );
    expect((await read(numeric)).visits).toEqual({
      7: ["2000-01-01 I10", "2020-01-01 E11.9"],
      "9007199254740993": ["2021-03-04 I10"],
    });
    await expect(read(database("latin.db", `${table} (1, '2020-01-01', CAST(x'e941' AS TEXT))`))).rejects.toThrow(
      /Cannot read .*utf-8/i,
    );
  });
});

it.each([
  "postgres://me:hunter2/x@127.0.0.1:1/ehr",
  "postgres://me:12#hunter2@127.0.0.1/ehr",
  "oracle://me:hunter2@127.0.0.1/ehr",
  "host=127.0.0.1 password=hunter2",
])("refuses the address %s without repeating it", async (address) => {
  const { message } = await importRecords(address, { into: newWarehouse() }).catch((error) => error);
  expect(message).toMatch(/address should be/);
  expect(message).not.toMatch(/hunter2/);
});
