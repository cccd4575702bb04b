import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { PUBLIC_DATA, publicFile } from "../support/files.ts";
import { readCohort } from "../support/stages.ts";

const NHDS = publicFile("nhds-2010/nhds2010.csv.gz");

describe.skipIf(!PUBLIC_DATA)("public tables", () => {
  test.each([
    ["nhds-2010/nhds2010.csv.gz", { group: "code" }, { patients: 151_551, codes: 8083 }, "none", true],
    // One stay, its patient's only one, has no diagnosis.
    ["diabetes-130/diabetic_data.csv.gz", {}, { patients: 71_517, visits: 101_765 }, "visit_id", true],
    ["meps-icd9/rounds.csv.gz", {}, { patients: 200_093, codes: 680 }, "visit_order", false],
    ["fimi/retail.dat.gz", {}, { patients: 88_162, codes: 16_470 }, "none", false],
  ])("%s has the size that its publisher states", async (path, options, summary, order, ranked) => {
    expect(await readCohort(publicFile(path), options)).toMatchObject({ summary, order, ranked });
  });

  test("AHRQ's grouper covers NHDS", async () => {
    const group = publicFile("terminology/CCS-SingleDiagnosisGrouper.txt");
    const { vocabulary } = await readCohort(NHDS, { group });
    const groups = readFileSync(group, "latin1").match(/^\d+/gm);
    expect(vocabulary.codes.filter((code) => groups.includes(code)).length).toBeGreaterThan(270);
    expect(vocabulary.names.get("98")).toBe("Essential hypertension");
  });

  test("CMS's titles name ICD-10 codes", async () => {
    const names = publicFile("terminology/icd10cm-2026.tsv.gz");
    const { vocabulary } = await readCohort([{ id: 1, code: "A00.0" }], { names, group: "code" });
    expect(vocabulary.names.get("A00.0")).toMatch(/^Cholera due to/);
  });
});
