import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../support/files.ts";
import { folderOf, jsonLines, read } from "./support.ts";

const scratch = scratchFolder();

const icd = (code: string, display?: string) => ({ system: "http://hl7.org/fhir/sid/icd-10-cm", code, display });
const snomed = (code: string, display?: string) => ({ system: "http://snomed.info/sct", code, display });
const status = (code: string) => ({ verificationStatus: { coding: [{ code }] } });
const within = (id: string) => ({ encounter: { reference: `Encounter/${id}` } });
const subject = { reference: "Patient/p" };
const patient = { resourceType: "Patient", id: "p", gender: "female", birthDate: "1950-06-01" };
const condition = (id: string, coding: object[], rest = {}) => ({
  resourceType: "Condition",
  id,
  subject,
  code: { coding },
  ...rest,
});
const encounter = (id: string, start: string, rest = {}) => ({
  resourceType: "Encounter",
  id,
  subject,
  period: { start },
  ...rest,
});
const bundle = (resources: object[], rest = {}) => ({
  resourceType: "Bundle",
  entry: resources.map((resource) => ({ resource })),
  ...rest,
});

let files = 0;
const ndjson = (...resources: object[]) => scratch.write(`${files++}.ndjson`, jsonLines(...resources).join("\n"));
const json = (value: object) => scratch.write(`${files++}.json`, JSON.stringify(value, null, 2));

describe("FHIR", () => {
  const resources = [
    condition("c1", [snomed("44054006"), icd("E11.9", "Our diabetes")], { ...within("e1"), onsetDateTime: "2001" }),
    condition("c2", [icd("I10")], within("e1")),
    condition("c3", [icd("J18.9")], { recordedDate: "2021-02-03T10:00:00Z" }),
    encounter("e1", "2020-03-01T23:30:00-05:00"),
    { resourceType: "Observation", id: "o", subject, code: { coding: [icd("R73.9")] } },
    patient,
  ];
  const visits = { p: ["2020-03-01 E11.9 I10", "2021-02-03 J18.9"] };

  it("reads a bulk export, a bundle, gzip and UTF-16 alike", async () => {
    const folder = folderOf(scratch, "bulk", {
      "Condition.000.ndjson": jsonLines(...resources.slice(0, 3)),
      "Others.ndjson": jsonLines(...resources.slice(3)),
      "manifest.json": ['{"output": []}'],
    });
    const text = JSON.stringify(bundle(resources));
    const gzipped = scratch.write("bundle.json.gz", gzipSync(text));
    const wide = scratch.write("utf-16.json", Buffer.from(`\ufeff${text}`, "utf16le"));
    for (const input of [folder, json(bundle(resources)), gzipped, wide]) {
      expect(await read(input)).toMatchObject({
        visits,
        people: { p: { sex: "female", age: 69 } },
        names: { "E11.9": "Our diabetes" },
      });
    }
  });

  it("takes no refuted or mistaken condition for a diagnosis", async () => {
    const denied = ["refuted", "entered-in-error"].map((code) =>
      condition(code, [icd("C50.9")], { ...within("e1"), ...status(code) }),
    );
    expect(await read(ndjson(...resources, ...denied))).toMatchObject({
      visits,
      excluded: { "refuted or entered in error": 2 },
    });
  });

  it("goes by the latest version of a resource that is given twice", async () => {
    const version = (lastUpdated: string, code: string) =>
      condition("c9", [icd("C50.9")], { ...within("e1"), ...status(code), meta: { lastUpdated } });
    const later = ndjson(version("2022-01-02T00:00:00Z", "refuted"));
    const earlier = ndjson(...resources, ...resources.slice(3), version("2022-01-01T00:00:00Z", "provisional"));
    expect(await read([later, earlier])).toMatchObject({ visits, rows: 3, excluded: { "repeated resource": 1 } });
  });

  it("follows references by entry address and by identifier", async () => {
    const identifier = { system: "http://example.org/mrn", value: "42" };
    const entry = [
      { fullUrl: "urn:uuid:aaa", resource: { ...patient, identifier: [identifier] } },
      {
        fullUrl: "urn:uuid:bbb",
        resource: encounter(undefined, "2020-01-01", { subject: { reference: "urn:uuid:aaa" } }),
      },
      { resource: condition("1", [icd("I10")], { subject: { identifier }, encounter: { reference: "urn:uuid:bbb" } }) },
    ];
    expect(await read(json({ resourceType: "Bundle", entry }))).toMatchObject({
      visits: { p: ["2020-01-01 I10"] },
      people: { p: { sex: "female" } },
    });
  });

  it("ranks by Encounter.diagnosis, and puts a condition in each encounter that lists or contains it", async () => {
    const listing = (...references: string[]) => ({
      diagnosis: references.map((reference, i) => ({ condition: { reference }, rank: i + 1 })),
    });
    const path = ndjson(
      condition("a", [icd("E11.9")]),
      condition("b", [icd("I21.4")], within("e1")),
      encounter("e1", "2020-01-01", listing("Condition/b", "Condition/a")),
      encounter("e2", "2021-01-01", { ...listing("#x", "Condition/a"), contained: [condition("x", [icd("N17.9")])] }),
    );
    expect((await read(path)).visits).toEqual({ p: ["2020-01-01 I21.4 E11.9", "2021-01-01 N17.9 E11.9"] });
  });

  it("makes one visit of a stay and its parts", async () => {
    const path = ndjson(
      encounter("stay", "2020-01-02"),
      encounter("unit", "2020-01-03", { partOf: { reference: "Encounter/stay" } }),
      encounter("bed", "2020-01-04", { partOf: { reference: "Encounter/unit" } }),
      condition("a", [icd("A41.9")], within("bed")),
      condition("b", [icd("J18.9")], within("stay")),
    );
    expect((await read(path)).visits).toEqual({ p: ["2020-01-02 A41.9 J18.9"] });
  });

  it("keeps to the system that most conditions have", async () => {
    const both = condition("1", [icd("I10"), snomed("38341003", "Hypertension")]);
    const [second, third] = ["44054006", "195967001"].map((code) => condition(code, [snomed(code)]));
    expect(await read(ndjson(both, second))).toMatchObject({
      visits: { p: ["I10"] },
      excluded: { "not an ICD code": 1 },
    });
    expect(await read(ndjson(both, second, third))).toMatchObject({
      visits: { p: ["195967001 38341003 44054006"] },
      names: { 38341003: "Hypertension" },
    });
  });

  it("never takes a page for the whole history", async () => {
    const link = (links: object) => ({
      total: 2,
      link: Object.entries(links).map(([relation, url]) => ({ relation, url })),
    });
    const first = json(bundle([condition("1", [icd("I10")])], link({ self: "page-1", next: "page-2" })));
    const second = json(bundle([condition("2", [icd("E11.9")])], link({ self: "page-2", previous: "page-1" })));
    const unlinked = json(bundle([condition("1", [icd("I10")])], { total: 2 }));
    for (const page of [first, second, unlinked]) await expect(read(page)).rejects.toThrow(/one page of a FHIR search/);
    expect((await read([second, first])).visits).toEqual({ p: ["E11.9 I10"] });
  });

  it("stops at a broken line without quoting it, or counts it on request", async () => {
    const lines = jsonLines(...resources);
    lines.splice(2, 0, "", '{"resourceType":"Condition","note":Ms Smith');
    const path = scratch.write("broken.ndjson", lines.join("\r\n"));
    await expect(read(path)).rejects.toThrow(/broken\.ndjson, line 4: not valid JSON\. Fix/);
    expect(await read(path, { skipBadRows: true })).toMatchObject({ visits, excluded: { "not valid JSON": 1 } });
  });

  it("refuses files with no condition, and bundles nested without end", async () => {
    await expect(read(ndjson(patient))).rejects.toThrow(/no Condition/);
    const nested = Array.from({ length: 40 }).reduce((inner: object) => bundle([inner]), patient);
    await expect(read(ndjson(nested))).rejects.toThrow(/nested more than 32 deep/);
  });
});
