import { mkdirSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { sqlText } from "../../src/duckdb/session.ts";
import { readSideTable } from "../../src/input/side-table.ts";
import { encode } from "../support/encode.ts";
import { runSql } from "../support/sql.ts";
import { readCohort } from "../support/stages.ts";
import { read, readingFolder } from "./reading.ts";
import { CLEAN, HEADER, HISTORIES, ROWS, SAVED_FILES, UNDATED_FILES } from "./saved-files.ts";

const { write, path, readFile } = readingFolder();
/** Longer than the start of a file that is looked at beforehand. */
const MANY_ROWS = "3,2020-01-01,N18\n".repeat(10_000);

describe("a file as people save it gives the same cohort", () => {
  test.each(SAVED_FILES)("%s", async (_, content, linesCounted) => {
    const { histories, order, excluded } = await readFile(content);
    expect([histories, order]).toEqual([HISTORIES, "date"]);
    expect(Object.values(excluded).reduce((a, b) => a + b, 0)).toBe(linesCounted);
  });

  test.each(["utf-8", "gbk", "utf-16"])("Chinese disease names in %s are intact", async (encoding) => {
    const { histories } = await readFile(encode("id,diagnosis\n1,高血压\n1,2型糖尿病\n", encoding));
    expect(histories).toEqual({ 1: ["高血压 2型糖尿病"] });
  });

  test.each([
    ["windows-1252", ["Infecção"]],
    ["windows-1252", ["Gefäßverschluß", "Übelkeit", "Ödem"]],
    ["windows-1252", ["Größe"]],
    ["shift_jis", ["高血圧症", "うっ血性心不全"]],
    ["windows-1251", ["Гипертония", "Стенокардия"]],
  ])("names in %s are intact: %s", async (encoding, names) => {
    const { histories } = await readFile(
      encode(`id,diagnosis\n${names.map((name) => `1,${name}\n`).join("")}`, encoding),
    );
    expect(histories).toEqual({ 1: [names.join(" ")] });
  });

  test("an encoding that shows only far down is still found, and can be named", async () => {
    const text = `id,diagnosis\n${"1,Gout\n".repeat(30_000)}2,Ménière – acute\n`;
    const found = await readFile(encode(text, "windows-1252"));
    expect(found.histories[2]).toEqual(["Ménière – acute"]);
    expect(found.notices).toContain("windows-1252");
    expect((await readFile(encode("id,dx\n1,Łupież\n", "latin2"), { encoding: "latin2" })).histories[1]).toEqual([
      "Łupież",
    ]);
  });

  test.each(UNDATED_FILES)("%s", async (_, content) => expect((await readFile(content)).histories).toEqual(HISTORIES));

  test("a path is never a pattern", async () => {
    write("a1.csv", `${HEADER}9,2020-01-01,N18\n`);
    expect((await read(write("a[1].csv", CLEAN))).histories).toEqual(HISTORIES);
  });

  test("several files are one set of records, whatever the order of their columns", async () => {
    const files = [write("2020.csv", CLEAN), write("2021.tsv", "code\tpatient_id\tdate\nN18\t1\t2021-01-01\n")];
    expect((await read(files)).histories).toEqual({ ...HISTORIES, 1: ["I10 E11", "N18"] });
  });

  test("Parquet's numbers, dates and lists are read as text", async () => {
    const rows = "(1, DATE '2020-01-15', ['I10', 'E11.9']), (2, DATE '2020-02-20', ['J44']), (3, NULL, NULL)";
    const copy = `COPY (FROM (VALUES ${rows}) AS t(patient_id, date, codes)) TO ${sqlText(path("typed.parquet"))}`;
    await runSql(copy);
    expect(await read(path("typed.parquet"))).toMatchObject({ histories: HISTORIES, excluded: { "no code": 1 } });
  });

  test("a .dat file holds a basket a line, and its numbers are only numbers", async () => {
    const { histories, vocabulary } = await readFile(gzipSync("10 2  389 \r\n\n7\t2"), {}, "dat.gz");
    expect(histories).toEqual({ 1: ["10 2 389"], 3: ["7 2"] });
    expect(vocabulary.coding.system).toBe("none");
    expect((await readFile(CLEAN, {}, "dat")).histories).toEqual(HISTORIES);
  });
});

describe("a row that cannot be parsed", () => {
  describe.each([
    ["too many values", "3,2020-01-01,N18,x\n", /4 values under 3 columns/],
    ["too few", "3,2020-0\n", /cut off/],
    ["stray text", "this is no row\n", /1 value under 3/],
    ["a bad date", "3,2020-02-30,N18\n", /column date: "2020-02-30" is not a date/],
    ["a stray quote", '3,"2020"x,N18\n', /double quote/],
  ])("%s", (_, row, cause) => {
    const content = `Title\n\n${HEADER}1,2020-01-15,I10\n\n${row}1,2020-01-15,E11.9\n2,2020-02-20,J44\n`;

    test("stops the run with its file, line and cause", async () => {
      const { message } = await readFile(content).catch((error) => error);
      expect(message).toMatch(/input-\d+\.csv, line 6\b.*skipBadRows/);
      expect(message).toMatch(cause);
    });

    test("or is counted", async () => {
      const { histories, excluded } = await readFile(content, { skipBadRows: true });
      expect([histories, excluded["unparseable row"]]).toEqual([HISTORIES, 1]);
    });
  });

  test("is found at the very end, and lines within quotes are counted", async () => {
    await expect(readFile(`${CLEAN}${MANY_ROWS}4,2020`)).rejects.toThrow("line 10005:");
    await expect(readFile('id,note,code\r\n1,"a\r\nb",I10\r\n\r\n2,x\r\n3,,I10\r\n')).rejects.toThrow("line 5:");
  });

  test("an unclosed quote never swallows rows unseen", async () => {
    const content = `${CLEAN}3,"2020-01-01,N18\n${ROWS}`;
    await expect(readFile(content)).rejects.toThrow(/line 5: a double quote/);
    expect((await readFile(content, { skipBadRows: true })).excluded).toEqual({ "unparseable row": 4 });
  });

  test.each([
    ["", "csv", "is empty"],
    [HEADER, "csv", "no diagnoses"],
    [ROWS, "csv", "has no header"],
    [gzipSync(CLEAN + MANY_ROWS).subarray(0, 200), "csv.gz", /gzip/i],
    ["PAR1 and no more", "parquet", "damaged"],
  ])("a file that is no table gets a message (%#)", async (content, ending, message) => {
    const error = await readFile(content, {}, ending).catch((caught) => caught);
    expect(error.name).toBe("SequelaError");
    expect(error.message).toMatch(message);
  });
});

describe("--map", () => {
  const content = "who,when,c1,c2,cost\n1,2020-01-15,I10,E11.9,100\n2,2020-02-20,J44,,250\n";

  test("names columns in any letter case", async () => {
    expect((await readFile(content, { map: { code: ["C1", "c2"], patient_id: "who" } })).histories).toEqual(HISTORIES);
  });

  test("can ignore a column, and refuses what is not there", async () => {
    expect((await readFile(CLEAN, { map: { date: [] } })).order).toBe("none");
    await expect(readFile(CLEAN, { map: { date: "day" } })).rejects.toThrow('there is no column "day"');
    await expect(readFile(CLEAN, { map: { day: "date" } })).rejects.toThrow('no role "day"');
  });
});

test.each([0, 100])("values that span lines are never taken for rows, after %i plain ones", async (plain) => {
  const spanning = '3,"a\n5,x,J44\nb",N18\n'.repeat(300_000);
  const { histories, summary } = await readFile(`id,note,code\n${"3,,N18\n".repeat(plain)}${spanning}`);
  expect([histories, summary.rows]).toEqual([{ 3: ["N18"] }, 300_000 + plain]);
});

test("a row of totals is a footer, though its label is in a column that is not read", async () => {
  const { histories, excluded } = await readFile("No.,mrn,sex,code\n1,7,F,I10\n2,7,F,E11\nTOTAL,3900,,3900\n");
  expect([histories, excluded]).toEqual([{ 7: ["I10 E11"] }, { "title or footer line": 1 }]);
});

test.each([
  ["a model", "SEQUELA\0\x01", "is a Sequela model"],
  ["one endless line", "1 ".repeat(100_000), "over 128 KB"],
  ["one long cell", `${"a1".repeat(50_000)}\nb\n`, "does not start with a header"],
  ["endless columns", `${"dx,".repeat(40_000)}\n`, "over 5,000 columns"],
])("%s is refused", async (_, content, message) => expect(readFile(content)).rejects.toThrow(message), 10_000);

test("--table is not ignored for a plain file", async () => {
  await expect(readFile(CLEAN, { table: ["2023"] })).rejects.toThrow('no table or sheet "2023"');
});

test("a header that comes again in another order is refused", async () => {
  await expect(readFile("patient_id,code\n101,E11\ncode,patient_id\nI10,201\n")).rejects.toThrow("another order");
});

describe("a column that was not read", () => {
  const bothVersions = "id,date,icd9_code,icd10_code\n1,2014-01-01,401.9,\n1,2017-01-01,,I50.9\n";

  test("stops the run if it holds the only codes of some rows, and the advice works", async () => {
    await expect(readFile(bothVersions)).rejects.toThrow('code: ["icd9_code","icd10_code"]');
    const { histories } = await readFile(bothVersions, { map: { code: ["icd9_code", "icd10_code"] } });
    expect(histories).toEqual({ 1: ["I10", "I50"] });
  });

  test("is passed over if it only repeats them in the other version", async () => {
    const { histories } = await readFile("id,icd9_code,icd10_code\n1,401.9,I10\n1,,\n");
    expect(histories).toEqual({ 1: ["I10"] });
  });

  test("is pointed out if it seems to name the patient or the date", async () => {
    const { notices } = await readFile("client_ref,seen_date,dx1,dx2\n1,2020-01-01,I10,E11\n");
    expect(notices).toMatch(/patient_id: "client_ref".*\n.*date: "seen_date"/);
  });

  test("is used if it holds dates, without which all of a patient's rows are one visit", async () => {
    const content = "patient_id,ward,Seen,code\n1,3,2020-01-01,I10\n1,4,2021-01-01,E11\n";
    expect((await readFile(content)).histories).toEqual({ 1: ["I10", "E11"] });
    expect((await readFile(content, { map: { date: [] } })).notices).toBe("");
  });

  test("is not taken for names if it holds the ICD codes, and the column called code does not", async () => {
    const content = "patient_id,code,diagnosis\n1,W1,I10\n2,W1,E11.9\n";
    await expect(readFile(content)).rejects.toThrow('code: ["diagnosis"]');
    expect((await readFile(content, { map: { code: "diagnosis" } })).histories).toEqual({ 1: ["I10"], 2: ["E11"] });
    expect((await readFile(content, { codeSystem: "none" })).histories).toEqual({ 1: ["W1"], 2: ["W1"] });
  });
});

test("an abort rejects with its reason and leaves no private copy", async () => {
  const input = write("wide text.csv", encode(CLEAN + MANY_ROWS, "utf-16"));
  mkdirSync(path("temporary"));
  vi.stubEnv("TMPDIR", path("temporary"));
  const controller = new AbortController();
  let foldersAtAbort = 0;
  function onProgress({ stage }) {
    if (stage !== "Cleaning") return;
    foldersAtAbort = readdirSync(path("temporary")).length;
    controller.abort(new Error("enough"));
  }
  await expect(readCohort(input, { signal: controller.signal, onProgress })).rejects.toThrow("enough");
  vi.unstubAllEnvs();
  expect([foldersAtAbort, readdirSync(path("temporary"))]).toEqual([1, []]);
});

describe("a side table", () => {
  const spec = {
    what: "weights file",
    columns: { code: [], weight: ["peso"] },
    isFirstRow: ([code]) => /\d/.test(code),
  };
  const rowsOf = async (content) => (await readSideTable(write("side.csv", content), spec)).rows;

  test("is read as people save it, with line numbers", async () => {
    const content = encode(
      'Weights\r\n\r\nPeso;Code\r\n0,5; E11\r\n;\r\nPeso;Code\r\n"1";I10\r\n1,5;Total\r\n',
      "utf-16",
    );
    expect(await rowsOf(content)).toEqual([
      { line: 4, code: "E11", weight: "0,5" },
      { line: 7, code: "I10", weight: "1" },
    ]);
    expect(await rowsOf("E11\t2\n")).toEqual([{ line: 1, code: "E11", weight: "2" }]);
  });

  test("may be a workbook", async () => {
    await writeWorkbook([["Weights"], ["code", "weight"], ["E11", 0.5]]).toFile(path("side.xlsx"));
    expect((await readSideTable(path("side.xlsx"), spec)).rows).toEqual([{ line: 3, code: "E11", weight: "0.5" }]);
  });

  test.each([
    ["code,size\nE11,1\n", 'no "weight" column'],
    ["code,weight\nE11,0,5\n", "line 2: 3 values under 2 columns"],
    ['code,weight\nE11,1\n"I10,1\nJ44,1\n', "line 3: a double quote is never closed"],
  ])("refuses %j", async (content, message) => expect(rowsOf(content)).rejects.toThrow(message));
});
