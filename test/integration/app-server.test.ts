import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { open, writeSyntheticHospital } from "../../src/index.ts";
import { send } from "../server/support.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const temporary = scratchFolder();
let app: Awaited<ReturnType<typeof open>>;

beforeAll(async () => {
  await writeSyntheticHospital(scratch.path("records.csv"), { patients: 300 });
  vi.stubEnv("TMPDIR", temporary.folder);
  app = await open([], { browser: false });
});
afterAll(async () => {
  await app.close();
  vi.unstubAllEnvs();
});

const ask = (path, options = {}) =>
  send(app.url, new URL(path, app.url).href.replace(new URL(app.url).origin, ""), options);
const post = (path, body = {}) => ask(path, { body });

async function settled() {
  await expect.poll(async () => (await ask("state")).json.job, { timeout: 30_000 }).toBeUndefined();
  return (await ask("state")).json;
}

async function drop(files) {
  const { id } = (await post("drops")).json;
  for (const [path, body] of Object.entries(files)) {
    const answer = await ask(`drops/${id}?${new URLSearchParams({ path })}`, { method: "PUT", body });
    if (answer.status !== 200) return answer;
  }
  return post(`drops/${id}`);
}

test("it answers only on loopback, with its secret, to its own page", async () => {
  expect(app.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/$/);
  const statusOf = async (...request) => (await ask(...request)).status;
  expect([await statusOf(""), await statusOf("state")]).toEqual([200, 200]);
  expect([await statusOf("/"), await statusOf("/state"), await statusOf(`/${"a".repeat(32)}/state`)]).toEqual([
    403, 403, 403,
  ]);
  expect(await statusOf("state", { headers: { host: "clinic.example" } })).toBe(403);
  expect(await statusOf("demo", { body: {}, headers: { origin: "http://127.0.0.1:1" } })).toBe(403);
  expect((await ask("/", { headers: { accept: "text/html" } })).text).toContain("<p>Open the whole address");
});

test("a folder's tables are joined, and each column shows its values and its role", async () => {
  await drop({
    "export/diagnoses.csv": "MRN,Dx\n1,E11.9\n1,I10\n2,I10\n",
    "export/patients.csv": "MRN,Gender,Ward\n1,F,a\n2,M,b\n",
  });
  const { inputs, inspected } = await settled();
  expect([inputs, inspected.commands]).toEqual([["export"], ["sequela inspect export"]]);
  expect(inspected.reading.tables.find(({ name }) => name.includes("patients")).columns).toEqual([
    { name: "MRN", values: ["1", "2"], roles: ["patient_id"] },
    { name: "Gender", values: ["F", "M"], roles: ["sex"] },
    { name: "Ward", values: ["a", "b"], roles: [] },
  ]);
});

test.each(["../out.csv", "/out.csv", "a/../../out.csv", "a\\b.csv", "-", ""])(
  "a file called %j is refused, and the records stay",
  async (path) => {
    expect((await drop({ [path]: "code\nI10\n" })).status).toBe(400);
    expect((await settled()).inspected.reading.inspection.rows).toBe(3);
  },
);

test("the page can name no file in its settings, and fetch only what a job made", async () => {
  for (const settings of [{ names: "x.csv" }, { settings: "x.json" }, { group: "x.csv" }, { saveSettings: "x" }])
    expect((await post("settings", settings)).status).toBe(400);
  const { id } = (await settled()).inspected;
  expect((await ask(`results/${id}/settings.json`)).status).toBe(200);
  expect((await ask(`results/${id}/..%2F1%2Fexport%2Fdiagnoses.csv`)).status).toBe(404);
});

test("a job that is cancelled or fails leaves the app usable", async () => {
  await drop({ "records.csv": readFileSync(scratch.path("records.csv")) });
  await settled();
  await post("jobs", { kind: "fit", evaluate: false });
  expect((await post("jobs", { kind: "fit", evaluate: false })).json.error).toContain("still running");
  expect((await post("cancel")).json).toEqual({
    inputs: ["records.csv"],
    isSynthetic: false,
    settings: {},
    inspected: expect.anything(),
    results: [],
  });
  await post("jobs", { kind: "fit", evaluate: false });
  await settled();
  await post("jobs", { kind: "study", exposure: "A00", outcome: "N18" });
  expect(JSON.stringify((await settled()).failure)).toContain("A00");
  await post("jobs", { kind: "worklist", code: "I10", top: 5 });
  expect((await settled()).results.map(({ patients }) => patients.length)).toEqual([5]);
});

test("its folder is its owner's alone, and goes when it ends", async () => {
  const [folder, ...others] = readdirSync(temporary.folder).map((name) => join(temporary.folder, name));
  expect([statSync(folder).mode & 0o777, others]).toEqual([0o700, []]);
  await post("jobs", { kind: "fit", evaluate: true });
  await app.close();
  expect(existsSync(folder)).toBe(false);
});
