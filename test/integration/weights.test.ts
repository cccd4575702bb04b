import { describe, expect, test } from "vitest";
import { weights } from "../../src/api/weights.ts";
import { PUBLIC_DATA, publicFile } from "../support/files.ts";

const countOf = (result, source) => result.weights.filter((row) => row.source === source).length;

describe.skipIf(!PUBLIC_DATA)("weights of public data", () => {
  test("at least 400 of NHDS's categories take their weight from the knowledge base", async () => {
    const result = await weights(publicFile("nhds-2010/nhds2010.csv.gz"));
    expect(countOf(result, "knowledge")).toBeGreaterThanOrEqual(400);
    expect(countOf(result, "network")).toBeGreaterThan(0);
    const weightOf = Object.fromEntries(result.weights.map(({ code, weight }) => [code, weight]));
    // Septicemia, heart failure and acute kidney failure follow many diseases; inguinal hernia follows few.
    expect([weightOf["038"], weightOf["428"], weightOf["584"]]).toEqual([0.8, 0.8, 0.8]);
    expect(weightOf["550"]).toBeLessThan(0.8);
  });

  test("both of MIMIC-IV's versions are covered", async () => {
    const { weights: rows } = await weights(publicFile("mimic-iv-demo"), { convert: "none" });
    const heartFailure = rows.filter(({ code }) => code === "icd9:428" || code === "icd10:I50");
    expect(heartFailure.map(({ weight, source }) => [weight, source])).toEqual(Array(2).fill([0.8, "knowledge"]));
  });

  test("MEPS has no ranks, so it gets the knowledge base's weights and no network", async () => {
    const result = await weights(publicFile("meps-icd9/rounds.csv.gz"));
    expect(countOf(result, "knowledge")).toBeGreaterThan(400);
    expect(result.network).toBeUndefined();
  });

  test("SNOMED is unweighted by default", async () => {
    expect((await weights(publicFile("synthea-csv"))).mode).toBe("none");
  });
});
