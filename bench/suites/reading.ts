import { Session, sqlPath, sqlText } from "../../src/duckdb/session.ts";
import { formatTiming, printTable, publicFile, type Row, sequela, timeCommand, wanted } from "../harness.ts";
import { cachedInput, hospitalFile, longTailFile, nhdsFile, shapeFile } from "../inputs.ts";

const MILLION = 1_000_000;

/** Ten million rows of `patient_id,code`, saved in another way. */
function resaved(name: string, select: string, format: string): Promise<string> {
  return cachedInput(name, async (path) => {
    const rows = `read_csv(${sqlPath(await longTailFile(10 * MILLION))}, all_varchar = true)`;
    await using session = new Session();
    await session.run(`CREATE TABLE rows AS FROM ${rows}; COPY (${select}) TO ${sqlText(path)} (${format})`);
  });
}

const INPUTS: Record<string, () => Promise<string | undefined> | string | undefined> = {
  "Two columns, small": () => longTailFile(254_000),
  "Two columns, NHDS": () => nhdsFile("codes"),
  "Two columns, large": () => longTailFile(10 * MILLION),
  "Large, shuffled": () => resaved("long-tail-shuffled.csv", "FROM rows ORDER BY hash(rowid)", "FORMAT csv"),
  "Large, with UUIDs": () =>
    resaved("long-tail-uuids.csv", "SELECT md5(patient_id)::UUID AS patient_id, code FROM rows", "FORMAT csv"),
  "Large, gzipped": () => resaved("long-tail.csv.gz", "FROM rows", "FORMAT csv, COMPRESSION gzip"),
  "Large, Parquet": () => resaved("long-tail.parquet", "FROM rows", "FORMAT parquet"),
  "NHDS as published: wide, gzipped": () => publicFile("nhds-2010/nhds2010.csv.gz"),
  "Eleven columns": () => hospitalFile(MILLION),
  "Eleven columns, long histories": () => shapeFile("long-histories", MILLION),
  "Eleven columns, many codes": () => shapeFile("many-codes", MILLION),
};

export async function run(): Promise<void> {
  const rows: Row[] = [];
  for (const [name, make] of Object.entries(INPUTS)) {
    const input = wanted(name) && (await make());
    if (!input) continue;
    const timing = await timeCommand(sequela("inspect", input, "--format", "json"));
    rows.push({ Input: name, Diagnoses: JSON.parse(timing.stdout).rows, "Time, peak memory": formatTiming(timing) });
  }
  printTable("Reading one table (`sequela inspect`)", rows);
}
