import { randomUUID } from "node:crypto";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  bundle,
  clinicModel,
  condition,
  DIABETIC,
  hookCall,
  ICD10,
  PATIENT,
  SERVICE_PATH,
  servers,
} from "./support.ts";

const CAPS = { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 250), interruptAfterTimeLimit: 40_000 };
const { send, log } = await servers().start(await clinicModel());

// No value here is an address, so that nothing but the service itself could ever be called.
const ODD_VALUES = [
  ...[
    null,
    true,
    0,
    -1,
    0.5,
    1e308,
    [],
    {},
    [[]],
    [null],
    [{}],
    { length: 1e9 },
    JSON.parse('{"__proto__":{"top":1}}'),
  ],
  ...[
    "",
    " ",
    "\0",
    "\ud800",
    "constructor",
    "__proto__",
    "icd9:",
    "E11.9†N08*",
    "0000-99-99",
    "Bundle",
    "<b>",
    "9".repeat(5000),
  ],
];

const dated = { onsetDateTime: "2020-01-02", encounter: { reference: "Encounter/1" }, verificationStatus: "confirmed" };
const BODIES = {
  "/v1/predictions": {
    ...DIABETIC,
    visits: [{ codes: ["E11.9", "I10"], version: 10 }, { codes: ["J45"] }],
    method: "combined",
    rank_by: "excess",
    linked_only: false,
  },
  [SERVICE_PATH]: hookCall({
    patient: { ...PATIENT, deceasedDateTime: "2024-01-01" },
    conditions: bundle([condition("E11.9", ICD10, dated), condition("1", "urn:local")], { total: 2, link: [{}] }),
  }),
  [`${SERVICE_PATH}/feedback`]: {
    feedback: [
      { card: randomUUID(), outcome: "overridden", overrideReason: {}, outcomeTimestamp: "2026-01-01T00:00:00Z" },
    ],
  },
};

const placesIn = (value) =>
  typeof value === "object" && value !== null
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

function mutated(body, changes) {
  const copy = structuredClone(body);
  const places = placesIn(copy);
  for (const [place, value] of changes) {
    const [parent, key] = places[place % places.length];
    parent[key] = value;
  }
  return copy;
}

async function expectResultOrMessage(path, call?) {
  const { status, json } = await send(path, call);
  if (status !== 200)
    expect([status, json]).toEqual([expect.toBeOneOf([400, 412]), { error: expect.stringMatching(/^.{8,700}$/s) }]);
  for (const { probability } of json.predictions ?? []) expect(probability).toSatisfy((p) => p > 0 && p < 1);
  for (const { summary, detail } of json.cards ?? []) expect(summary + detail).not.toMatch(/undefined|NaN|\[object/);
  expect(log.join()).not.toContain("failed");
}

const changes = fc.array(fc.tuple(fc.nat(), fc.constantFrom(undefined, ...ODD_VALUES)), { minLength: 1, maxLength: 3 });

test.each(Object.entries(BODIES))("%s answers any change to a good body with a result or a message", (path, body) =>
  fc.assert(
    fc.property(changes, (each) => expectResultOrMessage(path, { body: mutated(body, each) })),
    CAPS,
  ),
);

test.each(Object.entries(BODIES))("%s survives damaged bytes and deep nesting", async (path, body) => {
  const damaged = fc.tuple(fc.nat(), fc.nat(255)).map(([at, byte]) => {
    const bytes = Buffer.from(JSON.stringify(body));
    return bytes.fill(byte, at % bytes.length, (at % bytes.length) + 1);
  });
  await fc.assert(
    fc.property(damaged, (bytes) => expectResultOrMessage(path, { body: bytes })),
    { ...CAPS, numRuns: CAPS.numRuns / 5 },
  );
  const deep = "[".repeat(100_000) + "]".repeat(100_000);
  await expectResultOrMessage(path, { body: deep });
  await expectResultOrMessage(path, { body: JSON.stringify(body).replace(/"(E11.9|overridden)"/, deep) });
});

test("the lists answer any query with a result or a message", async () => {
  const { paths } = (await send("/openapi.json")).json;
  const values = fc.oneof(
    fc.string({ unit: "binary", maxLength: 12 }).map(encodeURIComponent),
    fc.constantFrom(
      "",
      "%",
      "%ff",
      "1",
      "-1",
      "1e99",
      "NaN",
      "true",
      "asc",
      "p_value",
      "E11,,N18",
      "di+kid",
      "(a%2B)%2B$",
    ),
  );
  const queries = ["/v1/rules", "/v1/links", "/v1/diseases"].map((path) => {
    const names = fc.constantFrom("__proto__", ...paths[path].get.parameters.map(({ name }) => name));
    return fc
      .array(fc.tuple(names, values), { maxLength: 3 })
      .map((pairs) => `${path}?${pairs.map((p) => p.join("=")).join("&")}`);
  });
  await fc.assert(
    fc.property(fc.oneof(...queries), (path) => expectResultOrMessage(path)),
    CAPS,
  );
});
