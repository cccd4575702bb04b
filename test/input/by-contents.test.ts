import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { importRecords, inspect, loadCohort, SequelaError, syntheticRecords } from "../../src/index.ts";
import { seededRandom, shuffledIndexes } from "../../src/support/random.ts";
import { sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
let files = 0;
const file = (...lines) => scratch.write(`table-${files++}.csv`, `${lines.join("\n")}\n`);
const times = (count, line) => Array.from({ length: count }, (_, i) => line(i)).flat();

/** Patients part at " | " and visits at " / ". A "!" marks what arose in the stay. */
async function read(input, options = {}) {
  const { patientStarts, visitStarts, items, vocabulary, admissionFlags } = await loadCohort(input, options);
  const runs = (starts, of) =>
    Array.from(starts.subarray(1), (end, run) => times(end - starts[run], (i) => of(starts[run] + i)));
  const visits = runs(visitStarts, (i) => vocabulary.codes[items[i]] + (admissionFlags?.[i] === 2 ? "!" : ""));
  return runs(patientStarts, (visit) => visits[visit].join(" "))
    .map((each) => each.join(" / "))
    .join(" | ");
}

describe("columns", () => {
  test.each([
    ["a main diagnosis under its own name", "K35 E11", "patient_id,dx2,hoofddiagnose", "1,E11.9,K35.8"],
    ["further diagnoses under another stem", "K35 E11 I10", "patient_id,main_dx,cc_1,cc_2", "1,K35.8,E11.9,I10"],
    ["words in brackets", "K35 E11", "patient_id,Dx (other),Dx (main)", "1,E11.9,K35.8"],
    ["the admitting diagnosis", "K35 E11", "patient_id,dx_admit,dx1,dx2", "1,R10.9,K35.8,E11.9"],
    ["short copies and a count", "K35 E11", "patient_id,D3_1,D3_2,DIAG4_1,DIAG4_2,DIAG_N", "1,K35,E11,K358,E119,2"],
    [
      "flags by their subject",
      "K35 N17!",
      "patient_id,POA_MAIN_DX,MAIN_DX,SEC_DIAG_1,POA_SEC_DIAG_1",
      "1,Y,K358,N179,N",
    ],
    [
      "a date for each code",
      "N18 / E11 | I10",
      "eid,dx1,dx2,when1,when2",
      "1,E11,N18,2015-01-01,2012-01-01",
      "2,I10,,2011-01-01,",
    ],
    [
      "dates under any name",
      "E11 / N18",
      "patient_id,visit_id,zeitpunkt,code",
      "1,a,2021-01-01,N18",
      "1,b,2020-01-01,E11",
    ],
    [
      "a birth beside them",
      "E11 / N18",
      "patient_id,visit_id,x,y,code",
      "1,a,1950-01-01,2021-01-01,N18",
      "1,b,1950-01-01,2020-01-01,E11",
    ],
    [
      "a discharge called DOD",
      "E11 / N18",
      "patient_id,date,dod,code",
      "1,2020-01-01,2020-01-04,E11",
      "1,2021-01-01,2021-01-09,N18",
    ],
    ["a column of code types", "401", "patient_id,kind,code", "1,Diagnosis,4019", "1,Procedure,3722"],
    [
      "a header in another language",
      "E11 I10 / N18 | J45",
      "potilas,pvm,koodi",
      "A7,2020-01-01,E11.9",
      "A7,2020-01-01,I10",
      "A7,2021-01-01,N18.3",
      "B2,2020-05-01,J45.9",
    ],
  ])("are placed with %s", async (_, expected, ...lines) => {
    expect(await read(file(...lines))).toBe(expected);
  });

  test.each([
    [/only yes and no.*indicators/, { indicators: true }, "dx_1 | dx_1 dx_2", "patient_id,dx_1,dx_2", "1,1,0", "2,1,1"],
    [
      /may hold the visits' dates/,
      { map: { date: "y" } },
      "N18 / E11",
      "patient_id,visit_id,x,y,code",
      "1,a,2020-01-01,2022-01-01,E11",
      "1,b,2021-01-01,2021-06-01,N18",
    ],
    [/x may hold diagnoses/, { map: { code: "code" } }, "E11", "patient_id,code,x", "1,E11.9,K35", "1,E11.8,J18"],
  ])("that cannot be placed get a question, whose option works: %s", async (question, answer, expected, ...lines) => {
    await expect(read(file(...lines))).rejects.toThrow(question);
    expect(await read(file(...lines), answer)).toBe(expected);
  });

  test("of a folder are joined by their values, and --map reaches any of its tables", async () => {
    scratch.write("stays/dx.csv", "subject_id,stay_id,date,icd_code\n1,9,2030-01-01,E119\n1,8,2030-01-02,N183\n");
    scratch.write("stays/admissions.csv", "subject_id,stay_id,arrived\n1,9,2021-01-01\n1,8,2020-01-01\n");
    expect(await read(scratch.path("stays"))).toBe("E11 / N18");
    expect(await read(scratch.path("stays"), { map: { date: "arrived" } })).toBe("N18 / E11");
    scratch.write("units/diagnosis.csv", 'patientunitstayid,icd9code\n5,"250.00, E11.9"\n6,"585.3, N18.3"\n');
    scratch.write("units/patient.csv", "patientunitstayid,uniquepid\n5,x\n6,x\n");
    expect(await read(scratch.path("units"))).toBe("E11 / N18");
  });

  const records = syntheticRecords({ patients: 120 });
  const visits = [...Map.groupBy(records, ({ visit_id }) => visit_id).values()];
  const ROLES = ["patient_id", "visit_id", "date", "sex"];
  const DECOYS = {
    count: (_, random) => Math.floor(9 * random()),
    cost: (_, random) => (3000 * random()).toFixed(2),
    wholeCost: (_, random) => Math.floor(90_000 * random()),
    procedure: (_, random) => ["3995", "8154", "9904", "3722", "4516", "9671"][Math.floor(6 * random())],
    operation: (_, random) => ["0DTJ4ZZ", "02HV33Z", "5A1D70Z"][Math.floor(3 * random())],
    billed: ({ date }, random) =>
      new Date(Date.parse(date) + 86_400_000 * Math.floor(400 * random())).toISOString().slice(0, 10),
    exported: () => "2025-02-03",
  };

  test("of a clean table, renamed and reordered among decoys, give the same cohort or a question", async () => {
    let answered = 0;
    const property = fc.asyncProperty(
      fc.nat(),
      fc.boolean(),
      fc.subarray([...ROLES, "code"]),
      fc.subarray(Object.keys(DECOYS)),
      async (seed, isWide, renamed, decoys) => {
        const random = seededRandom(seed);
        const rows = visits.flatMap((diagnoses) => {
          const own = Object.fromEntries([
            ...ROLES.map((role) => [role, diagnoses[0][role]]),
            ...decoys.map((name) => [name, DECOYS[name](diagnoses[0], random)]),
          ]);
          return isWide
            ? { ...own, ...Object.fromEntries(times(4, (i) => [[`code${i + 1}`, diagnoses[i]?.code ?? ""]])) }
            : diagnoses.map(({ code }) => ({ ...own, code }));
        });
        const keys = Object.keys(rows[0]);
        const table = (columns, nameOf) =>
          file(columns.map(nameOf).join(), ...rows.map((row) => columns.map((key) => row[key]).join()));
        const clean = await read(
          table(
            keys.filter((key) => !decoys.includes(key)),
            String,
          ),
        );
        const opaque = (key) =>
          decoys.includes(key) || renamed.includes(key.replace(/\d/, ""))
            ? `q${"abcdefghijklmnop"[keys.indexOf(key.replace(/\d/, "1"))]}${key.replace(/\D/g, "")}`
            : key;
        const outcome = await read(
          table(
            Array.from(shuffledIndexes(keys.length, random), (i) => keys[i]),
            opaque,
          ),
        ).catch((error) => error);
        if (outcome instanceof SequelaError) return void expect(outcome.option).toBe("map");
        expect(outcome).toBe(clean);
        answered++;
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 30 });
    expect(answered).toBeGreaterThan(17);
  });
});

describe("values", () => {
  const facts = async (options, ...lines) => inspect(file(...lines), options);

  test("take the unit of their header, the meaning of a public layout, or the user's word", async () => {
    expect((await facts({}, "patient_id,age_days,code", "1,800,J45")).ages).toEqual([2, 2]);
    expect((await facts({}, "KEY_NRD,FEMALE,I10_DX1,I10_DX2", "1,1,J45,", "2,-9,I10,")).sexes).toEqual({
      female: 1,
      male: 0,
      unknown: 1,
    });
    const aged = ["patient_id,age,age_unit,code", "1,30,3,J45", "2,70,4,I10"];
    await expect(facts({}, ...aged)).rejects.toThrow("values: { age_unit");
    expect((await facts({ values: { age_unit: { 3: "months", 4: "years" } } }, ...aged)).ages).toEqual([2, 70]);
  });

  test("that count days get the one origin that fits, or a question", async () => {
    const dated = (day) => ["patient_id,date,birth_date,code", `1,${day},-3653,I10`];
    expect(await facts({}, ...dated(22_281))).toMatchObject({ period: ["2021-01-01", "2021-01-01"], ages: [71, 71] });
    await expect(facts({}, ...dated(18_628))).rejects.toThrow(/"sas" for 2011-01-01, or .*"unix" for 2021-01-01/);
    expect((await facts({ dateOrigin: "unix" }, ...dated(18_628))).period[0]).toBe("2021-01-01");
  });

  test("that stand for no date or no id, or come before birth, are counted", async () => {
    const { excluded } = await facts(
      {},
      "patient_id,date,dob,code",
      "1,1801-01-01,,I10",
      "1,1902-02-02,,I10",
      "Unknown,2020-01-01,,I10",
      "2,1949-12-01,1950-01-01,I10",
      "2,2020-01-01,1950-01-01,I10",
      ...times(3, (i) => `9,2020-01-01,19${i}5-01-01,I10`),
    );
    expect(excluded).toEqual({ "no date": 2, "no patient id": 1, "before birth": 1, "id shared by several people": 3 });
  });

  test("that the diagnoses contradict get a question", async () => {
    const reversed = ["patient_id,sex,code", ...times(12, (i) => [`m${i},2,C61`, `w${i},1,O82`])];
    await expect(facts({}, ...reversed)).rejects.toThrow("diseases of one sex");
    const cohort = await loadCohort(file(...reversed), { values: { sex: { 1: "female", 2: "male" } }, sex: "male" });
    expect([...new Set(cohort.items)].map((item) => cohort.vocabulary.codes[item])).toEqual(["C61"]);
    await expect(facts({}, "patient_id,age,code", ...times(12, (i) => `${i},${5 + i},Z38.00`))).rejects.toThrow(
      "newborn",
    );
  });

  test("are described once, in a settings file that inspect writes and a warehouse need not have", async () => {
    const path = file("who,dia,g,when", "7,E11.9,0,03/04/2020");
    const [settings, into] = ["hospital.json", "described.duckdb"].map(scratch.path);
    sequela([
      "inspect",
      path,
      "--map",
      "patient_id=who,sex=g,date=when",
      "--values",
      "sex:0=female,1=male",
      "--date-order",
      "mdy",
      "--save-settings",
      settings,
    ]);
    expect(JSON.parse(readFileSync(settings, "utf8"))).toMatchObject({ map: { code: ["dia"] }, dateOrder: "mdy" });
    const expected = { period: ["2020-03-04", "2020-03-04"], sexes: { female: 1 } };
    expect(JSON.parse(sequela(["inspect", path, "--settings", settings, "--format", "json"]).stdout)).toMatchObject(
      expected,
    );
    expect((await inspect(path, { settings, dateOrder: "dmy" })).period[0]).toBe("2020-04-03");
    await importRecords(path, { into, settings });
    expect(await inspect(into)).toMatchObject(expected);
  });
});

describe("codes", () => {
  const cells = (...codes) => file("patient_id,code", ...codes.map((code) => `1,"${code}"`));

  test.each([
    ["K35 E11 I10", ["Appendicitis (K35.8), Diabetes, type 2 (E11.9)", "Hypertension (I10)"]],
    ["K35 E11", ["K35.8 Appendicitis, acute\nE11.9: Diabetes"]],
    ["K35 E11 I10", ["K358,?,pending,E119", "I10"]],
    ["K35 H25", ["K35.8 G", "I63.9 A", "C18.9V", "I21.9 Z", "H25.9 G B"]],
    ["C18 M81", ["C18.7", "M8480/3", "M85203", "M81.0"]],
    ["K35 E11", ["K35.8", "A10BA02", "99214", "80053", "E11.9"]],
    ["K35 D50", ["DK358", "DD509"]],
    ["H33.. C10F. G580.", ["H33..", "C10F.", "G580."]],
  ])("%s are read from %j", async (expected, codes) => {
    expect(await read(cells(...codes))).toBe(expected);
  });

  test("that are whole only with a leading zero get a question", async () => {
    const lost = cells("380", "42731", "539");
    await expect(read(lost)).rejects.toThrow("leading zeros");
    expect(await read(lost, { values: { code: { 380: "0380", 539: "0539" } } })).toBe("038 427 053");
  });
});

describe("lines", () => {
  const noted = (separator, note) =>
    [["patient_id", "code", "note"], ...times(30, (i) => [[i, "I10", note(i)]])].map((row) => row.join(separator));
  const stray = (i) => ({ 3: '"see above', 20: '5 ft 4"' })[i] ?? "x";

  test("between two stray quotes are never lost unseen", async () => {
    await expect(inspect(file(...noted(",", stray)))).rejects.toThrow(/line 5: a double quote.*quotes: "none"/);
    expect((await inspect(file(...noted(",", stray)), { quotes: "none" })).rows).toBe(30);
    expect((await inspect(file(...noted("\t", stray)))).rows).toBe(30);
    expect((await inspect(file(...noted(",", (i) => (i === 3 ? '"two\nlines, ""quoted"""' : "x"))))).rows).toBe(30);
  });

  test.each([3, 9])("of %d MB are refused, in CSV and in JSON", async (megabytes) => {
    const note = (i) => (i === 12 ? "x".repeat(megabytes * 1e6) : "x");
    await expect(inspect(file(...noted(",", note)))).rejects.toThrow("line 14: it is longer than 2 MB");
    const json = times(30, (i) => JSON.stringify({ patient_id: i, code: "I10", note: note(i) })).join("\n");
    await expect(inspect(scratch.write("long.jsonl", json))).rejects.toThrow("longer than 2 MB");
  });

  test("are parted by the separator of their header, whatever their values hold", async () => {
    const path = file("k,trail,x", ...times(12, (i) => `${i},${["a|b", "c|Diagnosis|d|e", "f|g|h"][i % 3]},E11.9`));
    expect((await inspect(path, { map: { patient_id: "k" } })).tables[0].unused).toEqual(["trail"]);
  });
});

describe("import", () => {
  async function imported(first, second, options = {}) {
    const into = scratch.path(`warehouse-${files++}.duckdb`);
    await importRecords(first, { into });
    await importRecords(second, { into, ...options });
    return into;
  }

  test("asks before a visit with another date replaces one, and reading both keeps both", async () => {
    const [first, second] = ["2019-02-01,K35", "2020-02-01,J18"].map((rest) =>
      file("patient_id,visit_id,date,code", `4,1,${rest}`),
    );
    await expect(imported(first, second)).rejects.toThrow("another date or setting");
    expect(await read(await imported(first, second, { onConflict: "keep" }))).toBe("K35 / J18");
    expect(await read(await imported(first, second, { onConflict: "replace" }))).toBe("J18");
    expect(await read([first, second])).toBe("K35 / J18");
  });

  test("keeps a day's stay when another setting's records come", async () => {
    const [first, second] = ["inpatient,K35", "outpatient,R10"].map((rest) =>
      file("patient_id,date,setting,code", `4,2020-02-01,${rest}`),
    );
    expect(await read(await imported(first, second))).toBe("K35 R10");
  });

  test("drops a death that was withdrawn, and not one that only the last stay gives", async () => {
    const header = "patient_id,visit_id,date,death_date,code";
    const first = file(header, "4,a,2019-01-01,2019-01-05,K35", "5,b,2018-01-01,,I10", "5,c,2019-01-01,2019-01-05,I21");
    const into = await imported(first, file(header, "4,d,2020-01-01,,J18", "5,b,2018-01-01,,I11"));
    expect(await read(into)).toBe("K35 / J18 | I11 / I21");
    expect(Array.from((await loadCohort(into)).deathDays, (day) => day < 20_000)).toEqual([false, true]);
  });
});
