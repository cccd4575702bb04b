import { readFileSync, writeFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { unzipSync, zipSync } from "fflate";
import { expect, it } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { importRecords } from "../../src/api/import.ts";
import { SequelaError } from "../../src/support/errors.ts";
import { type Random, seededRandom } from "../../src/support/random.ts";
import { scratchFolder } from "../support/files.ts";
import { readCohort } from "../support/stages.ts";
import { EXAMPLE_SCHEMA } from "../warehouse/example.ts";
import { folderOf, jsonLines } from "./support.ts";

/** SEQUELA_FUZZ=500 searches further. */
const ROUNDS = Number(process.env.SEQUELA_FUZZ ?? 5);
const ODD_VALUES = [
  "null",
  "[]",
  "{}",
  "-1",
  "1e999",
  '""',
  '"\\u0000"',
  '"a,\\"\\n"',
  "[[{}]]",
  '"Patient/"',
  "true",
  '"\\ud800"',
];
const ODD_TEXTS = ["", '"', ",", "\n", "\r", "\0", "\xff", "'", "NULL", "<", "99999999999", "id", "code", "position"];

const scratch = scratchFolder();

type Damage = (text: string, random: Random) => string;

const pick = <T>(values: T[], random: Random) => values[Math.floor(random() * values.length)];

function replaceOne(pattern: RegExp, replacements: string[]): Damage {
  return (text, random) => {
    const match = pick([...text.matchAll(pattern)], random);
    return match
      ? text.slice(0, match.index) + pick(replacements, random) + text.slice(match.index + match[0].length)
      : text;
  };
}

const cut: Damage = (text, random) => text.slice(0, random() * text.length);
const word = replaceOne(/\w+/g, ODD_TEXTS);
const jsonValue = replaceOne(/(?<=:)("[^"]*"|\{[^{}]*\}|\[[^[\]]*\]|\d+)/g, ODD_VALUES);
const byte = replaceOne(/[^\0]/g, ["\0", "\x01", "\x7f", "\xff"]);
const withinArchive: Damage = (text, random) => {
  const parts = unzipSync(Buffer.from(text, "latin1"));
  const name = pick(
    Object.keys(parts).filter((each) => each.startsWith("xl/")),
    random,
  );
  parts[name] = Buffer.from(word(Buffer.from(parts[name]).toString("latin1"), random), "latin1");
  return Buffer.from(zipSync(parts)).toString("latin1");
};

const inFolder = (name: string, files: Record<string, string[]>) => ({
  input: folderOf(scratch, name, files),
  files: Object.keys(files).map((file) => scratch.path(`${name}/${file}`)),
});

async function oneFile(name: string, make: (path: string) => unknown) {
  await make(scratch.path(name));
  return { input: scratch.path(name), files: [scratch.path(name)] };
}

const subject = { reference: "urn:uuid:p" };
const RESOURCES = [
  { resourceType: "Patient", id: "p", gender: "male", birthDate: "1950", identifier: [{ value: "1" }] },
  {
    resourceType: "Encounter",
    id: "e",
    subject,
    period: { start: "2020-01-01" },
    diagnosis: [{ condition: { reference: "c" }, rank: 1 }],
  },
  { resourceType: "Condition", id: "c", subject, code: { coding: [{ system: "icd-10", code: "I10" }] } },
];

const besideTable = (option: string, lines: string[]) => {
  const { files } = inFolder(option, { "a.csv": lines });
  return { input: [{ patient_id: 1, code: "I10" }], files, options: { [option]: files[0] } };
};

const SAMPLES = {
  "wide table": [
    [word, word, byte, cut],
    () =>
      inFolder("wide", {
        "a.csv": [
          "Stays",
          "patient_id;date;age;dx1;dx2",
          '1;31/01/2020;[60-70);401.9;"38;V10"',
          "2;1 Feb 2020;3 m;486;",
          "Total;2",
        ],
      }),
  ],
  baskets: [[word, byte, cut], () => oneFile("a.dat", (path) => writeFileSync(path, "E11 I10\nI10 N18.3\n"))],
  grouper: [[word, byte, cut], () => besideTable("group", ["code,group,name", 'I10-I16,1,"Heart, vessels"', "E11,2,"])],
  names: [
    [word, byte, cut],
    () => besideTable("names", ["code,name", 'I10,"Hypertension, essential"', "E11,Diabetes"]),
  ],
  FHIR: [
    [jsonValue, jsonValue, word],
    () =>
      inFolder("fhir", {
        "a.ndjson": jsonLines(...RESOURCES, {
          resourceType: "Bundle",
          entry: RESOURCES.map((resource) => ({ resource })),
        }),
      }),
  ],
  "JSON Lines": [
    [jsonValue, word, cut],
    () =>
      inFolder("json", {
        "a.jsonl": jsonLines({ patient: { id: 1 }, diagnoses: [{ code: "I10" }] }, { patient_id: 2, code: ["E11.9"] }),
      }),
  ],
  OMOP: [
    [word, cut],
    () =>
      inFolder("omop", {
        "condition_occurrence.csv": [
          "person_id,condition_concept_id,condition_start_date,visit_occurrence_id,condition_source_value",
          "1,5,2020-01-01,1,I10",
        ],
        "visit_occurrence.csv": ["visit_occurrence_id,person_id,visit_start_date", "1,1,2020-01-01"],
        "concept.csv": ["concept_id,concept_name,vocabulary_id,concept_code", "5,Hypertension,SNOMED,38341003"],
      }),
  ],
  claims: [
    [word, cut],
    () =>
      inFolder("cms", {
        "a.csv": [
          "BENE_ID,CLM_ID,FINAL_ACTION,CLM_FROM_DT,PRNCPAL_DGNS_CD,ICD_DGNS_CD1,CLM_POA_IND_SW1",
          "1,1,F,20200101,I10,I10,Y",
        ],
      }),
  ],
  MEDS: [
    [word, cut],
    () =>
      inFolder("meds", { "a.csv": ["subject_id,time,code", "1,1950-01-01,MEDS_BIRTH", "1,2020-01-01,ICD10CM/I10"] }),
  ],
  "joined tables": [
    [word, cut],
    () =>
      inFolder("own", {
        "diagnoses.csv": ["visit_id,code", "1,I10"],
        "visits.csv": ["id,patient_id,date", "1,1,2020-01-01"],
        "patients.csv": ["patient_id,sex", "1,F"],
      }),
  ],
  workbook: [
    [withinArchive, withinArchive, byte],
    () =>
      oneFile("a.xlsx", (path) =>
        writeWorkbook([
          ["patient_id", "code"],
          [1, "I10"],
        ]).toFile(path),
      ),
  ],
  SQLite: [[byte, cut], () => oneFile("a.db", (path) => new DatabaseSync(path).exec(EXAMPLE_SCHEMA))],
  warehouse: [
    [byte, cut],
    () => oneFile("a.duckdb", (into) => importRecords(scratch.write("a.csv", "patient_id,code\n1,I10"), { into })),
  ],
};

it.each(Object.keys(SAMPLES))(
  "damaged %s gives a result or a clear message",
  async (format) => {
    const [damages, make] = SAMPLES[format];
    const { input, files, options } = await make();
    expect((await readCohort(input, options)).summary.rows).toBeGreaterThan(0);
    for (let seed = 1; seed <= ROUNDS; seed++) {
      const random = seededRandom(seed);
      const file = pick<string>(files, random);
      const whole = readFileSync(file, "latin1");
      const damaged = pick<Damage>(damages, random)(whole, random);
      writeFileSync(file, damaged, "latin1");
      const failure = await readCohort(input, {
        ...options,
        signal: AbortSignal.timeout(30_000),
        memoryLimit: "2GB",
      }).then(
        () => undefined,
        (error) => (error instanceof SequelaError ? undefined : error),
      );
      expect.soft(failure, `seed ${seed}: ${JSON.stringify(damaged.slice(0, 400))}`).toBeUndefined();
      writeFileSync(file, whole, "latin1");
    }
  },
  600_000,
);
