import { describe, expect, it } from "vitest";
import { importRecords } from "../../src/api/import.ts";
import { read } from "../formats/support.ts";
import { sequela } from "../support/command.ts";
import { PUBLIC_DATA, publicFile, scratchFolder } from "../support/files.ts";
import { readCohort } from "../support/stages.ts";

const scratch = scratchFolder();

const mimicFhir = ["Condition", "Encounter", "Patient"].map((type) =>
  publicFile(`mimic-iv-demo-fhir/Mimic${type}.ndjson`),
);

describe.skipIf(!PUBLIC_DATA)("the public samples", () => {
  // The counts are of the files' own rows, cells or resources.
  it.each([
    ["mimic-iii-demo", 1761, 100],
    ["mimic-iv-demo", 4506, 100],
    ["mimic-iv-demo-fhir", 5051, 100],
    ["mimic-iv-demo-meds", 541, 20],
    ["mimic-iv-demo-omop", 16_441, 100],
    ["omop-synthea", 470, 26],
    ["synthea-csv", 5901, 109],
    ["fhir-bulk-smart", 555, 13],
    ["fhir-bundles", 35, 8],
    ["cms-synpuf", 46_597, 3268],
    ["cms-claims-poa", 381, 2],
  ])("%s is read with no options, and the same from a warehouse", async (folder, diagnoses, patients) => {
    const cohort = await readCohort(publicFile(folder), { patientIds: true });
    const { rows, excluded } = cohort.summary;
    expect(Object.values(excluded).reduce((sum, count) => sum + count, rows)).toBe(diagnoses);
    expect(cohort.summary.patients).toBe(patients);
    const into = scratch.path(`${folder}.duckdb`);
    await importRecords(publicFile(folder), { into });
    const stored = await readCohort(into, { patientIds: true });
    expect({ ...stored, summary: stored.summary.rows }).toEqual({ ...cohort, summary: rows });
  });

  it("MIMIC-IV gives the same rules from CSV and from FHIR", () => {
    const options = "--weights none --min-count 11 --columns antecedent,consequent,count,confidence --format csv".split(
      " ",
    );
    const [fromCsv, fromFhir] = [[publicFile("mimic-iv-demo")], mimicFhir].map(
      (input) => sequela(["mine", ...input, ...options]).stdout,
    );
    expect(fromCsv.split("\n").length).toBeGreaterThan(20);
    expect(fromFhir).toBe(fromCsv);
  });

  it("MIMIC-IV's patients have the same diagnoses in MEDS", async () => {
    const codesOf = (visits: string[]) => visits.map((visit) => visit.split(" ").slice(1).sort());
    const [csv, meds] = [await read(publicFile("mimic-iv-demo")), await read(publicFile("mimic-iv-demo-meds"))];
    for (const [id, visits] of Object.entries(meds.visits)) expect(codesOf(visits)).toEqual(codesOf(csv.visits[id]));
  });

  it("OMOP's charted heart rhythms are not taken for diagnoses", async () => {
    const { rows, excluded } = await read(publicFile("mimic-iv-demo-omop"));
    expect([rows, excluded]).toEqual([3833, { "not an ICD code": 12_608 }]);
  });
});
