import { describe, expect, test } from "vitest";
import { serve } from "../../src/api/serve.ts";
import { checkSecureUrl } from "../../src/server/addresses.ts";
import { isListedHost } from "../../src/server/browser-guard.ts";
import { scratchFolder } from "../support/files.ts";
import { settingsOf } from "../support/stages.ts";
import { clinicModel, condition, DIABETIC, PATIENT, SERVICE_PATH, servers, viewOf } from "./support.ts";

const TOKEN = "a-token-of-enough-length";
const scratch = scratchFolder();
const { start } = servers();
const model = await clinicModel();
const open = await start(model, { allowOrigin: ["https://ehr.test/"], allowHost: ["Ward.test"], logRequests: true });

// These only work out settings: no address but loopback is ever bound or called.
describe("the address", () => {
  test.each(["0.0.0.0", "::", "[::]", "192.0.2.7", "cds.test", "127.0.0.1.test", "0"])(
    "%s needs authentication",
    (host) => {
      expect(() => settingsOf({ host })).toThrow(/without authentication/);
      expect(settingsOf({ host, token: TOKEN }).isExposed).toBe(true);
      expect(() => settingsOf({ host, trustIssuer: { ehr: "keys.json" } })).toThrow("publicUrl");
      expect(settingsOf({ host, trustIssuer: { ehr: "keys.json" }, publicUrl: "https://cds.test" }).isExposed).toBe(
        true,
      );
    },
  );

  test.each([undefined, "localhost", "127.0.0.2", "::1", "[::1]"])("%s is loopback", (host) => {
    expect(settingsOf({ host }).isExposed).toBe(false);
  });

  test("is refused before the model is even opened", async () => {
    await expect(serve(scratch.path("absent"), { host: "0.0.0.0" })).rejects.toThrow(/without authentication/);
  });

  test("of a proxy needs authentication too", () => {
    expect(() => settingsOf({ publicUrl: "https://cds.test" })).toThrow(/without authentication/);
  });

  test.each([
    [{ host: "" }, "host"],
    [{ token: "" }, "at least 16"],
    [{ token: "short" }, "at least 16"],
    [{ port: 70_000 }, "port"],
    [{ allowOrigin: ["*"] }, "allowOrigin"],
    [{ allowHost: ["*"] }, "allowHost"],
    [{ tlsCert: "cert.pem" }, "tlsKey"],
  ])("with %j is refused", (options, cause) => expect(() => settingsOf(options)).toThrow(cause));

  test("of a FHIR server or of keys must be https, and hold no password", () => {
    expect(() => checkSecureUrl("--x", "http://fhir.test")).toThrow("https");
    expect(() => checkSecureUrl("--x", "https://me:hunter2@fhir.test")).toThrow(/^(?!.*hunter2).*password/);
  });

  test("may be any number in Host only where the service is exposed", () => {
    expect(isListedHost("192.0.2.7:80", settingsOf({}))).toBe(false);
    expect(isListedHost("192.0.2.7:80", settingsOf({ host: "0.0.0.0", token: TOKEN }))).toBe(true);
    expect(isListedHost("other.test", settingsOf({ host: "0.0.0.0", token: TOKEN }))).toBe(false);
  });

  test("is loopback by default, and a port in use gets a cure", async () => {
    expect(open.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    await expect(serve(model, { port: Number(new URL(open.url).port) })).rejects.toThrow(/in use.*port/);
  });
});

describe("Host and Origin", () => {
  const statusWith = async (headers, path = "/v1/rules") => (await open.send(path, { headers })).status;

  test.each(["localhost:9", "127.0.0.1", "[::1]:8", "ward.test:8420"])("Host %s is served", async (host) => {
    expect(await statusWith({ host })).toBe(200);
  });

  test.each(["other.test", "localhost.other.test", "127.0.0.1.other.test"])("Host %s is refused", async (host) => {
    for (const path of ["/", "/healthz", "/v1/rules"]) expect(await statusWith({ host }, path)).toBe(403);
  });

  test.each(["https://other.test", "null", "http://ehr.test", "http://127.0.0.1:1"])(
    "Origin %s is refused",
    async (origin) => {
      const { status, headers } = await open.send("/v1/predictions", { body: DIABETIC, headers: { origin } });
      expect([status, headers["access-control-allow-origin"]]).toEqual([403, undefined]);
    },
  );

  test("its own Origin is served, and a listed one may read the answer", async () => {
    expect(await statusWith({ origin: open.url })).toBe(200);
    const { headers } = await open.send("/cds-services", { headers: { origin: "https://ehr.test" } });
    expect(headers).toMatchObject({ "access-control-allow-origin": "https://ehr.test", "cache-control": "no-store" });
  });

  test("a preflight needs no token", async () => {
    const { send } = await start(model, { token: TOKEN, allowOrigin: ["https://ehr.test"] });
    const { status, headers } = await send(SERVICE_PATH, {
      method: "OPTIONS",
      headers: { origin: "https://ehr.test" },
    });
    expect([status, headers["access-control-allow-headers"]]).toEqual([204, "Authorization, Content-Type"]);
  });
});

describe.each([false, true])("a body (in chunks: %s)", (chunked) => {
  test.each([
    ["/v1/predictions", DIABETIC, 256 * 1024],
    [SERVICE_PATH, viewOf(), 8 * 2 ** 20],
    [`${SERVICE_PATH}/feedback`, { feedback: [] }, 256 * 1024],
  ])("to %s is taken up to its limit and no further", async (path, body, limit) => {
    const headers = { connection: "keep-alive" };
    const statusAt = async (size) =>
      (await open.send(path, { body: JSON.stringify(body).padEnd(size), chunked, headers })).status;
    expect([await statusAt(limit), await statusAt(limit + 1)]).toEqual([200, 413]);
  });
});

test("the log holds routes and statuses, and nothing of a patient", async () => {
  open.log.length = 0;
  await open.send("/v1/predictions", { body: DIABETIC });
  await open.send("/v1/diseases?q=E11.9");
  await open.send(`/Patient/${PATIENT.id}`);
  await open.send(SERVICE_PATH, { body: viewOf(condition("E11.9")) });
  await open.send(SERVICE_PATH, { body: `{"patient": ${PATIENT.id}` });
  expect(open.log.map((line) => line.replace(/^\S+ | [\d.]+ ms$/g, ""))).toEqual([
    "POST /v1/predictions 200",
    "GET /v1/diseases 200",
    "GET (no route) 404",
    `POST ${SERVICE_PATH} 200`,
    `POST ${SERVICE_PATH} 400`,
  ]);
});
