import { describe, expect, test } from "vitest";
import { read, readingFolder, recordsOf } from "./reading.ts";

const { write, readFile } = readingFolder();
const readCodes = (codes: string[], options = {}) =>
  read(
    codes.map((code) => ({ patient_id: 1, code })),
    { group: "code", ...options },
  );
const codesOf = async (codes: string[], options = {}) => (await readCodes(codes, options)).vocabulary.codes;

describe("spelling", () => {
  test("case, dots, spaces and daggers make no difference, and repeats count once", async () => {
    const { histories, summary } = await readCodes(["E11.9", "e119", " E11.9 ", "E11.9†", "Ｅ１１．９"]);
    expect(histories).toEqual({ 1: ["E11.9"] });
    expect(summary).toMatchObject({ rows: 5, codes: 1 });
  });

  test.each([
    ["padding", ["486-", "78791  "], ["486", "787.91"]],
    ["38 among dotted codes", ["38", "250.01"], ["038", "250.01"]],
    ["a national extension", ["E11.900x001", "I10.x00x002"], ["E11.900", "I10"]],
    ["a code in no dictionary", ["E11.987", "I10"], ["E11.987", "I10"]],
    ["a decimal comma", ["401,9", "38,9", "V45.1", "V10,3"], ["038.9", "401.9", "V10.3", "V45.1"]],
    ["a decimal comma in ICD-10", ["E11,9", "I10", "n18,30"], ["E11.9", "I10", "N18.30"]],
    ["undotted codes saved as floats", ["4019.0", "486.0"], ["401.9", "486"]],
    ["a dagger and its asterisk", ["E11.2†N08.3*"], ["E11.2", "N08.3"]],
    ["a spreadsheet's notation", ["2.50E+02", "4.019E+02"], ["250", "401.9"]],
    [
      "titles beside the codes",
      ["I10 - Hypertension", "E11.9糖尿病", "Heart failure (I50.9)"],
      ["E11.9", "I10", "I50.9"],
    ],
    ["names that merely start like a code", ["B12 deficiency", "Gout"], ["B12 deficiency", "Gout"]],
    ["a word processor's spaces and apostrophes", ["Crohn's disease", "Crohn’s\u00a0disease"], ["Crohn's disease"]],
    ["a version before the code", ["icd9:V10", "icd10:V10"], ["V10", "Z85"]],
  ])("%s", async (_, codes, printed) => expect(await codesOf(codes)).toEqual(printed));

  test("a dot in any code column makes the table dotted", async () => {
    const { histories } = await read(recordsOf("id,dx1,dx2", "1,38,250.01", "2,389,"));
    expect(histories).toEqual({ 1: ["038 250"], 2: ["389"] });
  });

  test.each(["389", "1882"])("%s beside a two-digit code, without dots, is refused as ambiguous", async (code) => {
    await expect(readFile(`id,code\n1,${code}\n1,42\n`)).rejects.toThrow(/line 3.*lost their leading zeros.*ambiguous/);
  });

  test("two codes of one category are one item", async () => {
    expect((await readCodes(["E11.9", "I10", "E11.2"], { group: undefined })).histories).toEqual({ 1: ["E11 I10"] });
  });

  test("a full code can be kept apart from its category", async () => {
    expect(await codesOf(["3310", "33182"], { group: "category", keepApart: ["331.0"] })).toEqual(["331", "331.0"]);
  });

  test("?, NA, NULL and nothing are no diagnosis, and free text is no code", async () => {
    const { histories, excluded, notices } = await readCodes(["?", "NA", "NULL", "", " ", "I10", "J44", "see Dr Who"]);
    expect(histories).toEqual({ 1: ["I10 J44"] });
    expect(excluded).toEqual({ "no code": 5, "not an ICD code": 1 });
    expect(notices).not.toContain("Who");
  });

  test.each(["I10;E11.9", "I10, E11.9", "I10|E11.9", "I10 E11.9", "['I10', 'E11.9']"])(
    "%s is two diagnoses",
    async (cell) => {
      const { histories, summary } = await readCodes([cell, "J44"]);
      expect(histories).toEqual({ 1: ["I10 E11.9 J44"] });
      expect(summary.rows).toBe(3);
    },
  );
});

describe("a code of both versions", () => {
  test("is decided by the version column", async () => {
    const { histories, versions } = await read(recordsOf("id,visit_order,code,icd_version", "1,1,V10,9", "1,2,V10,10"));
    expect(histories).toEqual({ 1: ["Z85", "V10"] });
    expect([...versions]).toEqual([9, 10]);
  });

  test("else by the rest of the table", async () => {
    expect(await codesOf(["E880", "4019"])).toEqual(["401.9", "E880"]);
    expect(await codesOf(["E880", "I10"])).toEqual(["E88.0", "I10"]);
  });

  test("else by its visit, or it is excluded and counted", async () => {
    const { histories, excluded, notices } = await read(
      recordsOf("id,code", "1,V10", "1,4019", "2,V10", "2,I10", "3,V10"),
    );
    expect(histories).toEqual({ 1: ["Z85 I10"], 2: ["V10 I10"] });
    expect(excluded).toEqual({ "ICD version unclear": 1 });
    expect(notices).toMatch(/Converted 2 diagnoses from ICD-9 to ICD-10/);
  });

  test("is never guessed where nothing tells", async () => {
    await expect(readCodes(["V10", "E880"])).rejects.toThrow('codeSystem: "icd9"');
    expect(await codesOf(["V10", "E880"], { codeSystem: "icd9" })).toEqual(["V10", "E880"]);
  });

  test("codes of the version that was not asked for are counted", async () => {
    expect((await readCodes(["I10", "4019"], { codeSystem: "icd10" })).excluded).toEqual({ "other ICD version": 1 });
  });
});

describe("items that are not ICD", () => {
  test.each([
    [
      ["44054006", "38341003"],
      ["38341003", "44054006"],
    ],
    [
      ["10", "9", "1"],
      ["1", "9", "10"],
    ],
    [
      ["Diabetes, type 2", "Total hip replacement; Gout"],
      ["Diabetes, type 2", "Gout", "Total hip replacement"],
    ],
    [
      ["高血压", "糖尿病"],
      ["糖尿病", "高血压"],
    ],
  ])("%j stay as they are", async (codes, printed) => {
    const { vocabulary } = await readCodes(codes, { group: undefined });
    expect(vocabulary).toMatchObject({ codes: printed, coding: { system: "none" } });
  });

  test("--code-system none leaves ICD codes alone", async () => {
    expect(await codesOf(["e119", "E11.9"], { codeSystem: "none" })).toEqual(["E11.9", "e119"]);
  });

  test("with a model's coding, what the model cannot know is kept to be named", async () => {
    const coding = { system: "icd9", group: "category" };
    expect(await codesOf(["4019", "I10", "what"], { coding })).toEqual(["401", "what"]);
    expect(await codesOf(["V10"], { coding })).toEqual(["V10"]);
  });
});

describe("groupers", () => {
  test("a table unites codes, across versions too, and names its groups", async () => {
    const group = write("groups.csv", "Code;Group;Name\n272;lipids;Lipid disorders\nE78;lipids;\n");
    const records = recordsOf("id,visit_order,code", "1,1,2724", "1,2,E78.5", "1,2,I10");
    const { histories, versions, vocabulary, notices } = await read(records, { group });
    expect(histories).toEqual({ 1: ["lipids", "lipids I10"] });
    expect([...versions]).toEqual([9, 10]);
    expect(vocabulary.names.get("lipids")).toBe("Lipid disorders");
    expect(notices).toContain("lacks some codes");
  });

  test.each([
    ["appendix", "Appendix A\n\nRevised\n\n7    Sugar\n     25000 25001\n     7902\n\n12   Pressure\n     4019 V811\n"],
    [
      "table",
      "NOTE: new codes\n'ICD-9-CM CODE','CCS CATEGORY','CCS CATEGORY DESCRIPTION'\n'25001','7    ','Sugar'\n'4019 ','12   ','Pressure'\n",
    ],
  ])("AHRQ's layout is read as published: %s", async (name, text) => {
    const { vocabulary } = await readCodes(["250.01", "401.9"], { group: write(`${name}.txt`, text) });
    expect(vocabulary.codes).toEqual(["7", "12"]);
    expect([...vocabulary.names.values()]).toEqual(["Sugar", "Pressure"]);
  });

  test("a file that is not there is refused", async () => {
    await expect(readCodes(["I10"], { group: "categories" })).rejects.toThrow("group takes category, code, ccs");
  });
});

describe("names", () => {
  const orderLine = (order, code, title) => `${order} ${code.padEnd(7)} 1 ${"short".padEnd(60)} ${title}\n`;

  test.each([
    ["table", "name,code\nSugar,e119\nPressure,I10\n"],
    ["order file", orderLine("00001", "E119", "Sugar") + orderLine("00002", "I10", "Pressure")],
    ["code list", "E119    Sugar\nI10     Pressure\n"],
    ["order table", "order\tcode\tbillable\ttitle\n1\tE119\t1\tSugar\n2\tI10\t1\tPressure\n"],
  ])("come from a %s", async (name, text) => {
    const { vocabulary } = await readCodes(["E11.9", "I10"], { names: write(`names ${name}.txt`, text) });
    expect(Object.fromEntries(vocabulary.names)).toEqual({ "E11.9": "Sugar", I10: "Pressure" });
  });

  test("an ICD-10 list names no ICD-9 code", async () => {
    const names = write("ten.csv", "code,name\nV10,Cyclist injured\nI10,Pressure\n");
    expect((await readCodes(["V10", "4019"], { names })).vocabulary.names.size).toBe(0);
  });

  test("in the data name only the code itself, and never by a few patients' free text", async () => {
    const rows = ["1,I10,Pressure", "2,I10,Pressure", "1,E11.9,One child", "1,J44,Mrs Smith's cough", "2,J44,COPD"];
    const { vocabulary } = await read(recordsOf("id,code,description", ...rows));
    expect(Object.fromEntries(vocabulary.names)).toEqual({ I10: "Pressure" });
  });
});
