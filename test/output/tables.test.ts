import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Session, sqlPath } from "../../src/duckdb/session.ts";
import { csvChunks } from "../../src/output/csv.ts";
import { type Table, tableOf } from "../../src/output/table.ts";
import { renderTable } from "../../src/output/text.ts";
import { writeTable } from "../../src/output/write.ts";
import { sortOrder } from "../../src/support/sort-order.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const csvOf = (table: Table, options?) => Buffer.concat([...csvChunks(table, options)]).toString();
const cellsOf = (values: (string | number)[], options?) =>
  parse(csvOf(tableOf(values, { value: (value) => value, end: () => 0 }), options))
    .slice(1)
    .map(([cell]) => cell);

function listTable(labels: string[]): Table {
  const items = Int32Array.from(labels.keys());
  const column = {
    name: "list",
    kind: "list",
    labels,
    items,
    starts: Int32Array.of(0),
    ends: Int32Array.of(labels.length),
  } as const;
  return { rowCount: 1, columns: [column, { name: "n", kind: "number", values: [1] }] };
}

describe("CSV", () => {
  it("spells numbers shortly", () => {
    const numbers = [
      0,
      7,
      -12,
      0.5,
      5 / 6,
      100.25,
      0.00001,
      1.5e-7,
      8.731e-121,
      0.9999999999999,
      2 ** 40,
      Number.NaN,
      1 / 0,
    ];
    expect(cellsOf(numbers).join(" ")).toBe(
      "0 7 -12 0.5 0.833333333333 100.25 0.00001 1.5e-7 8.731e-121 1 1099511627776  Inf",
    );
  });

  it("keeps twelve digits of any number", async () => {
    const numbers = fc.oneof(
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      fc.double({ min: 1e-8, max: 1e10, noNaN: true }),
    );
    const values = await fc.sample(numbers, { seed: 1, numRuns: 20_000 });
    expect(
      cellsOf(values).filter((cell, i) => !(Math.abs(Number(cell) - values[i]) <= Math.abs(values[i]) * 5.1e-12)),
    ).toEqual([]);
  });

  it("gives back any text", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'a,;"\n\r =糖😀'), minLength: 1 });
    await fc.assert(
      fc.property(fc.array(text, { minLength: 1 }), (texts) => {
        expect(cellsOf(texts, { guardFormulas: false })).toEqual(texts);
        expect(parse(csvOf(listTable(texts), { guardFormulas: false }))[1][0]).toBe(texts.join("|"));
      }),
      { seed: 2 },
    );
  });

  it("keeps a spreadsheet from running text, and leaves negative ids alone", () => {
    expect(cellsOf(["=1+1", "@a", " +b", "-c", "-5779"])).toEqual(["'=1+1", "'@a", "' +b", "'-c", "-5779"]);
    expect(csvOf(listTable(["=cmd()", "a,b"]))).toBe('list,n\n"\'=cmd()|a,b",1\n');
  });
});

describe("a result file", () => {
  const rows = Array.from({ length: 120_000 }, (_, i) => ({ code: `0${i}`, count: i, share: i / 8 }));
  const table = tableOf(rows, { code: (row) => row.code, count: (row) => row.count, share: (row) => row.share });

  it("is complete in every format", async () => {
    for (const name of ["a.csv.gz", "a.json", "a[1].parquet"]) await writeTable([table, table], scratch.path(name));
    expect(String(gunzipSync(readFileSync(scratch.path("a.csv.gz")))).split("\n")).toHaveLength(2 * rows.length + 2);
    const json = JSON.parse(readFileSync(scratch.path("a.json"), "utf8"));
    expect([json.length, json.at(-1)]).toEqual([2 * rows.length, rows.at(-1)]);
    const query = `SELECT count(*), min(code), max(count), max(share) FROM read_parquet(${sqlPath(scratch.path("a[1].parquet"))})`;
    await using session = new Session();
    expect(await session.rows(query)).toEqual([["240000", "00", "119999", "14999.875"]]);
  });

  it("is left as it was when writing is stopped", async () => {
    const path = scratch.write("kept/rules.csv", "earlier");
    const stop = new AbortController();
    await expect(writeTable(table, path, { signal: stop.signal, onProgress: () => stop.abort() })).rejects.toThrow(
      /abort/,
    );
    expect([readdirSync(scratch.path("kept")), readFileSync(path, "utf8")]).toEqual([["rules.csv"], "earlier"]);
  });
});

it("a table for people wraps text and aligns wide characters", async () => {
  const table = tableOf(
    [
      ["糖尿病", 1234],
      ["chronic kidney disease, unspecified", 0.12345],
    ],
    { name: (row) => row[0], n: (row) => row[1] },
  );
  expect((await renderTable(table, { width: 25 })).split("\n")).toEqual([
    "name                    n",
    "──────────────────  ─────",
    "糖尿病              1,234",
    "chronic kidney      0.123",
    "disease,",
    "unspecified",
  ]);
});

it("sorting is stable, with missing values last", async () => {
  const value = fc.oneof(fc.double(), fc.integer({ min: -2, max: 2 }));
  await fc.assert(
    fc.property(fc.array(value, { size: "medium" }), fc.constantFrom(1, -1), (values, sign) => {
      const missing = (i: number) => Number(Number.isNaN(values[i]));
      const expected = [...values.keys()].sort(
        (a, b) => missing(a) - missing(b) || sign * (values[a] - values[b]) || 0,
      );
      expect([...sortOrder(values, sign > 0 ? "ascending" : "descending")]).toEqual(expected);
    }),
    { seed: 3 },
  );
});
