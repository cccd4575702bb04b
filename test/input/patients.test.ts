import { describe, expect, test } from "vitest";
import { AROSE_IN_STAY, FEMALE, MALE, NO_DAY, PRESENT_ON_ADMISSION, UNKNOWN_SEX } from "../../src/cohort/cohort.ts";
import { read, readingFolder, recordsOf } from "./reading.ts";

const { readFile } = readingFolder();
const day = (date: string) => Date.parse(date) / 86_400_000;

describe("patients", () => {
  test("ids beyond 2^53, and 007 beside 7, are distinct; spaces around an id are not", async () => {
    const { histories } = await readFile(
      "patient_id,code\n9007199254740993,I10\n9007199254740992,J44\n007,I10\n7,J44\n 7 ,N18\n",
    );
    expect(histories).toEqual({
      "9007199254740993": ["I10"],
      "9007199254740992": ["J44"],
      "007": ["I10"],
      7: ["J44 N18"],
    });
  });

  test("ids that a spreadsheet has rounded are refused", async () => {
    await expect(readFile("patient_id,code\n1.23457E+17,I10\n")).rejects.toThrow(/line 2.*rounded/);
    await expect(readFile("patient_id,code\n1.2345678901234568e+17,I10\n")).rejects.toThrow("rounded");
  });

  test("with no patient, each visit is its own; with neither, each wide row", async () => {
    expect((await read(recordsOf("visit_id,code", "b,I10", "a,J44", "b,N18"))).histories).toEqual({
      a: ["J44"],
      b: ["I10 N18"],
    });
    expect((await read(recordsOf("dx1,dx2", "I10,J44", "I10,"))).histories).toEqual({ 1: ["I10 J44"], 2: ["I10"] });
  });

  test("a record without a patient id or a date is counted", async () => {
    const rows = ["1,2020-01-01,I10", ",2020-01-01,I10", "NULL,2020-01-01,I10", "1,,J44", "1,0000-00-00,J44"];
    const { summary, notices } = await read(recordsOf("patient_id,date,code", ...rows));
    expect(summary).toEqual({
      rows: 1,
      patients: 1,
      visits: 1,
      codes: 1,
      excluded: { "no date": 2, "no patient id": 2 },
    });
    expect(notices).toBe("Excluded: no date (2), no patient id (2).");
  });

  test("a column with no value at all is taken as absent", async () => {
    expect((await read(recordsOf("patient_id,date,code", "1,,I10"))).order).toBe("none");
  });

  test("sex is unknown where records disagree, and 0 and 1 are not guessed at", async () => {
    const { sexes } = await read(recordsOf("id,sex,code", "1,F,I10", "1,,J44", "2,男,I10", "3,F,I10", "3,M,J44"));
    expect([...sexes]).toEqual([FEMALE, MALE, UNKNOWN_SEX]);
    const flags = await read(recordsOf("id,sex,code", "1,0,I10", "2,1,I10"));
    expect([...flags.sexes]).toEqual([UNKNOWN_SEX, UNKNOWN_SEX]);
    expect(flags.notices).toContain("taken as unknown");
  });
});

describe("visits", () => {
  test("dates decide over visit ids, and the time of day within a day", async () => {
    const rows = ["1,1,2021-01-01,I10", "1,2,2020-01-01 15:00:00,J44", "1,3,2020-01-01 09:00:00,N18"];
    const { histories, days, notices } = await read(recordsOf("patient_id,visit_id,date,code", ...rows));
    expect(histories).toEqual({ 1: ["N18", "J44", "I10"] });
    expect([...days]).toEqual(["2020-01-01", "2020-01-01", "2021-01-01"].map(day));
    expect(notices).toBe("");
  });

  test("with neither date nor order, ids order them as numbers, with a notice", async () => {
    const { histories, notices } = await read(recordsOf("patient_id,visit_id,code", "1,10,I10", "1,9,J44"));
    expect(histories).toEqual({ 1: ["J44", "I10"] });
    expect(notices).toContain("order of their ids");
  });

  test("with no visit id, a patient's calendar day or order makes one", async () => {
    const dated = recordsOf(
      "patient_id,date,code",
      "1,2020-01-01 08:00,I10",
      "1,2020-01-02,N18",
      "1,2020-01-01 23:00,J44",
    );
    expect((await read(dated)).histories).toEqual({ 1: ["I10 J44", "N18"] });
    const ordered = recordsOf("patient_id,visit_order,code", "1,10,I10", "1,2,N18", "1,10.0,J44");
    expect((await read(ordered)).histories).toEqual({ 1: ["N18", "I10 J44"] });
  });

  test("one on a later calendar day than death is counted, and the same day is kept", async () => {
    const rows = ["1,2020-03-01 23:00,2020-03-01 08:00,I10", "1,2020-03-02 00:10,,J44", "2,2020-03-02,,J44"];
    const { histories, excluded, deathDays } = await read(recordsOf("patient_id,date,death_date,code", ...rows));
    expect(histories).toEqual({ 1: ["I10"], 2: ["J44"] });
    expect(excluded).toEqual({ "after death": 1 });
    expect([...deathDays]).toEqual([day("2020-03-01"), NO_DAY]);
  });

  test("a database's blank date of death is no death", async () => {
    const { summary } = await readFile("id,date,death_date,code\n1,2020-01-01,1900-01-01 00:00:00.000,I10\n");
    expect(summary).toMatchObject({ rows: 1, excluded: {} });
  });

  test("ages come from a number and its unit, or from birth; about 300 is 90", async () => {
    const rows = [
      "1,6,months,,I10",
      "2,300.1,years,,I10",
      "3,,,1950-06-15,I10",
      "4,,,1720-06-15,I10",
      "5,,,15/06/45,I10",
    ];
    const records = recordsOf("id,age,age_unit,dob,code", ...rows).map((record) => ({ ...record, date: "2020-06-15" }));
    const { ages } = await read(records);
    expect(Array.from(ages, (age) => Math.floor(age * 10) / 10)).toEqual([0.5, 90, 70, 90, 75]);
  });

  test("03/04/2020 is decided by its column, else by an option, else refused", async () => {
    const firstDay = async (rows, options = {}) =>
      (await readFile(`id,date,code\n1,03/04/2020,I10\n${rows}`, options)).days[0];
    expect(await firstDay("2,25/04/2020,I10\n")).toBe(day("2020-04-03"));
    expect(await firstDay("2,04/25/2020,I10\n")).toBe(day("2020-03-04"));
    expect(await firstDay("", { dateOrder: "mdy" })).toBe(day("2020-03-04"));
    await expect(firstDay("")).rejects.toThrow(/line 2, column date: "03\/04\/2020".*dateOrder/);
    await expect(firstDay("2,25/04/2020,I10\n3,04/25/2020,I10\n")).rejects.toThrow("has the month first");
  });

  test("dates with dashes and no leading zeros show their order as any others do", async () => {
    const firstDay = async (rows) => (await readFile(`id,date,code\n1,3-10-2020,I10\n${rows}`)).days[0];
    await expect(firstDay("")).rejects.toThrow("dateOrder");
    expect(await firstDay("2,1-25-2020,I10\n")).toBe(day("2020-03-10"));
  });

  test("the end of time is no date of death, which would pass for years of follow-up, and no date of a visit", async () => {
    const rows = ["1,2020-01-01,9999-12-31,I10", "2,2020-01-01,2999-12-31 23:59:59,I10", "2,31/12/9999,,E11"];
    const { deathDays, excluded } = await read(recordsOf("id,date,death_date,code", ...rows));
    expect([[...deathDays], excluded]).toEqual([[NO_DAY, NO_DAY], { "no date": 1 }]);
  });

  test("any column can be a stratum", async () => {
    const { stratum } = await read(recordsOf("id,Ward Name,code", "1,10,I10", "2,9,I10", "3,NA,I10"), {
      stratum: "ward_name",
    });
    expect(stratum).toEqual({ column: "ward_name", labels: ["9", "10"], values: Int32Array.of(1, 0, -1) });
    await expect(read(recordsOf("id,code", "1,I10"), { stratum: "ward" })).rejects.toThrow('no column "ward"');
  });
});

describe("rank", () => {
  test("comes from its column, and a category takes its best code's", async () => {
    const rows = ["1,10,E11.9,N,1", "1,,N18,,", "1,2,I10,N,0.5", "1,1,E11.2,Y,3"];
    const { histories, admissionFlags, importance } = await read(recordsOf("id,rank,code,poa,importance", ...rows));
    expect(histories).toEqual({ 1: ["E11 I10 N18"] });
    expect([...admissionFlags]).toEqual([PRESENT_ON_ADMISSION, AROSE_IN_STAY, 0]);
    expect([...importance]).toEqual([3, 0.5, Number.NaN]);
  });

  test("else from the order of rows, unless that is merely sorted by code", async () => {
    const patients = (codes) => [1, 2, 3, 4].flatMap((id) => codes.map((code) => ({ id, code })));
    expect((await read(patients(["J44", "E11", "I10"]))).ranked).toBe(true);
    expect((await read(patients(["E11", "I10", "J44"]))).ranked).toBe(false);
    expect((await read(patients(["401", "E880", "V10"]))).ranked).toBe(false);
  });
});

describe("cleaning", () => {
  const records = recordsOf(
    "patient_id,visit_order,setting,outcome,code",
    "1,1,Inpatient,cured,I10",
    "1,2,IP,improved,J44",
    "1,3,outpatient,cured,N18",
    "2,1,住院,治愈,I10",
    "2,2,住院,未愈,J44",
    "2,3,门诊,好转,N18",
    "3,1,住院,,I10",
  );

  test("--cohort strict makes all the exclusions, and counts each", async () => {
    const { histories, excluded, vocabulary } = await read(records, { cohort: "strict" });
    expect(histories).toEqual({ 1: ["I10", "J44"] });
    expect(excluded).toEqual({ "not inpatient": 2, "uncured or unclear outcome": 2, "too few visits": 1 });
    expect(vocabulary.codes).toEqual(["I10", "J44"]);
  });

  test.each([
    [{}, {}],
    [{ excludeOutpatient: true }, { "not inpatient": 2 }],
    [{ excludeUncured: true }, { "uncured or unclear outcome": 2 }],
    [{ minVisits: 2 }, { "too few visits": 1 }],
    [{ inpatientValues: ["ip"] }, { "not inpatient": 6 }],
    [{ curedValues: ["CURED", "治愈"] }, { "uncured or unclear outcome": 4 }],
  ])("%j excludes %j", async (options, excluded) => expect((await read(records, options)).excluded).toEqual(excluded));

  test("a spelling that is not known is refused, with the way to give one's own", async () => {
    const reading = readFile("id,setting,code\n1,IP,I10\n2,W7,I10\n", { excludeOutpatient: true });
    await expect(reading).rejects.toThrow(/line 3, column setting: "W7".*inpatientValues/);
  });

  test.each([
    [{ excludeOutpatient: true }, "map: { setting:"],
    [{ excludeUncured: true }, "map: { outcome:"],
    [{ minVisits: 2 }, "map: { visit_id:"],
    [{ cohort: "strict" }, 'cohort: "strict" includes'],
  ])("%j is refused where its column is missing", async (options, cure) => {
    await expect(read(recordsOf("id,code", "1,I10"), options)).rejects.toThrow(cure);
  });

  test("nothing left is an error that gives the reasons", async () => {
    await expect(read(records, { minVisits: 9 })).rejects.toThrow("too few visits (7)");
  });
});
