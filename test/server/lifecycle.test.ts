import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { expect, test, vi } from "vitest";
import { saveModel } from "../../src/model/file.ts";
import { scratchFolder } from "../support/files.ts";
import { embeddedModel } from "../support/report.ts";
import { clinicModel, DIABETIC, servers } from "./support.ts";

const scratch = scratchFolder();
const { start } = servers();
const [first, second] = [await clinicModel(), await clinicModel({ seed: 2 })];
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

async function startFromFile(name) {
  const path = scratch.path(name);
  await saveModel(first, path);
  const service = await start(path);
  const predict = () => service.send("/v1/predictions", { body: DIABETIC });
  return { ...service, path, predict, before: (await predict()).text };
}

test("a replaced model takes over without a request being dropped", async () => {
  const { path, predict, before } = await startFromFile("replaced");
  const after = (await (await start(second)).send("/v1/predictions", { body: DIABETIC })).text;
  expect(after).not.toBe(before);
  async function askUntilChanged() {
    for (let answer = await predict(); answer.text !== after; answer = await predict())
      expect(answer.text).toBe(before);
  }
  await Promise.all([askUntilChanged(), askUntilChanged(), askUntilChanged(), saveModel(second, path)]);
});

test.each([
  ["cut short", (path) => writeFileSync(path, readFileSync(path).subarray(0, 500)), "damaged"],
  ["removed", (path) => rmSync(path), "no file"],
  ["not what it claims", (path) => saveModel({ ...first, rules: {} }, path), "could not be read"],
])("the old model stays while the new one is %s", async (name, spoil, cause) => {
  const { path, predict, before, log, send } = await startFromFile(name);
  await spoil(path);
  await eventually(() => expect(log.at(-1)).toMatch(new RegExp(`previous model.*${cause}`)));
  expect((await predict()).text).toBe(before);
  expect((await send("/healthz")).json).toEqual({ status: "ok", stale: true });
  expect(embeddedModel((await send("/")).text).isStale).toBe(true);
  await saveModel(second, path);
  await eventually(async () => expect((await send("/healthz")).json.stale).toBe(false));
  expect((await predict()).text).not.toBe(before);
});

test("stopping answers the request under way, and takes no other", async () => {
  const stopping = new AbortController();
  const service = await start(first, { signal: stopping.signal });
  const slow = request(`${service.url}/v1/predictions`, { method: "POST", headers: { expect: "100-continue" } });
  await once(slow, "continue");
  stopping.abort();
  await eventually(() => expect(service.send("/healthz")).rejects.toThrow());
  const [response] = await once(slow.end(JSON.stringify(DIABETIC)), "response");
  expect(JSON.parse(Buffer.concat(await response.toArray())).predictions).toHaveLength(5);
  await service.closed;
});

test("a fault is logged by its place, never by its message", async () => {
  const service = await start(first, { feedbackFile: scratch.write("gone/feedback", "") });
  rmSync(scratch.path("gone"), { recursive: true });
  const { status } = await service.send("/cds-services/sequela-complications/feedback", { body: { feedback: [] } });
  expect(status).toBe(500);
  expect(service.log.at(-1)).toMatch(/feedback failed with Error \(ENOENT\)/);
  expect(service.log.at(-1)).not.toContain("gone");
});
