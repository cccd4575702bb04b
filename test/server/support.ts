import { once } from "node:events";
import { createServer, request } from "node:http";
import { afterAll } from "vitest";
import { fit } from "../../src/api/fit.ts";
import { serve } from "../../src/api/serve.ts";
import { seededRandom } from "../../src/support/random.ts";
import { cohortOf } from "../support/cohorts.ts";

export const SERVICE_PATH = "/cds-services/sequela-complications";
export const ICD10 = "http://hl7.org/fhir/sid/icd-10-cm";
export const SNOMED = "http://snomed.info/sct";
export const DIABETIC = { visits: [{ codes: ["E11.9"] }], age: 67, sex: "female", top: 5 };

const CODES = ["E11", "N18", "I10", "I50", "J45", "K21", "M54", "Z79"];

/** A clinic in which the first code leads to the second, and the third to the fourth. */
export function clinicModel({ codes = CODES, system = "icd10", names = undefined, seed = 1 } = {}) {
  const random = seededRandom(seed);
  const patients = Array.from({ length: 1500 }, () => {
    const age = 30 + Math.floor(random() * 55);
    const had = new Set();
    const visits = [0, 1, 2].map((visit) => {
      const isRaised = (item) => (item === 1 || item === 3) && had.has(codes[item - 1]);
      const found = codes.filter((_, item) => random() < (isRaised(item) ? 0.5 : 0.1));
      if (found.length === 0) found.push(codes[6]);
      for (const code of found) had.add(code);
      return { codes: found, day: 18_000 + 100 * visit, age };
    });
    return { sex: random() < 0.5 ? "female" : "male", visits };
  });
  const cohort = cohortOf(patients, system);
  cohort.vocabulary.names = names && new Map(Object.entries(names));
  return fit(cohort, { weights: "none", horizon: "200d" });
}

/** Unlike `fetch`, this sends any Host, and a body in chunks if asked. */
export async function send(url, path, { method = undefined, headers = {}, body = undefined, chunked = false } = {}) {
  const payload = body === undefined || typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  const call = request(url, { path, method: method ?? (body === undefined ? "GET" : "POST"), headers, agent: false });
  if (chunked) call.write(payload);
  const [response] = await once(call.end(chunked ? undefined : payload), "response");
  call.on("error", () => {});
  const text = Buffer.concat(await response.toArray()).toString();
  const isJson = response.headers["content-type"]?.startsWith("application/json") && text !== "";
  return { status: response.statusCode, headers: response.headers, text, json: isJson ? JSON.parse(text) : undefined };
}

/** Starts services and mocks on loopback, and stops them after the file's tests. Call at the top level. */
export function servers() {
  const stops = [];
  afterAll(() => Promise.all(stops.map((stop) => stop())));
  return {
    async start(model, options = {}) {
      const log = [];
      const service = await serve(model, { port: 0, onNotice: (line) => log.push(line), ...options });
      stops.push(service.close);
      return { ...service, log, send: (path, call?) => send(service.url, path, call) };
    },
    /** `answer` gives a body to send as JSON, or answers by itself and gives nothing. */
    async mock(answer = (_request, _response) => ({})) {
      const requests = [];
      const server = createServer(async (incoming, response) => {
        requests.push({ url: incoming.url, authorization: incoming.headers.authorization });
        const body = await answer(incoming, response);
        if (body) response.end(JSON.stringify(body));
      });
      await once(server.listen(0, "127.0.0.1"), "listening");
      stops.push(() => server.close().closeAllConnections());
      return { url: `http://127.0.0.1:${server.address().port}`, requests };
    },
  };
}

export const PATIENT = { resourceType: "Patient", id: "p-77", gender: "female", birthDate: "1958-01-01" };

export const condition = (code, system = ICD10, more = {}) => ({
  resourceType: "Condition",
  subject: { reference: `Patient/${PATIENT.id}` },
  code: { coding: [{ system, code }] },
  ...more,
});

export const bundle = (resources, more = {}) => ({
  resourceType: "Bundle",
  type: "searchset",
  entry: resources.map((resource) => ({ resource })),
  ...more,
});

export const hookCall = (prefetch, more = {}) => ({
  hook: "patient-view",
  hookInstance: "0b1f6c1e-52f4-4d0c-9a57-2f1f5d6c7e80",
  context: { userId: "Practitioner/1", patientId: PATIENT.id },
  prefetch,
  ...more,
});

export const viewOf = (...conditions) => hookCall({ patient: PATIENT, conditions: bundle(conditions) });
