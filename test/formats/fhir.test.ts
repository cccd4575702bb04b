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

describe("FHIR, as its specification has it", () => {
  const stay = encounter("stay", "2019-04-02");
  const asthma = condition("asthma", [icd("J45.9")], within("stay"));
  const cancer = (rest = {}) => condition("cancer", [icd("C61")], { ...within("stay"), ...rest });
  const justAsthma = { p: ["2019-04-02 J45.9"] };
  const of = (id: string) => ({ subject: { reference: `Patient/${id}` } });

  it("dates a visit whose encounter is missing by when its conditions were recorded", async () => {
    const path = ndjson(
      condition("1", [icd("M10.9")], { ...within("b"), onsetDateTime: "1988", recordedDate: "2022-09-09" }),
      condition("2", [icd("K35.8")], { ...within("b"), onsetDateTime: "2022-09-08" }),
      condition("3", [icd("J45.9")], { ...within("a"), onsetDateTime: "1970", recordedDate: "2015-01-05" }),
    );
    expect((await read(path)).visits).toEqual({ p: ["2015-01-05 J45.9", "2022-09-09 K35.8 M10.9"] });
  });

  it.each([
    ["to no encounter", { encounter: undefined, ...status("entered-in-error") }, justAsthma],
    ["to another encounter", within("later"), { p: ["2019-04-02 J45.9", "2020-02-02 C61"] }],
    ["to another patient", { ...of("q"), ...within("hers") }, { ...justAsthma, q: ["2021-03-03 C61"] }],
  ])("takes the latest version, though it points %s", async (_, change, visits) => {
    const others = [stay, encounter("later", "2020-02-02"), encounter("hers", "2021-03-03", of("q")), asthma];
    for (const stamp of [(n) => ({ versionId: `${8 + n}` }), (n) => ({ lastUpdated: `202${n}-01-01T00:00:00Z` })]) {
      const path = ndjson(cancer({ ...change, meta: stamp(2) }), cancer({ meta: stamp(1) }), ...others);
      expect((await read(path)).visits).toEqual(visits);
    }
  });

  it("keeps apart the resources of patients who each number theirs from 1", async () => {
    for (const stamp of [() => undefined, (n) => ({ lastUpdated: `202${n}-01-01T00:00:00Z` })]) {
      const resources = ["p", "q"].flatMap((id, n) =>
        ["I10", "E66.9", "M10.9"].map((code, i) => condition(`${i}`, [icd(code)], { ...of(id), meta: stamp(n) })),
      );
      expect((await read(ndjson(...resources))).rows).toBe(6);
    }
  });

  it("applies deletions, unless the resource was made again", async () => {
    const deleting = (url: string) => ({
      resourceType: "Bundle",
      meta: { lastUpdated: "2023-01-01T00:00:00Z" },
      entry: [{ request: { method: "DELETE", url } }],
    });
    const readWith = (url: string, rest = {}) => read([ndjson(deleting(url)), ndjson(stay, asthma, cancer(rest))]);
    expect(await readWith("Condition/cancer")).toMatchObject({ rows: 1, excluded: { "deleted resource": 1 } });
    expect((await readWith("Patient/q", of("q"))).visits).toEqual(justAsthma);
    expect((await readWith("Encounter/gone", within("gone"))).visits).toEqual(justAsthma);
    expect((await readWith("Procedure/cancer")).rows).toBe(2);
    expect((await readWith("Condition/cancer", { meta: { lastUpdated: "2023-01-02T00:00:00Z" } })).rows).toBe(2);
  });

  it("counts what is only suspected, and what stands in an encounter that did not take place", async () => {
    const suspected = ["provisional", "differential", "unconfirmed"].map((id) => cancer({ id, ...status(id) }));
    const unheld = ["planned", "cancelled", "entered-in-error"].flatMap((id) => [
      encounter(id, "2020-01-01", { status: id }),
      cancer({ id: `in-${id}`, ...within(id) }),
    ]);
    const { visits, excluded } = await read(ndjson(stay, asthma, ...suspected, ...unheld));
    expect([visits, excluded]).toEqual([justAsthma, { "unconfirmed diagnosis": 3, "encounter did not take place": 3 }]);
  });

  it("makes one patient of records that replace one another", async () => {
    const linked = (id: string, type: string, other: string) => ({
      resourceType: "Patient",
      id,
      link: [{ type, other: { reference: `Patient/${other}` } }],
    });
    const { visits, people } = await read(
      ndjson(
        { ...patient, ...linked("first", "replaced-by", "second") },
        linked("p", "replaces", "second"),
        condition("1", [icd("I10")], { ...of("first"), recordedDate: "2010-07-01" }),
        condition("2", [icd("I50.9")], { ...of("second"), recordedDate: "2012-07-01" }),
        stay,
        asthma,
      ),
    );
    expect(visits).toEqual({ p: ["2010-07-01 I10", "2012-07-01 I50.9", "2019-04-02 J45.9"] });
    expect(people).toEqual({ p: { sex: "female", age: 60 } });
  });

  it("takes no reference to another type for a condition, and decodes one that is percent-encoded", async () => {
    const diagnosis = ["Procedure/asthma", "urn:uuid:9"].map((reference) => ({ condition: { reference } }));
    const resources = [
      { ...patient, identifier: [{ system: "urn:mrn", value: "A 1" }] },
      encounter("earlier", "2001-01-01", { diagnosis }),
      stay,
      asthma,
      cancer({ subject: { reference: "Patient?identifier=urn%3Amrn%7CA%201" } }),
    ];
    const entry = [
      { fullUrl: "urn:uuid:9", resource: { resourceType: "Procedure", id: "cancer" } },
      ...bundle(resources).entry,
    ];
    expect((await read(json({ resourceType: "Bundle", entry }))).visits).toEqual({ p: ["2019-04-02 C61 J45.9"] });
  });

  it("takes the main diagnosis at discharge, whichever other uses have a rank of 1", async () => {
    const codes = { AD: "R06.0", CM: "E66.9", DD: "J44.1" };
    for (const rank of [1, undefined]) {
      const diagnosis = Object.keys(codes).map((code) => ({
        condition: { reference: `Condition/${code}` },
        use: { coding: [{ code }] },
        rank,
      }));
      const conditions = Object.entries(codes).map(([use, code]) => condition(use, [icd(code)]));
      const { visits } = await read(ndjson({ ...stay, diagnosis }, ...conditions));
      expect(visits).toEqual({ p: ["2019-04-02 J44.1 E66.9 R06.0"] });
    }
  });

  it("knows version 2's classes, and passes on a vendor's for the user to name", async () => {
    const classed = (system: string, first: object, second: object) =>
      ndjson(
        { ...stay, class: { system, ...first } },
        encounter("clinic", "2020-01-01", { class: { system, ...second } }),
        asthma,
        cancer(within("clinic")),
      );
    const second = classed("http://terminology.hl7.org/CodeSystem/v2-0004", { code: "I" }, { code: "O" });
    expect((await read(second, { excludeOutpatient: true })).visits).toEqual(justAsthma);
    const vendor = classed("urn:oid:1.2.3", { code: "4", display: "Bedded" }, { code: "I", display: "Imaging" });
    await expect(read(vendor, { excludeOutpatient: true })).rejects.toThrow(/from Bedded.*Imaging/);
    expect((await read(vendor, { inpatientValues: ["bedded"] })).visits).toEqual(justAsthma);
  });

  it("knows of a death whose day is not given", async () => {
    const diedOf = async (death: object) => (await read(ndjson({ ...patient, ...death }, stay, asthma))).people.p.died;
    expect(await diedOf({ deceasedDateTime: "2019-04" })).toBe("2019-04-30");
    expect(await diedOf({ deceasedBoolean: true })).toBe("2019-04-02");
    expect(await diedOf({ deceasedBoolean: false })).toBeUndefined();
  });

  it("refuses a bundle that says it is incomplete, and tells of records that were withheld", async () => {
    const saying = (code: string) => ({ resourceType: "OperationOutcome", issue: [{ severity: "warning", code }] });
    for (const code of ["incomplete", "too-costly"]) {
      await expect(read(json(bundle([asthma, saying(code)])))).rejects.toThrow(/left its answer incomplete/);
    }
    expect((await read(json(bundle([asthma, saying("suppressed")], { total: 2 })))).notices).toMatch(/withheld/);
    expect((await read(ndjson(asthma, saying("incomplete")))).notices).toMatch(/reports errors/);
  });

  it("does not take ICPC for ICD, but may a hospital's own system", async () => {
    const coded = (system: string) => ndjson(...["K74", "L88"].map((code) => condition(code, [{ system, code }])));
    expect((await read(coded("http://hl7.org/fhir/sid/icpc-1"))).cohort.vocabulary.coding.system).toBe("none");
    expect((await read(coded("https://example.org/our-codes"))).cohort.vocabulary.coding.system).toBe("icd10");
  });
});
