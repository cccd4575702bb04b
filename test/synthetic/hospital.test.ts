import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { syntheticRecords, writeSyntheticHospital } from "../../src/api/synthetic.ts";
import { COMPANIONS, PLANTED_COMPLICATIONS, PLANTED_IN_STAY } from "../../src/synthetic/complications.ts";
import { DISEASES } from "../../src/synthetic/diseases.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const records = syntheticRecords({ patients: 8000 });
const diseaseOf = new Map(DISEASES.map((disease) => [disease.category, disease]));

describe("the synthetic hospital", () => {
  it("lists each category once, and plants links only between listed ones", () => {
    expect(diseaseOf.size).toBe(DISEASES.length);
    const planted = [...PLANTED_COMPLICATIONS, ...PLANTED_IN_STAY, ...COMPANIONS];
    expect(planted.filter(({ from, to, risk }) => !(diseaseOf.has(from) && diseaseOf.has(to) && risk > 0))).toEqual([]);
    const links = PLANTED_COMPLICATIONS.map(({ from, to }) => `${from} ${to}`);
    expect(links, "a chain, for trajectories").toEqual(expect.arrayContaining(["E66 E11", "E11 N18", "N18 D63"]));
  });

  it("is decided by its seed", () => {
    const small = syntheticRecords({ patients: 50 });
    expect(small).toEqual(records.slice(0, small.length));
    expect(syntheticRecords({ patients: 50, seed: 2 })).not.toEqual(small);
  });

  it("writes the records that it gives in memory, up to the patient who reaches the rows asked for", async () => {
    const size = await writeSyntheticHospital(scratch.path("hospital.csv"), { rows: 5000 });
    const expected = syntheticRecords({ patients: size.patients });
    expect(size.rows).toBe(expected.length);
    expect(size.rows).toBeGreaterThanOrEqual(5000);
    expect(syntheticRecords({ patients: size.patients - 1 }).length).toBeLessThan(5000);
    const lines = [Object.keys(expected[0]), ...expected.map(Object.values)].map((cells) => `${cells.join(",")}\n`);
    expect(readFileSync(scratch.path("hospital.csv"), "utf8")).toBe(lines.join(""));
  });

  it("gives nobody a disease of the other sex, or a visit after death", () => {
    const initial = { female: "F", male: "M" };
    const ofWrongSex = ({ code, sex }) => (initial[diseaseOf.get(code.slice(0, 3)).sex] ?? sex) !== sex;
    expect(records.filter(ofWrongSex)).toEqual([]);
    const ofTheDead = records.filter((record) => record.death_date !== "");
    expect(ofTheDead.length).toBeGreaterThan(100);
    expect(ofTheDead.filter((record) => record.date > record.death_date)).toEqual([]);
  });

  it("makes diabetes lead to retinal disease", () => {
    const patientsWith = (category: string) =>
      new Set(records.filter(({ code }) => code.startsWith(category)).map((record) => record.patient_id));
    const [diabetic, retinal] = [patientsWith("E11"), patientsWith("H36")];
    const shareDiabetic = [...retinal].filter((patient) => diabetic.has(patient)).length / retinal.size;
    expect(shareDiabetic).toBeGreaterThan((4 * diabetic.size) / 8000);
  });

  it("leaves no file when it is stopped", async () => {
    const stop = new AbortController();
    const options = { rows: 1e6, signal: stop.signal, onProgress: () => stop.abort() };
    await expect(writeSyntheticHospital(scratch.path("stopped.csv"), options)).rejects.toThrow(/abort/);
    expect(existsSync(scratch.path("stopped.csv"))).toBe(false);
  });
});
