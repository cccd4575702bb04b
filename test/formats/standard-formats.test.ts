import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { AROSE_IN_STAY, PRESENT_ON_ADMISSION } from "../../src/cohort/cohort.ts";
import { sqlText } from "../../src/duckdb/session.ts";
import { scratchFolder } from "../support/files.ts";
import { runSql } from "../support/sql.ts";
import { folderOf, read } from "./support.ts";

const scratch = scratchFolder();

describe("MIMIC", () => {
  const fourth = folderOf(scratch, "mimic-iv", {
    "hosp/diagnoses_icd.csv": [
      "subject_id,hadm_id,seq_num,icd_code,icd_version",
      "1,20,2,4019,9",
      "1,10,1,V100,10",
      "1,20,1,V103,9",
    ],
    "hosp/procedures_icd.csv": ["subject_id,hadm_id,seq_num,icd_code,icd_version", "1,20,1,3961,9"],
    "hosp/admissions.csv": [
      "subject_id,hadm_id,admittime,dischtime,insurance",
      "1,10,2152-03-01 10:00:00,2152-03-09 10:00:00,Medicare",
      "1,20,2150-07-01 10:00:00,2150-07-02 10:00:00,Other",
    ],
    "hosp/patients.csv": ["subject_id,gender,anchor_age,anchor_year,dod", "1,F,60,2148,2153-01-05"],
    "hosp/d_icd_diagnoses.csv": ["icd_code,icd_version,long_title", "4019,9,Our hypertension"],
    "hosp/d_icd_procedures.csv": ["icd_code,icd_version,long_title", "4019,9,A procedure"],
  });

  it("orders stays by admission, ranks by seq_num and takes no procedure for a diagnosis", async () => {
    const { visits, people, names } = await read(fourth, { convert: "none" });
    expect(visits).toEqual({ 1: ["2150-07-01 icd9:V10.3 icd9:401.9", "2152-03-01 icd10:V10.0"] });
    expect(people).toEqual({ 1: { sex: "female", age: 62, died: "2153-01-05" } });
    expect(names).toEqual({ "icd9:401.9": "Our hypertension" });
  });

  it("takes a mapped column, and a column to stratify by, from whichever table has it", async () => {
    const { visits, cohort } = await read(fourth, { map: { date: "dischtime" }, stratum: "insurance" });
    expect(visits[1][0]).toMatch(/^2150-07-02/);
    expect(Array.from(cohort.stratum.values, (value) => cohort.stratum.labels[value])).toEqual(["Other", "Medicare"]);
    await expect(read(fourth, { map: { date: "nowhere" } })).rejects.toThrow(/nowhere/);
  });

  it("keeps MIMIC-III's patients of about 300 as 90 or over", async () => {
    const third = folderOf(scratch, "mimic-iii", {
      "DIAGNOSES_ICD.csv": ["ROW_ID,SUBJECT_ID,HADM_ID,SEQ_NUM,ICD9_CODE", "1,5,50,1,E8859", "2,5,50,,"],
      "ADMISSIONS.csv": ["ROW_ID,SUBJECT_ID,HADM_ID,ADMITTIME,DIAGNOSIS", "1,5,50,2150-01-01 08:00:00,FALL"],
      "PATIENTS.csv": ["ROW_ID,SUBJECT_ID,GENDER,DOB,DOD", "1,5,M,1850-01-01 00:00:00,"],
    });
    const { visits, cohort, excluded } = await read(third);
    expect(visits).toEqual({ 5: ["2150-01-01 E885.9"] });
    expect(cohort.ages[0]).toBeGreaterThanOrEqual(90);
    expect(cohort.ages[0]).toBeLessThan(120);
    expect(Object.values(excluded)).toEqual([1]);
  });
});

describe("OMOP", () => {
  const HEADER =
    "person_id,visit_occurrence_id,condition_concept_id,condition_start_date,condition_type_concept_id," +
    "condition_source_value,condition_source_concept_id,condition_status_concept_id";
  const CONCEPTS = "concept_id\tconcept_name\tvocabulary_id\tconcept_code";
  const [A, B] = ["9007199254740993", "9007199254740992"];

  it("keeps ICD codes of every type concept, and counts the charted rhythms that it leaves out", async () => {
    const rhythms = ["SR (Sinus Rhythm)", "A Paced", "V Paced", "AV Paced", "225085"];
    const folder = folderOf(scratch, "omop-icd", {
      "condition_occurrence.csv": [
        HEADER,
        `${A},1,0,2020-01-03,32817,I10    ,0,`,
        `${A},1,0,2020-01-04,32821,E119,0,`,
        `${B},,0,2020-02-01,38000245,J189,0,`,
        `${B},,0,2020-03-01,38000245,I10,0,`,
        ...rhythms.map((rhythm) => `${A},1,0,2020-01-03,32817,${rhythm},0,`),
      ],
      "visit_occurrence.csv": [
        "visit_occurrence_id,person_id,visit_concept_id,visit_start_date",
        `1,${A},9201,2020-01-02`,
      ],
      "person.csv": ["person_id,gender_concept_id,year_of_birth", `${A},8532,1950`, `${B},0,1960`],
      "death.csv": ["person_id,death_date", `${B},2021-01-01`],
    });
    const { visits, people, excluded, cohort } = await read(folder);
    expect(visits).toEqual({ [A]: ["2020-01-02 E11.9 I10"], [B]: ["2020-02-01 J18.9", "2020-03-01 I10"] });
    expect(people[A]).toMatchObject({ sex: "female", died: undefined });
    expect(people[B]).toMatchObject({ sex: undefined, died: "2021-01-01" });
    expect(excluded).toEqual({ "not an ICD code": 5 });
    expect(cohort.ranked).toBe(false);
  });

  it("takes code, version and name from the source concept, and the main diagnosis from its status", async () => {
    const folder = folderOf(scratch, "omop-concepts", {
      "condition_occurrence/part-0.csv": [HEADER, "1,1,0,2020-01-01,0,local-7,70,32908"],
      "condition_occurrence/part-1.csv": [HEADER, "1,1,0,2020-01-01,0,V103,71,32902"],
      "CONCEPT.csv": [CONCEPTS, "70\tHigh pressure\tICD9CM\t401.9", "71\tPast cancer\tICD9CM\tV10.3"],
    });
    const { visits, names } = await read(folder);
    expect(visits).toEqual({ 1: ["2020-01-01 V10.3 401.9"] });
    expect(names).toEqual({ "401.9": "High pressure", "V10.3": "Past cancer" });
  });

  it("uses standard concepts where the source values are not ICD", async () => {
    const folder = folderOf(scratch, "omop-snomed", {
      "CONDITION_OCCURRENCE.csv": [
        HEADER,
        "1,1,5,2020-01-01,0,G20..,0,",
        "1,1,6,2020-01-01,0,,0,",
        "1,1,0,2020-01-01,0,XaIyz,0,",
        "1,1,0,2020-01-01,0,,0,",
      ],
      "CONCEPT.csv": [
        CONCEPTS,
        "0\tNo matching concept\tNone\tNo matching concept",
        "5\tHypertension\tSNOMED\t38341003",
      ],
    });
    const { visits, names, excluded } = await read(folder);
    expect(visits).toEqual({ 1: ["2020-01-01 38341003 XaIyz omop:6"] });
    expect(names).toEqual({ 38341003: "Hypertension" });
    expect(Object.values(excluded)).toEqual([1]);
  });
});

it("reads Synthea's conditions, and not its allergies", async () => {
  const header = "START,STOP,PATIENT,ENCOUNTER,CODE,DESCRIPTION";
  const folder = folderOf(scratch, "synthea", {
    "conditions.csv": [header, "2011-05-02,,p,e1,44054006,Diabetes", "2012-01-01,,p,e2,59621000,Hypertension"],
    "allergies.csv": [header, "2011-05-02,,p,e1,300916003,Latex allergy"],
    "encounters.csv": [
      "Id,START,PATIENT,ENCOUNTERCLASS,CODE",
      "e1,2011-05-01T22:00:00Z,p,inpatient,1",
      "e2,2012-01-01T09:00:00Z,p,wellness,2",
    ],
    "patients.csv": ["Id,BIRTHDATE,DEATHDATE,GENDER", "p,1970-06-01,,M"],
  });
  const { visits, people, names } = await read(folder);
  expect(visits).toEqual({ p: ["2011-05-01 44054006", "2012-01-01 59621000"] });
  expect(people.p).toEqual({ sex: "male", age: 40 });
  expect(names[44054006]).toBe("Diabetes");
  expect((await read(folder, { excludeOutpatient: true })).rows).toBe(1);
});

describe("MEDS", () => {
  async function writeParquet(path: string, select: string) {
    await runSql(`COPY (${select}) TO ${sqlText(scratch.write(path, ""))}`);
  }
  const events = (rows: string) =>
    `SELECT subject_id, time::TIMESTAMP AS time, code FROM (VALUES ${rows}) AS t(subject_id, time, code)`;

  it("finds the diagnoses among the events of every shard", async () => {
    await writeParquet(
      "meds/data/train/0.parquet",
      events(`(1, NULL, 'GENDER//F'), (1, '1950-01-01', 'MEDS_BIRTH'), (1, '2020-05-01', 'DIAGNOSIS//ICD//10//E119'),
        (1, '2020-05-01', 'PROCEDURE//ICD//9//3961'), (1, '2020-05-01', 'LAB//50912//mg/dL'), (1, '2021-01-01', 'MEDS_DEATH')`),
    );
    await writeParquet(
      "meds/data/held_out/0.parquet",
      events("(2, '2020-06-01', 'ICD10CM/I10'), (2, '2020-07-01', 'DX//77')"),
    );
    await writeParquet(
      "meds/metadata/codes.parquet",
      "SELECT 'DX//77' AS code, 'Our pneumonia' AS description, ['ICD10CM/J18.9'] AS parent_codes",
    );
    const { visits, people, names, notices } = await read(scratch.path("meds"));
    expect(visits).toEqual({ 1: ["2020-05-01 E11.9"], 2: ["2020-06-01 I10", "2020-07-01 J18.9"] });
    expect(people[1]).toEqual({ sex: "female", age: 70, died: "2021-01-01" });
    expect(names).toEqual({ "J18.9": "Our pneumonia" });
    expect(notices).toMatch(/5 events other than diagnoses/);
  });

  it("leaves alone a plain table with the same three columns", async () => {
    const path = scratch.write("like-meds.csv", "subject_id,time,code\n1,2020-01-01,I10\n1,2020-01-01,E11.9\n");
    expect((await read(path)).codes).toBe(2);
  });

  it("says so when no event is a diagnosis", async () => {
    await writeParquet("labs/data/0.parquet", events("(1, '2020-05-01', 'LAB//50912')"));
    await expect(read(scratch.path("labs"))).rejects.toThrow(/none that is a diagnosis/);
  });
});

describe("CMS claims", () => {
  it("puts the principal diagnosis first, with its flag, and leaves out admitting diagnoses and superseded claims", async () => {
    const folder = folderOf(scratch, "rif", {
      "inpatient.csv": [
        "BENE_ID|CLM_ID|FINAL_ACTION|CLM_FROM_DT|CLM_ADMSN_DT|ADMTG_DGNS_CD|PRNCPAL_DGNS_CD|ICD_DGNS_CD1|CLM_POA_IND_SW1|ICD_DGNS_CD2|CLM_POA_IND_SW2|ICD_DGNS_E_CD1|CLM_E_POA_IND_SW1|ICD_PRCDR_CD1",
        "-1|-10|F|20-Mar-2017|19-Mar-2017|R079|I214|N179|N|I214|Y|W19|Y|02703ZZ",
        "-1|-11|N|20-Mar-2017|19-Mar-2017|R079|I200|I200|Y|I10|Y| | |",
      ],
    });
    const { visits, cohort, excluded, rows } = await read(join(folder, "inpatient.csv"));
    expect(visits).toEqual({ "-1": ["2017-03-19 I21.4 N17.9 W19"] });
    expect([...cohort.admissionFlags]).toEqual([PRESENT_ON_ADMISSION, AROSE_IN_STAY, PRESENT_ON_ADMISSION]);
    expect([rows, excluded]).toEqual([3, { "claim superseded by a later version": 2 }]);
  });

  it("joins the summaries of several years without multiplying claims", async () => {
    const summary = "DESYNPUF_ID,BENE_BIRTH_DT,BENE_DEATH_DT,BENE_SEX_IDENT_CD";
    const folder = folderOf(scratch, "synpuf", {
      "2008_summary.csv": [summary, "0A,19400101,,2"],
      "2009_summary.csv": [summary, "0A,19400101,20091201,2"],
      "inpatient.csv": [
        "DESYNPUF_ID,CLM_ID,CLM_FROM_DT,CLM_ADMSN_DT,ICD9_DGNS_CD_1,ICD9_DGNS_CD_2",
        "0A,1,,20090412,0389,4019",
      ],
      "outpatient.csv": ["DESYNPUF_ID,CLM_ID,CLM_FROM_DT,ICD9_DGNS_CD_1", "0A,2,20080105,V5861"],
    });
    const { visits, people, rows } = await read(folder);
    expect(visits).toEqual({ "0A": ["2008-01-05 V58.61", "2009-04-12 038.9 401.9"] });
    expect([rows, people["0A"]]).toEqual([3, { sex: "female", age: 68, died: "2009-12-01" }]);
  });
});
