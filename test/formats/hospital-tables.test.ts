import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sqlText } from "../../src/duckdb/session.ts";
import { kindOfTitle } from "../../src/input/formats/table-kinds.ts";
import { scratchFolder } from "../support/files.ts";
import { runSql } from "../support/sql.ts";
import { folderOf, read } from "./support.ts";

const scratch = scratchFolder();

const TABLES = {
  "diagnoses.csv": ["id,visit_id,icd_code", "1,11,I10", "2,11,E11.9", "3,10,N18.3", "4,12,J18.9"],
  "visits.csv": [
    "id,patient_id,admission_date,diagnosis",
    "10,007,2021-05-01,x",
    "11,007,2020-01-01,y",
    "12,7,2020-02-02,z",
  ],
  "patients.csv": ["id,mrn,sex,date_of_birth,date", "007,A1,F,1950-01-01,1999-01-01", "7,A2,M,1960-01-01,1999-01-01"],
};
const VISITS = { "007": ["2020-01-01 I10 E11.9", "2021-05-01 N18.3"], 7: ["2020-02-02 J18.9"] };

let folders = 0;
const folderWith = (changes: Record<string, string[]>) => folderOf(scratch, `f${folders++}`, { ...TABLES, ...changes });

describe("a hospital's own tables", () => {
  it("are joined by their ids, from a folder or from files in any order", async () => {
    const folder = folderWith({});
    const { visits, people } = await read(folder);
    expect(visits).toEqual(VISITS);
    expect(people).toEqual({ "007": { sex: "female", age: 70 }, 7: { sex: "male", age: 60 } });
    const files = Object.keys(TABLES).map((name) => join(folder, name));
    expect(await read(files.reverse())).toMatchObject({ visits, people });
  });

  it("are told apart by their columns where their names say nothing", async () => {
    const folder = folderOf(scratch, "untitled", {
      "a.csv": ["patient_id,sex", "1,F"],
      "b.csv": ["patient_id,visit_number,code", "1,2,I10", "1,1,E11.9"],
      "c.csv": ["patient_id,visit_number,date", "1,1,2020-01-01", "1,2,2021-01-01"],
    });
    expect(await read(folder)).toMatchObject({
      visits: { 1: ["2020-01-01 E11.9", "2021-01-01 I10"] },
      people: { 1: { sex: "female" } },
    });
  });

  it("never take procedures for diagnoses, and say what was not used", async () => {
    const { visits, notices } = await read(folderWith({ "procedures.csv": ["id,visit_id,icd_code", "1,11,B21.0"] }));
    expect(visits).toEqual(VISITS);
    expect(notices).toMatch(/Not used: .*procedures\.csv/);
  });

  it("name codes from a dictionary", async () => {
    const { names, visits } = await read(
      folderWith({ "diagnosis_codes.csv": ["code,description", "I10,High pressure"] }),
    );
    expect([visits, names]).toEqual([VISITS, { I10: "High pressure" }]);
  });

  it("do not multiply diagnoses by repeated rows, and take a contradiction as unknown", async () => {
    const { rows, people, notices } = await read(
      folderWith({
        "visits.csv": [...TABLES["visits.csv"], "11,007,2020-01-01,y"],
        "patients.csv": [...TABLES["patients.csv"], "007,A1,M,1950-01-01,"],
      }),
    );
    expect([rows, people["007"]]).toEqual([4, { age: 70 }]);
    expect(notices).toMatch(/more than one sex for 1 patient/);
  });

  it("are refused where one visit id stands for two visits", async () => {
    const folder = folderWith({ "visits.csv": [...TABLES["visits.csv"], "11,7,2020-01-01,y"] });
    await expect(read(folder)).rejects.toThrow(/more than one patient_id for 1 visit/);
  });

  it("join visits that are numbered within each patient", async () => {
    const folder = folderOf(scratch, "numbered", {
      "dx.csv": ["patient_id,visit_id,dx1,dx2", "a,1,I10,E11.9", "b,1,J18.9,"],
      "encounters.csv": ["patient_id,visit_id,date", "a,1,2020-01-01", "b,1,2022-01-01"],
    });
    expect((await read(folder)).visits).toEqual({ a: ["2020-01-01 I10 E11.9"], b: ["2022-01-01 J18.9"] });
  });

  it("count a diagnosis whose visit is missing, and keep one whose patient is", async () => {
    const { rows, excluded, notices } = await read(
      folderWith({
        "diagnoses.csv": [...TABLES["diagnoses.csv"], "5,99,I10"],
        "patients.csv": TABLES["patients.csv"].slice(0, 2),
      }),
    );
    expect([rows, Object.values(excluded)]).toEqual([4, [1]]);
    expect(notices).toMatch(/visit of 1 row .* not in .*visits\.csv[\s\S]*patient of 1 row/);
  });

  it("are refused where no id matches", async () => {
    await expect(read(folderWith({ "patients.csv": ["id,sex", "P-7,F"] }))).rejects.toThrow(/No patient in .* is in/);
  });

  it("are read together where they are alike, and need table where they are not", async () => {
    const years = { "2020.csv": ["patient_id,code", "1,I10"], "2021.csv": ["patient_id,code", "2,E11.9"] };
    expect((await read(folderOf(scratch, "years", years))).patients).toBe(2);
    const folder = folderOf(scratch, "unlike", { ...years, "wide.csv": ["patient_id,dx1,dx2", "3,I10,E11.9"] });
    await expect(read(folder)).rejects.toThrow(/More than one table.*table/);
    expect((await read(folder, { table: ["wide"] })).visits).toEqual({ 3: ["I10 E11.9"] });
    await expect(read(folder, { table: ["none"] })).rejects.toThrow(/no table or sheet "none"/);
  });

  it("leave alone a subfolder of other diagnoses", async () => {
    const folder = folderOf(scratch, "with-split", {
      "all.csv": ["patient_id,code", "1,I10"],
      "split/train.csv": ["patient_id,sex,code", "1,F,I10"],
    });
    const { rows, people, notices } = await read(folder);
    expect([rows, people, notices]).toEqual([1, { 1: {} }, expect.stringMatching(/Not used: .*train\.csv/)]);
  });

  it("report a bad row of a joined table with its file and line", async () => {
    const folder = folderWith({ "visits.csv": [...TABLES["visits.csv"].slice(0, 3), "12,7,2020-13-45,z"] });
    await expect(read(folder)).rejects.toThrow(/visits\.csv.*line 4/);
  });

  it("are read from a DuckDB file", async () => {
    const [folder, path] = [folderWith({}), scratch.path("own.duckdb")];
    const copies = Object.keys(TABLES).map(
      (name) =>
        `CREATE TABLE own.${name.slice(0, -4)} AS FROM read_csv(${sqlText(join(folder, name))}, all_varchar = true)`,
    );
    await runSql([`ATTACH ${sqlText(path)} AS own`, ...copies].join(";"));
    expect((await read(path)).visits).toEqual(VISITS);
  });
});

it.each([
  ["PatientDiagnoses_2020", "diagnoses"],
  ["tbl_patient_visits", "visits"],
  ["dim_patient", "patients"],
  ["Pacientes", "patients"],
  ["出院诊断", "diagnoses"],
  ["procedure_codes", "other"],
  ["patient_addresses", undefined],
])("takes a table called %s for %s", (title, kind) => {
  expect(kindOfTitle(title)).toBe(kind);
});

it("refuses an empty folder, an unknown binary file and an address, without repeating its password", async () => {
  await expect(read(folderOf(scratch, "empty", { "README.txt": ["Hello"] }))).rejects.toThrow(/holds no CSV/);
  await expect(read(scratch.write("old.xls", new Uint8Array(600).fill(1)))).rejects.toThrow(/save it as \.xlsx/);
  const error = await read("postgres://me:secret@127.0.0.1/ehr").catch((error) => error);
  expect(error.message).toMatch(/sequela import/);
  expect(error.message).not.toMatch(/secret/);
});

it("joins ids that one table writes as floats", async () => {
  const folder = folderOf(scratch, "floats", {
    "diagnoses.csv": ["visit_id,code", "10.0,E11"],
    "visits.csv": ["visit_id,patient_id,date", "10,1,2020-01-01"],
  });
  expect((await read(folder)).visits).toEqual({ 1: ["2020-01-01 E11"] });
});
