import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { inspect, loadCohort } from "../../src/index.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const codesOf = async (path) => {
  const { items, vocabulary } = await loadCohort(path);
  return Array.from(items, (item) => vocabulary.codes[item]);
};

test("OMOP's main diagnosis is that at discharge, and a preliminary one is counted out", async () => {
  const path = scratch.write(
    "omop/condition_occurrence.csv",
    "person_id,condition_concept_id,condition_start_date,condition_status_concept_id,visit_occurrence_id,condition_source_value\n" +
      "1,0,2020-01-01,32901,1,I26.9\n1,0,2020-01-01,32899,1,C18.9\n1,0,2020-01-01,32903,1,J18.9\n",
  );
  expect(await codesOf(path)).toEqual(["J18", "I26"]);
  expect((await inspect(path)).excluded).toEqual({ "ruled out or only suspected": 1 });
});

test("a home health claim is dated by its own start, and a stay by its admission", async () => {
  const path = scratch.write(
    "claims.csv",
    "BENE_ID,CLM_ID,NCH_CLM_TYPE_CD,CLM_FROM_DT,CLM_ADMSN_DT,ICD_DGNS_CD1\n1,1,10,20220301,20190101,L89159\n1,2,60,20220401,20220201,S72001A\n",
  );
  expect(await codesOf(path)).toEqual(["S72", "L89"]);
});

test("MEDS gives birth, death and sex under codes with further parts", async () => {
  const path = scratch.write(
    "events.csv",
    "subject_id,time,code\n1,,EICU_Gender//M\n1,1960-01-01,MEDS_BIRTH//X\n1,2020-01-02,ICD10CM/I10\n1,2020-06-01,MEDS_DEATH//X\n1,2021-01-01,ICD10CM/E11.9\n",
  );
  expect(await inspect(path)).toMatchObject({ ages: [60, 60], sexes: { male: 1 }, excluded: { "after death": 1 } });
});

test("SQLite's milliseconds are dates, also where they are a whole number of days", async () => {
  const database = new DatabaseSync(scratch.path("stamps.sqlite"));
  database.exec(
    "CREATE TABLE dx(patient_id, date timestamp, code); INSERT INTO dx VALUES (1, 1640995200000, 'I10'), (1, 1650000000000, 'E11')",
  );
  database.close();
  expect((await inspect(scratch.path("stamps.sqlite"))).period).toEqual(["2022-01-01", "2022-04-15"]);
});

test("an id that a workbook has rounded is refused", async () => {
  const path = scratch.path("rounded.xlsx");
  await writeWorkbook([
    [{ value: "patient_id" }, { value: "code" }],
    [{ value: 3.20102198001012e21 }, { value: "I10" }],
  ]).toFile(path);
  await expect(inspect(path)).rejects.toThrow("rounded");
});
