import { createHash } from "node:crypto";
import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { syntheticRecords } from "../src/api/synthetic.ts";
import type { SyntheticRecord } from "../src/synthetic/hospital.ts";

const TERMINOLOGY = "http://terminology.hl7.org/CodeSystem";

function uuidOf(text: string): string {
  return createHash("md5")
    .update(text)
    .digest("hex")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

const concept = (system: string, code: string, display?: string): object => ({ coding: [{ system, code, display }] });
const profile = (name: string): object => ({
  profile: [`http://hl7.org/fhir/us/core/StructureDefinition/us-core-${name}`],
});

/** The resources of one record, with the elements and the bulk of a US Core export. */
function resourcesOf(record: SyntheticRecord): Record<string, { id: string; [element: string]: unknown }> {
  const [patient, visit] = [uuidOf(`patient ${record.patient_id}`), uuidOf(`visit ${record.visit_id}`)];
  const subject = { reference: `Patient/${patient}` };
  const time = `${record.date}T09:30:00-05:00`;
  const name = `The diagnosis that is coded ${record.code}`;
  return {
    Patient: {
      id: patient,
      meta: profile("patient"),
      identifier: [{ system: "http://hospital.example.org/mrn", value: record.patient_id }],
      gender: /^f/i.test(record.sex) ? "female" : "male",
      birthDate: `${Number(record.date.slice(0, 4)) - Math.ceil(record.age) - 1}-06-15`,
    },
    Encounter: {
      id: visit,
      meta: profile("encounter"),
      identifier: [{ use: "official", system: "http://hospital.example.org/visit", value: visit }],
      status: "finished",
      class: { system: `${TERMINOLOGY}/v3-ActCode`, code: record.setting === "inpatient" ? "IMP" : "AMB" },
      type: [concept("http://snomed.info/sct", "185347001", "Encounter for problem")],
      subject,
      participant: [
        { type: [concept(`${TERMINOLOGY}/v3-ParticipationType`, "PPRF")], individual: { reference: "Practitioner/1" } },
      ],
      period: { start: time, end: time },
      serviceProvider: { reference: "Organization/1", display: "Synthetic General Hospital" },
    },
    Condition: {
      id: uuidOf(`${visit} ${record.rank}`),
      meta: profile("condition-encounter-diagnosis"),
      clinicalStatus: concept(`${TERMINOLOGY}/condition-clinical`, "active"),
      verificationStatus: concept(`${TERMINOLOGY}/condition-ver-status`, "confirmed"),
      category: [concept(`${TERMINOLOGY}/condition-category`, "encounter-diagnosis", "Encounter Diagnosis")],
      code: { ...concept("http://hl7.org/fhir/sid/icd-10-cm", record.code, name), text: name },
      subject,
      encounter: { reference: `Encounter/${visit}` },
      onsetDateTime: time,
      recordedDate: time,
    },
  };
}

/** Writes the synthetic hospital into a new folder, as a FHIR bulk export. */
export function writeFhirExport(folder: string, rows: number): void {
  mkdirSync(folder);
  const files = new Map<string, { descriptor: number; lastId?: string }>();
  for (const record of syntheticRecords({ rows })) {
    for (const [resourceType, resource] of Object.entries(resourcesOf(record))) {
      const file = files.get(resourceType) ?? { descriptor: openSync(join(folder, `${resourceType}.ndjson`), "w") };
      if (file.lastId !== resource.id) writeSync(file.descriptor, `${JSON.stringify({ resourceType, ...resource })}\n`);
      files.set(resourceType, { ...file, lastId: resource.id });
    }
  }
  for (const { descriptor } of files.values()) closeSync(descriptor);
}
