import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { type DatabaseServer, PASSWORD, startMariaDb, startPostgres } from "../../bench/database-servers.ts";
import { importRecords } from "../../src/api/import.ts";
import { writeSyntheticHospital } from "../../src/api/synthetic.ts";
import { packageFile } from "../../src/support/package-files.ts";
import { read } from "../formats/support.ts";
import { COMMAND, sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";
import { EXAMPLE_SCHEMA, EXAMPLE_VISITS } from "../warehouse/example.ts";

const scratch = scratchFolder();

let folders = 0;
function newWarehouse() {
  const folder = scratch.path(`w${folders++}`);
  mkdirSync(folder);
  return join(folder, "warehouse.duckdb");
}

/** Starts the command with a temporary folder of the test's own, which a killed process cannot remove. */
function startImport(...args: string[]) {
  const child = spawn(process.execPath, [COMMAND, "import", ...args], {
    env: { ...process.env, TMPDIR: scratch.folder },
  });
  return { child, ended: once(child, "exit") };
}

async function until(isMet: () => unknown) {
  while (!(await isMet())) await sleep(5);
}

const ENGINES = [
  {
    name: "PostgreSQL",
    start: startPostgres,
    variable: "PGPASSWORD",
    pause: "pg_sleep(60)::text",
    pausing: "SELECT pid AS id FROM pg_stat_activity WHERE wait_event = 'PgSleep'",
    cutOff: (id) => `SELECT pg_terminate_backend(${id})`,
    eraser: "CREATE FUNCTION erase() RETURNS int LANGUAGE sql AS 'DELETE FROM diagnoses; SELECT 1'",
  },
  {
    name: "MariaDB",
    start: startMariaDb,
    variable: "MYSQL_PWD",
    pause: "sleep(60)",
    pausing: "SELECT id FROM information_schema.processlist WHERE state = 'User sleep'",
    cutOff: (id) => `KILL ${id}`,
    eraser: "CREATE FUNCTION erase() RETURNS int BEGIN DELETE FROM diagnoses; RETURN 1; END",
  },
];

describe.each(ENGINES)("import from $name", ({ name, start, variable, pause, pausing, cutOff, eraser }) => {
  let server: DatabaseServer;
  beforeAll(async () => {
    server = await start();
    await server.run(EXAMPLE_SCHEMA);
  });
  afterAll(() => server?.stop());

  const SLOW = `SELECT patient_id, visit_id, admission_date, 'I10' AS code, ${pause} AS pause FROM visits`;
  const untilPaused = () => until(async () => (await server.run(pausing)).length > 0);
  async function endPauses() {
    for (const { id } of await server.run(pausing)) await server.run(cutOff(id)).catch(() => {});
    await until(async () => (await server.run(pausing)).length === 0);
  }

  it("joins the example's tables with no options, in any time zone, and neither shows nor stores the password", async () => {
    const into = newWarehouse();
    const { status, stdout, stderr } = sequela(["import", server.address, "--into", into], {
      env: { TZ: "Pacific/Auckland" },
    });
    expect([status, stderr]).toEqual([0, ""]);
    expect((await read(into)).visits).toEqual(EXAMPLE_VISITS);
    expect(`${stdout}${readFileSync(into, "latin1")}`).not.toMatch(/s3cret|Example One/);
  });

  it("takes the password from the environment, and keeps a wrong one out of the message", () => {
    const bare = Object.assign(new URL(server.address), { password: "" }).href;
    expect(sequela(["import", bare, "--into", newWarehouse()], { env: { [variable]: PASSWORD } }).status).toBe(0);
    const { status, stderr } = sequela(["import", server.address.replace("s3cret", "wr0ng"), "--into", newWarehouse()]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: Cannot open .*(password|denied).*\n$/)]);
    expect(stderr).not.toMatch(/wr0ng/);
  });

  it("keeps long ids, leading zeros and awkward text, from the table that is named", async () => {
    await server.run(`CREATE TABLE odd (patient_id BIGINT, code VARCHAR(40), ward VARCHAR(40));
      INSERT INTO odd VALUES (9007199254740993, '038.90', 'a "b", 内科\nc'), (9007199254740992, '250.00', NULL)`);
    const into = newWarehouse();
    await importRecords(server.address, { into, table: ["odd"], keep: "ward" });
    const { visits, cohort } = await read(into, { stratum: "ward" });
    expect(visits).toEqual({ "9007199254740993": ["038.90"], "9007199254740992": ["250.00"] });
    expect(cohort.stratum.labels).toEqual(['a "b", 内科\nc']);
    await server.run("DROP TABLE odd");
  });

  it("only reads", async () => {
    await server.run(eraser);
    for (const query of [
      "DELETE FROM diagnoses",
      "SELECT 1 AS code; DELETE FROM diagnoses",
      "SELECT erase() AS code",
    ]) {
      await expect(importRecords(server.address, { into: newWarehouse(), query })).rejects.toThrow(
        /^Cannot (read|run)/,
      );
    }
    expect(await server.run("SELECT * FROM diagnoses")).toHaveLength(5);
  });

  it("refuses a second import while one runs, and survives the first being killed", async () => {
    const into = newWarehouse();
    await importRecords(server.address, { into });
    const before = readFileSync(into);
    const { child, ended } = startImport(server.address, "--into", into, "--query", SLOW);
    await untilPaused();
    expect(sequela(["import", server.address, "--into", into]).stderr).toMatch(/Another import/);
    expect((await read(into)).visits).toEqual(EXAMPLE_VISITS);
    child.kill("SIGKILL");
    await ended;
    await endPauses();
    expect(readFileSync(into).equals(before)).toBe(true);
    expect(await importRecords(server.address, { into })).toMatchObject({ unchanged: 3 });
    expect(readdirSync(dirname(into))).toEqual(["warehouse.duckdb"]);
  });

  it("stores nothing when the connection is lost, or the import is aborted", async () => {
    const into = newWarehouse();
    const lost = importRecords(server.address, { into, query: SLOW }).catch((error) => error);
    await untilPaused();
    await endPauses();
    expect((await lost).message).toMatch(/^Cannot read/);
    const stop = new AbortController();
    const aborted = importRecords(server.address, { into, query: SLOW, signal: stop.signal }).catch((error) => error);
    await untilPaused();
    stop.abort();
    expect((await aborted).name).toBe("AbortError");
    await endPauses();
    expect(readdirSync(dirname(into))).toEqual([]);
  });

  it("brings new and corrected visits on a second run", async () => {
    const into = newWarehouse();
    await importRecords(server.address, { into });
    await server.run(`UPDATE diagnoses SET icd_code = 'N18.4' WHERE visit_id = 11;
      INSERT INTO visits (visit_id, patient_id, admission_date) VALUES (13, 1, '2024-01-01');
      INSERT INTO diagnoses VALUES (13, 1, 'I50.9', 'Y')`);
    expect(await importRecords(server.address, { into })).toMatchObject({ added: 1, replaced: 1, unchanged: 2 });
    expect((await read(into)).visits[1]).toEqual([EXAMPLE_VISITS[1][0], "2023-05-20 N18.4", "2024-01-01 I50.9"]);
  });

  it("reads an OMOP schema, and asks which schema is meant", async () => {
    await server.run(`CREATE SCHEMA cdm;
      CREATE TABLE cdm.person (person_id BIGINT, gender_concept_id INT, year_of_birth INT);
      CREATE TABLE cdm.condition_occurrence (person_id BIGINT, condition_concept_id INT, condition_start_date DATE,
        visit_occurrence_id BIGINT, condition_source_value VARCHAR(50));
      INSERT INTO cdm.person VALUES (1, 8532, 1950);
      INSERT INTO cdm.condition_occurrence VALUES (1, 0, '2020-01-01', NULL, 'I10'), (1, 0, '2020-01-01', NULL, 'A Paced')`);
    const into = newWarehouse();
    const unspecific = name === "MariaDB" ? server.address.replace(/ehr$/, "") : server.address;
    await expect(importRecords(unspecific, { into })).rejects.toThrow(/schema with one of cdm, /);
    expect(await importRecords(server.address, { into, schema: "cdm" })).toMatchObject({
      format: "OMOP CDM",
      excluded: { "not an ICD code": 1 },
    });
    expect(await read(into)).toMatchObject({ visits: { 1: ["2020-01-01 I10"] }, people: { 1: { sex: "female" } } });
    await server.run(name === "MariaDB" ? "DROP SCHEMA cdm" : "DROP SCHEMA cdm CASCADE");
  });

  it.runIf(name === "PostgreSQL")("runs the nightly recipe, whose query also empties a visit", async () => {
    const into = newWarehouse();
    const folder = dirname(into);
    await server.run(`INSERT INTO patients (patient_id) SELECT generate_series(100, 399);
      INSERT INTO visits (visit_id, patient_id, admission_date) SELECT i, i / 10, DATE '2020-01-01' + i % 10 FROM generate_series(1000, 3999) AS i;
      INSERT INTO diagnoses SELECT i, r, 'I' || 10 + (i / 7 * r + r) % 30 FROM generate_series(1000, 3999) AS i, generate_series(1, 2) AS r`);
    writeFileSync(join(folder, "sequela"), `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n`);
    chmodSync(join(folder, "sequela"), 0o755);
    const env = { ...process.env, PATH: `${folder}${delimiter}${process.env.PATH}` };
    const night = () =>
      spawnSync(packageFile("examples/nightly.sh"), [server.address, folder], { env, encoding: "utf8" });
    expect(night()).toMatchObject({ status: 0 });
    await server.run(
      "DELETE FROM diagnoses WHERE visit_id = 13; UPDATE visits SET changed_on = CURRENT_DATE WHERE visit_id = 13",
    );
    expect(night()).toMatchObject({ status: 0 });
    expect((await read(into)).visits[1]).toHaveLength(2);
    expect(existsSync(join(folder, "hospital.sequela"))).toBe(true);
  });
});

it("leaves the old warehouse or the new one, whenever an import is killed", async () => {
  const [small, large, into] = [scratch.path("small.csv"), scratch.path("large.csv"), newWarehouse()];
  const sizes = [
    await writeSyntheticHospital(small, { rows: 1000 }),
    await writeSyntheticHospital(large, { rows: 100_000 }),
  ];
  const isStoring = () => readdirSync(scratch.folder).some((name) => existsSync(scratch.path(`${name}/next.duckdb`)));
  const isCopying = () => readdirSync(dirname(into)).some((name) => /^\.[\da-f-]{36}/.test(name));
  for (const isTime of [isStoring, isCopying]) {
    await importRecords(small, { into, replace: true });
    const { child, ended } = startImport(large, "--into", into);
    await until(() => isTime() || child.exitCode !== null);
    child.kill("SIGKILL");
    await ended;
    const allowed = isTime === isStoring ? sizes.slice(0, 1) : sizes;
    expect(allowed.map(({ rows }) => rows)).toContain((await read(into)).rows);
  }
  await importRecords(large, { into });
  expect(readdirSync(dirname(into))).toEqual(["warehouse.duckdb"]);
});
