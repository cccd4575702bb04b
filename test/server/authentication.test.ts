import { randomUUID } from "node:crypto";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../support/files.ts";
import { clinicModel, condition, DIABETIC, SERVICE_PATH, servers, viewOf } from "./support.ts";

const scratch = scratchFolder();
const { start, mock } = servers();
const model = await clinicModel();
const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });

describe("a bearer token", async () => {
  const token = "a-token-of-enough-length";
  const { send, log } = await start(model, { token, logRequests: true });

  test.each(["/", "/openapi.json", "/v1/rules", "/v1/links", "/v1/diseases", "/v1/model", "/cds-services", "/other"])(
    "guards %s",
    async (path) => {
      for (const call of [{}, bearer("wrong"), bearer(`${token}x`), { headers: { authorization: token } }]) {
        expect((await send(path, call)).status).toBe(401);
      }
    },
  );

  test("guards predictions but not health, and stays out of the log", async () => {
    const refused = await send("/v1/predictions", { body: DIABETIC });
    expect([refused.status, refused.headers["www-authenticate"]]).toEqual([401, 'Bearer realm="Sequela"']);
    expect((await send("/v1/predictions", { body: DIABETIC, ...bearer(token) })).status).toBe(200);
    expect((await send("/healthz")).status).toBe(200);
    expect(log.join()).not.toContain(token);
  });

  test("is asked for by a browser as a password", async () => {
    expect((await send("/")).headers["www-authenticate"]).toMatch(/^Basic/);
    expect((await send("/", { headers: { accept: "text/html" } })).text).toContain("<p>Signing in failed.");
    const as = (password) => ({ headers: { authorization: `Basic ${btoa(`doctor:${password}`)}` } });
    expect([(await send("/v1/links", as(token))).status, (await send("/v1/links", as("x"))).status]).toEqual([
      200, 401,
    ]);
  });
});

describe("a CDS Hooks JWT", async () => {
  const [own, other, rsa] = await Promise.all(["ES384", "ES384", "RS384"].map((alg) => generateKeyPair(alg)));
  const keySet = async ({ publicKey }) => ({ keys: [{ ...(await exportJWK(publicKey)), kid: "k1" }] });
  const [keyServer, unlistedKeyServer] = [await mock(() => keySet(own)), await mock(() => keySet(other))];
  const brokenKeyServer = await mock((_, response) => void response.writeHead(500).end());
  const trustIssuer = {
    "urn:ehr": keyServer.url,
    "urn:ehr-by-file": scratch.write("keys.json", JSON.stringify(await keySet(rsa))),
    "urn:broken": brokenKeyServer.url,
  };
  const { send, url } = await start(model, { trustIssuer });
  const now = Math.floor(Date.now() / 1000);
  const claimsOf = (more) => ({
    iss: "urn:ehr",
    aud: url + SERVICE_PATH,
    iat: now,
    exp: now + 300,
    jti: randomUUID(),
    ...more,
  });
  const sign = (claims = {}, header = {}, key = own.privateKey) =>
    new SignJWT(claimsOf(claims)).setProtectedHeader({ alg: "ES384", typ: "JWT", kid: "k1", ...header }).sign(key);
  const call = async (token) => send(SERVICE_PATH, { body: viewOf(condition("E11")), ...bearer(await token) });

  test("is accepted from a listed issuer, whose keys are at a URL or in a file", async () => {
    expect((await call(sign())).status).toBe(200);
    expect((await call(sign({ iss: "urn:ehr-by-file" }, { alg: "RS384" }, rsa.privateKey))).status).toBe(200);
    expect((await send("/cds-services", bearer(await sign({ aud: [`${url}/cds-services`] })))).status).toBe(200);
    expect(keyServer.requests).toHaveLength(1);
  });

  test.each([
    ["expired", () => sign({ iat: now - 400, exp: now - 30 }), "exp"],
    ["unsigned", () => new UnsecuredJWT(claimsOf({})).encode(), "alg"],
    ["for another audience", () => sign({ aud: "urn:another-service" }), "aud must be"],
    ["for another endpoint", () => sign({ aud: `${url}/cds-services` }), "aud must be"],
    ["from another issuer", () => sign({ iss: "urn:stranger" }), "not trusted"],
    ["signed by another key", () => sign({}, {}, other.privateKey), "signature"],
    ["signed by another listed issuer", () => sign({}, { alg: "RS384" }, rsa.privateKey), "key"],
    ["signed with a shared secret", () => sign({}, { alg: "HS384" }, new Uint8Array(48)), "alg"],
    ["without an end", () => sign({ exp: undefined }), "exp"],
    ["without a nonce", () => sign({ jti: undefined }), "jti"],
    ["issued in the future", () => sign({ iat: now + 600, exp: now + 900 }), "iat"],
    ["that is no JWT", () => "hello", "JWT"],
  ])("is refused: %s", async (_, token, cause) => {
    expect(await call(token())).toMatchObject({ status: 401, json: { error: expect.stringContaining(cause) } });
  });

  test("is good for one call, even of two at once", async () => {
    const token = sign();
    expect((await Promise.all([call(token), call(token)])).map(({ status }) => status).sort()).toEqual([200, 401]);
  });

  test("for another port is refused, whatever the Host header says", async () => {
    const { headers } = bearer(await sign({ aud: "http://127.0.0.1:1/cds-services" }));
    expect((await send("/cds-services", { headers: { ...headers, host: "127.0.0.1:1" } })).status).toBe(401);
  });

  test("cannot name its own key server", async () => {
    expect((await call(sign({}, { jku: unlistedKeyServer.url }, other.privateKey))).status).toBe(401);
    expect(unlistedKeyServer.requests).toEqual([]);
  });

  test("is not accepted while its issuer's keys cannot be had", async () => {
    expect((await call(sign({ iss: "urn:broken" }))).status).toBe(503);
  });

  test("is addressed to the public URL behind a proxy", async () => {
    const proxied = await start(model, { trustIssuer, publicUrl: "https://cds.test/sequela/" });
    const statusFor = async (aud) => (await proxied.send("/cds-services", bearer(await sign({ aud })))).status;
    expect(await statusFor("https://cds.test/sequela/cds-services")).toBe(200);
    expect(await statusFor(`${proxied.url}/cds-services`)).toBe(401);
  });

  test("needs keys that can be read", async () => {
    await expect(start(model, { trustIssuer: { ehr: scratch.write("bad.json", "{}") } })).rejects.toThrow("JWK Set");
  });
});
