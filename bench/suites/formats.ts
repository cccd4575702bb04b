import { createReadStream, readdirSync, rmSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { pipeline } from "node:stream/promises";
import pg from "pg";
import copy from "pg-copy-streams";
import writeWorkbook from "write-excel-file/node";
import { syntheticRecords } from "../../src/api/synthetic.ts";
import { type DatabaseServer, startMariaDb, startPostgres } from "../database-servers.ts";
import { writeFhirExport } from "../fhir-export.ts";
import { type Command, formatTiming, printTable, type Row, scratch, sequela, timeCommand, wanted } from "../harness.ts";
import { cachedInput, hospitalFile } from "../inputs.ts";

const ROWS = 1_000_000;
const WORKBOOK_ROWS = 100_000;

const TABLE = `CREATE TABLE diagnoses (patient_id VARCHAR(20), visit_id VARCHAR(20), date DATE, age INTEGER, sex VARCHAR(10),
  setting VARCHAR(20), outcome VARCHAR(20), death_date DATE, diagnosis_rank INTEGER, code VARCHAR(10), present_on_admission CHAR(1))`;

/** The same records as normalised tables, which have to be found and joined. */
const SEPARATE_TABLES = `CREATE SCHEMA ehr;
  CREATE TABLE ehr.patients AS SELECT DISTINCT patient_id, sex, death_date FROM diagnoses;
  CREATE TABLE ehr.visits AS SELECT DISTINCT visit_id, patient_id, date, age, setting, outcome FROM diagnoses;
  CREATE TABLE ehr.diagnoses AS SELECT visit_id, diagnosis_rank, code, present_on_admission FROM diagnoses`;

function* inserts(): Generator<string> {
  let rows: string[] = [];
  const statement = (): string => `INSERT INTO diagnoses VALUES ${rows}`;
  for (const record of syntheticRecords({ rows: ROWS })) {
    if (rows.length === 50_000) {
      yield statement();
      rows = [];
    }
    rows.push(`(${Object.values(record).map((value) => (value === "" ? "NULL" : `'${value}'`))})`);
  }
  yield statement();
}

async function fillPostgres(server: DatabaseServer): Promise<void> {
  await server.run(TABLE);
  const client = new pg.Client(server.address);
  await client.connect();
  const input = createReadStream(await hospitalFile(ROWS));
  await pipeline(input, client.query(copy.from("COPY diagnoses FROM STDIN (FORMAT csv, HEADER)")));
  await client.end();
  await server.run(SEPARATE_TABLES);
  await server.run("VACUUM");
}

async function fillSqlite(path: string): Promise<void> {
  const database = new DatabaseSync(path);
  for (const statement of [TABLE, ...inserts()]) database.exec(statement);
  database.close();
}

async function timed(job: string, command: Command, diagnoses = ROWS): Promise<Row> {
  return { Job: job, Diagnoses: diagnoses, "Time, peak memory": formatTiming(await timeCommand(command)) };
}

const WAREHOUSE = scratch("warehouse.duckdb");
const importing = (...args: string[]): Command => sequela("import", ...args, "--into", WAREHOUSE);

async function timeServer(
  start: () => Promise<DatabaseServer>,
  time: (server: DatabaseServer) => Promise<Row[]>,
): Promise<Row[]> {
  const server = await start();
  return time(server).finally(server.stop);
}

const JOBS: Record<string, () => Promise<Row[]>> = {
  postgres: () =>
    timeServer(startPostgres, async (server) => {
      await fillPostgres(server);
      const oneTable = [server.address, "--schema", "public"];
      return [
        await timed(
          "import, PostgreSQL, three tables joined",
          importing(server.address, "--schema", "ehr", "--replace"),
        ),
        await timed("import, PostgreSQL, one table", importing(...oneTable, "--replace")),
        await timed("import the same again, comparing every visit", importing(...oneTable)),
        await timed("inspect the warehouse", sequela("inspect", WAREHOUSE)),
      ];
    }),
  mariadb: () =>
    timeServer(startMariaDb, async (server) => {
      for (const statement of [TABLE, ...inserts()]) await server.run(statement);
      return [await timed("import, MariaDB", importing(server.address, "--replace"))];
    }),
  sqlite: async () => [
    await timed("import, SQLite", importing(await cachedInput("hospital.sqlite", fillSqlite), "--replace")),
  ],
  async fhir() {
    const folder = await cachedInput("fhir-export", async (draft) => {
      // A draft starts as an empty file, and this one must be a folder.
      rmSync(draft);
      writeFhirExport(draft, ROWS);
    });
    const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
    return [
      await timed(`inspect, FHIR NDJSON of ${Math.round(bytes / 1e6)} MB`, sequela("inspect", folder)),
      await timed("import, the same FHIR NDJSON", importing(folder, "--replace")),
    ];
  },
  async jsonl() {
    const lines = (): string[] =>
      Array.from(syntheticRecords({ rows: ROWS }), (record) => `${JSON.stringify(record)}\n`);
    return [
      await timed(
        "inspect, JSON Lines",
        sequela("inspect", await cachedInput("hospital.jsonl", (path) => writeFile(path, lines().join("")))),
      ),
    ];
  },
  async workbook() {
    const path = await cachedInput("hospital.xlsx", async (draft) => {
      const records = [...syntheticRecords({ rows: WORKBOOK_ROWS })];
      await writeWorkbook([Object.keys(records[0]), ...records.map(Object.values)]).toFile(draft);
    });
    return [await timed("inspect, Excel workbook", sequela("inspect", path), WORKBOOK_ROWS)];
  },
};

export async function run(): Promise<void> {
  const rows: Row[] = [];
  for (const [name, job] of Object.entries(JOBS)) {
    if (wanted(name)) rows.push(...(await job()));
    rmSync(WAREHOUSE, { force: true });
  }
  printTable("Formats and the warehouse (synthetic hospital; servers on loopback, sharing the cores)", rows);
}
