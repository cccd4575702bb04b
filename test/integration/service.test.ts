import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { saveModel } from "../../src/model/file.ts";
import { clinicModel, DIABETIC, send } from "../server/support.ts";
import { COMMAND, sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const TOKEN = "a-token-of-enough-length";
const scratch = scratchFolder();
const model = scratch.path("clinic.sequela");
await saveModel(await clinicModel({ names: { N18: "</script><script>alert(1)</script>" } }), model);

async function startCommand(args = [], env = {}) {
  const child = spawn(process.execPath, [COMMAND, "serve", model, "--port", "0", ...args], { env });
  onTestFinished(() => child.kill("SIGKILL"));
  const log = text(child.stderr);
  const [line] = await Promise.race([once(child.stdout, "data"), log.then((message) => [message])]);
  return { child, log, url: /https?:\S+/.exec(line)[0] };
}

test.each(["SIGTERM", "SIGINT"])("the command answers as `predict` does, and ends cleanly on %s", async (signal) => {
  const { child, log, url } = await startCommand(["--log-requests"]);
  const { predictions } = (await send(url, "/v1/predictions", { body: DIABETIC })).json;
  const { stdout } = sequela(["predict", model, ..."E11.9 --age 67 --sex female --top 5 --format csv".split(" ")]);
  const rows = stdout
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  expect(predictions).toMatchObject(
    rows.map(([, , code, chance]) => ({ code, probability: expect.closeTo(Number(chance), 5) })),
  );
  // This leaves an idle connection open, which must not hold up the end.
  expect((await (await fetch(`${url}/healthz`)).json()).status).toBe("ok");
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(await log).toMatch(/withheld.*POST \/v1\/predictions 200/is);
  expect(await log).not.toMatch(/E11|female/);
});

test("the explorer is served under a content security policy, with names as text", async () => {
  const { status, headers, text: html } = await send((await startCommand()).url, "/");
  expect([status, headers["content-type"]]).toEqual([200, "text/html; charset=utf-8"]);
  expect(headers["content-security-policy"]).toContain("default-src 'none'");
  expect(html).not.toContain("<script>alert(1)");
});

test("the token comes from the environment or from a file", async () => {
  const file = scratch.write("token", `${TOKEN}\r\n`);
  for (const { url } of [
    await startCommand([], { SEQUELA_TOKEN: TOKEN }),
    await startCommand(["--token-file", file]),
  ]) {
    expect((await send(url, "/v1/links")).status).toBe(401);
    expect((await send(url, "/v1/links", { headers: { authorization: `Bearer ${TOKEN}` } })).status).toBe(200);
  }
});

test("the command checks JWTs", async () => {
  const issuer = `https://ehr.example.org=${scratch.write("keys.json", '{"keys":[]}')}`;
  const { url } = await startCommand(["--trust-issuer", issuer]);
  const { json } = await send(url, "/cds-services", { headers: { authorization: "Bearer a.b.c" } });
  expect(json.error).toContain("The JWT is refused");
});

// With no model there, nothing could be bound even if the refusal failed.
test("another address without authentication is refused in one message", () => {
  const refused = sequela(["serve", scratch.path("absent"), "--host", "0.0.0.0"], {
    env: { SEQUELA_TOKEN: undefined },
  });
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/^error: .*without authentication.*\n$/) });
});

test("it speaks HTTPS with a certificate", async () => {
  const [cert, key] = [scratch.path("cert.pem"), scratch.path("key.pem")];
  const selfSigned = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split(" ");
  execFileSync("openssl", [...selfSigned, "-out", cert, "-keyout", key], { stdio: "ignore" });
  const { url } = await startCommand(["--tls-cert", cert, "--tls-key", key]);
  const [response] = await once(get(`${url}/openapi.json`, { ca: readFileSync(cert), agent: false }), "response");
  expect(JSON.parse(await text(response)).servers).toEqual([{ url: expect.stringMatching(/^https:/) }]);
  expect(sequela(["serve", model, "--port", "0", "--tls-cert", key, "--tls-key", cert]).stderr).toContain("PEM");
});
