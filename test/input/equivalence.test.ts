import * as fc from "fast-check";
import { expect, test } from "vitest";
import { sortIds } from "../../src/cleaning/sort-ids.ts";
import { Dictionary } from "../../src/input/scan/dictionary.ts";
import { seededRandom, shuffledIndexes } from "../../src/support/random.ts";
import { read, readingFolder } from "./reading.ts";

const { readFile } = readingFolder();
const CODES = ["E11.2", "E11.9", "I10", "J44.1", "N18"];

const groupBy = (rows, key) => [...new Set(rows.map(key))].map((value) => rows.filter((row) => key(row) === value));

/** The slow and plain way to the same histories. */
function expectedHistories(rows, minVisits) {
  const histories = groupBy(
    rows.filter((row) => row.patient_id && row.date && row.code),
    (row) => row.patient_id,
  ).map((own) => {
    const visits = groupBy(own, (row) => row.visit_id || row.date)
      .map((visit) => ({ visit, date: visit.map((row) => row.date).sort()[0] }))
      .sort((a, b) => a.date.localeCompare(b.date) || a.visit[0].visit_id.localeCompare(b.visit[0].visit_id))
      .map(({ visit }) => visit.sort((a, b) => a.rank - b.rank || a.code.localeCompare(b.code)))
      .map((visit) => [...new Set(visit.map((row) => row.code.slice(0, 3)))].join(" "));
    return [own[0].patient_id, visits];
  });
  return Object.fromEntries(histories.filter(([, visits]) => visits.length >= minVisits));
}

test("any records give the histories that a plain reading does, and every one is kept or counted", async () => {
  const row = fc.record({
    patient_id: fc.constantFrom("", "7", "007", "a patient with a long id"),
    visit_id: fc.constantFrom("", "a", "b", "c"),
    date: fc.constantFrom("", "2020-01-01", "2020-01-02", "2020-03-15"),
    rank: fc.integer({ min: 1, max: 3 }),
    code: fc.constantFrom("", ...CODES),
  });
  const steady = ["2019-01-01", "2019-01-02"].map((date) => ({
    patient_id: "0",
    visit_id: "",
    date,
    rank: 1,
    code: "I10",
  }));
  const property = fc.property(
    fc.array(row, { maxLength: 60, size: "max" }),
    fc.constantFrom(1, 2),
    async (some, minVisits) => {
      const rows = [...steady, ...some];
      const { histories, summary } = await read(rows, { minVisits });
      expect(histories).toEqual(expectedHistories(rows, minVisits));
      expect(Object.values(summary.excluded).reduce((a, b) => a + b, summary.rows)).toBe(rows.length);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a dictionary tells any texts apart, and sorts them by length and bytes", async () => {
  const text = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.string({ unit: fc.constantFrom("a", "b"), maxLength: 80, size: "max" }),
  );
  const property = fc.property(fc.array(text, { maxLength: 200, size: "max" }), (texts) => {
    const dictionary = new Dictionary();
    const ids = texts.map((each) => dictionary.idOfText(each));
    expect(ids.map((id) => dictionary.text(id))).toEqual(texts);
    expect(new Set(ids).size).toBe(new Set(texts).size);
    const sorted = [...new Set(texts)]
      .map((each) => Buffer.from(each))
      .sort((a, b) => a.length - b.length || a.compare(b));
    expect(Array.from(sortIds(dictionary, Int32Array.from(new Set(ids))), (id) => dictionary.text(id))).toEqual(
      sorted.map(String),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

/** Enough for several of DuckDB's buffers, and for ids that outgrow the small tables and two bytes. */
function manyRows() {
  const random = seededRandom(1);
  return Array.from({ length: 160_000 }, (_, row) => ({
    patient_id: (row >> 1) % 3 === 0 ? `patient-of-the-north-${row >> 1}` : String(row >> 1),
    date: `2020-01-1${Math.floor(random() * 2)} 10:00:00`,
    rank: 2 - (row % 2),
    code: CODES[Math.floor(random() * CODES.length)],
  }));
}

const csvOf = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n");
const digest = (cohort) => JSON.stringify([cohort.patientIds, cohort.histories, cohort.summary, cohort.days.join()]);

test("the cohort is the same from memory, on any number of threads and, given ranks, in any order of rows", async () => {
  const rows = manyRows();
  const shuffled = Array.from(shuffledIndexes(rows.length, seededRandom(2)), (row) => rows[row]);
  const expected = await read(rows);
  expect(expected.summary).toMatchObject({ rows: 160_000, patients: 80_000 });
  expect(digest(await readFile(csvOf(rows), { threads: 1 })) === digest(expected)).toBe(true);
  expect(digest(await readFile(csvOf(shuffled), { threads: 4 })) === digest(expected)).toBe(true);
}, 60_000);

test("without ranks, threads keep the order of rows from one end of a file to the other", async () => {
  const codes = Array.from({ length: 40_000 }, (_, row) => `item ${(row * 7919) % 40_000}`);
  const { histories } = await readFile(
    `id,code,note\n${codes.map((code) => `1,${code},${"x".repeat(200)}\n`).join("")}`,
    { threads: 4 },
  );
  expect(histories[1][0] === codes.join(" ")).toBe(true);
}, 60_000);

test("records may be streamed, hold numbers, dates and arrays, and bring new keys late", async () => {
  async function* records() {
    yield { note: "no code yet" };
    yield { patientId: 1n, date: new Date("2020-01-15"), codes: ["I10", "E11.9"] };
    yield { patientId: 2, date: "2020-02-20", codes: "J44", age: 70 };
  }
  const { histories, ages, excluded } = await read(records());
  expect([histories, [...ages], excluded]).toEqual([
    { 1: ["I10 E11"], 2: ["J44"] },
    [Number.NaN, 70],
    { "no code": 1 },
  ]);
  await expect(read([{ who: 1 }])).rejects.toThrow("Found no diagnosis codes");
  await expect(read([7])).rejects.toThrow("must be an object");
});
