import { describe, expect, it } from "vitest";
import { isPartial, readBundle } from "../../src/fhir/bundle.ts";
import { codeSystemOf, readCondition } from "../../src/fhir/condition.ts";
import { localTimeOf } from "../../src/fhir/elements.ts";
import { readEncounter } from "../../src/fhir/encounter.ts";
import { readPatient } from "../../src/fhir/patient.ts";
import { referencedId } from "../../src/fhir/references.ts";

describe("FHIR resources", () => {
  it.each([
    ["http://hl7.org/fhir/sid/icd-10-cm", "icd10"],
    ["http://fhir.de/CodeSystem/bfarm/icd-10-gm", "icd10"],
    ["urn:oid:2.16.840.1.113883.6.90", "icd10"],
    ["http://hl7.org/fhir/sid/icd-9-cm", "icd9"],
    ["http://example.org/CodeSystem/diagnosis-icd9", "icd9"],
    ["http://snomed.info/sct", "snomed"],
    ["http://www.cms.gov/icd10pcs", "other"],
    ["http://id.who.int/icd/release/11/mms", "other"],
    [undefined, "other"],
  ])("knows %s as %s", (uri, system) => {
    expect(codeSystemOf(uri)).toBe(system);
  });

  it.each(["Patient/7", "https://example.org/r4/Patient/7/_history/2", "urn:uuid:7"])(
    "finds the id in %s",
    (address) => {
      expect(referencedId({ reference: address }, "Patient")).toBe("7");
    },
  );

  it("spells a logical and a conditional reference alike", () => {
    expect(referencedId({ identifier: { system: "http://a/mrn", value: "7" } }, "Patient")).toBe("http://a/mrn|7");
    expect(referencedId({ reference: "Patient?identifier=http://a/mrn|7" }, "Patient")).toBe("http://a/mrn|7");
    const encoded = { reference: "https://b/Patient?active=true&identifier=http%3A%2F%2Fa%2Fmrn%7C7" };
    expect(referencedId(encoded, "Patient")).toBe("http://a/mrn|7");
  });

  it("keeps the local day of a time with a zone, and completes a partial date", () => {
    expect(["2020-03-01T23:30:00.5-05:00", "2020-03", "2020"].map(localTimeOf)).toEqual([
      "2020-03-01 23:30:00",
      "2020-03-01",
      "2020-01-01",
    ]);
  });

  it("marks refuted, mistaken and unconfirmed conditions, and no others", () => {
    const denial = (code) => readCondition({ verificationStatus: { coding: [{ code }] } }).denial;
    expect(["refuted", "entered-in-error", "provisional", "confirmed"].map(denial)).toEqual([
      "denied",
      "denied",
      "unconfirmed",
      undefined,
    ]);
  });

  it("takes elements of the wrong type as absent", () => {
    expect(readCondition({ code: { coding: [null, 3, { code: {} }] }, subject: [], onsetDateTime: {} })).toEqual({
      codes: [],
    });
    expect(readEncounter({ class: 1, period: "x", diagnosis: {} })).toEqual({ diagnoses: [] });
    expect(readPatient({ gender: "other", deceasedDateTime: {}, link: 1 })).toEqual({});
  });

  it("knows a page of a search from a whole result", () => {
    const entry = [{ resource: {} }, { resource: {}, search: { mode: "include" } }];
    expect(isPartial(readBundle({ entry, total: 1 }))).toBe(false);
    expect(isPartial(readBundle({ entry, total: 2 }))).toBe(true);
    expect(isPartial(readBundle({ entry, link: [{ relation: "next", url: "page-2" }] }))).toBe(true);
  });
});
