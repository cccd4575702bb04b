import { type BundleFacts, readBundle } from "../../fhir/bundle.ts";
import { type ConditionFacts, readCondition } from "../../fhir/condition.ts";
import { type Element, elementOf, listOf } from "../../fhir/elements.ts";
import { type PatientFacts, readPatient } from "../../fhir/patient.ts";
import { refuse } from "../context.ts";
import { type FhirReader, fhirReader, listedServer } from "./fhir-client.ts";
import type { HookRequest } from "./schemas.ts";

const PATIENT_TOKEN = "{{context.patientId}}";
export const PREFETCH = { patient: `Patient/${PATIENT_TOKEN}`, conditions: `Condition?patient=${PATIENT_TOKEN}` };

/** One patient's whole record, as far as Sequela needs it. */
export interface Chart {
  patient: PatientFacts;
  conditions: ConditionFacts[];
}

/** Gives the reader of the request's FHIR server, or refuses the request for lack of what is named. */
type Fallback = (lack: string) => FhirReader;

function queryFor(template: string, patientId: string): string {
  // Anything else could change which resources the query asks for.
  if (!/^(?!\.+$)[\w.-]{1,256}$/.test(patientId)) refuse(400, "context.patientId is not a FHIR id.");
  return template.replace(PATIENT_TOKEN, patientId);
}

/** Servers add warnings to whole results too, so only an error or "incomplete" means that matches are missing. */
function reportsGap({ resourceType, issue }: Element): boolean {
  if (resourceType !== "OperationOutcome") return false;
  return listOf(issue).some(
    ({ severity, code }) => severity === "error" || severity === "fatal" || code === "incomplete",
  );
}

/** Undefined for anything but a page of results, such as the OperationOutcome of a search that failed. */
function pageOf(value: unknown): BundleFacts | undefined {
  const bundle = elementOf(value);
  if (bundle.resourceType !== "Bundle" || !Array.isArray(bundle.entry ?? [])) return undefined;
  const page = readBundle(bundle);
  const isBroken = page.entries.some(({ resource }) => resource.resourceType === undefined || reportsGap(resource));
  return isBroken ? undefined : page;
}

/** The conditions of all pages, or undefined unless they are known to be all that there are. */
async function conditionsFrom(first: unknown, fallback: Fallback): Promise<ConditionFacts[] | undefined> {
  let page = pageOf(first);
  if (page?.previous !== undefined) return undefined;
  const total = page?.total ?? 0;
  // Counted by id, since pages that shift while they are read repeat one condition and skip another.
  const ids = new Set<unknown>();
  const conditions: ConditionFacts[] = [];
  while (page) {
    for (const { resource } of page.entries) {
      if (resource.resourceType !== "Condition") continue;
      ids.add(resource.id ?? resource);
      conditions.push(readCondition(resource));
    }
    if (page.next === undefined) return ids.size < total ? undefined : conditions;
    page = pageOf(await fallback("prefetch.conditions is only the first page")(page.next));
  }
  return undefined;
}

async function conditionsOf({ prefetch, context }: HookRequest, fallback: Fallback): Promise<ConditionFacts[]> {
  if (prefetch?.conditions === null) return [];
  const prefetched = await conditionsFrom(prefetch?.conditions, fallback);
  if (prefetched) return prefetched;
  const read = fallback("prefetch.conditions is missing or incomplete");
  const fetched = await conditionsFrom(await read(queryFor(PREFETCH.conditions, context.patientId)), fallback);
  return fetched ?? refuse(412, "The FHIR server did not give all of the patient's conditions.");
}

async function patientOf({ prefetch, context }: HookRequest, fallback: Fallback): Promise<PatientFacts> {
  if (prefetch?.patient === null) return {};
  let patient = elementOf(prefetch?.patient);
  if (patient.resourceType !== "Patient") {
    patient = await fallback("prefetch.patient is missing")(queryFor(PREFETCH.patient, context.patientId));
  }
  return patient.resourceType === "Patient" ? readPatient(patient) : refuse(412, "The FHIR server gave no Patient.");
}

/** A part of a history would give a wrong risk that looks right, so anything short of the whole gets a 412. */
export async function chartOf(request: HookRequest, listedServers: ReadonlySet<string>): Promise<Chart> {
  let reader: FhirReader | undefined;
  const fallback: Fallback = (lack) => {
    const base = listedServer(request, listedServers);
    if (base === undefined) {
      refuse(
        412,
        (option) =>
          `${lack}. Send it whole, or have the operator list the fhirServer with ${option("allowFhirServer")}.`,
      );
    }
    reader ??= fhirReader(base, request.fhirAuthorization?.access_token);
    return reader;
  };
  const [patient, conditions] = await Promise.all([patientOf(request, fallback), conditionsOf(request, fallback)]);
  // A reference by identifier, "system|value", cannot be compared with an id.
  const isAnother = (id?: string): boolean => id !== undefined && !id.includes("|") && id !== request.context.patientId;
  if (isAnother(patient.id) || conditions.some(({ patientId }) => isAnother(patientId))) {
    refuse(412, "The FHIR data is about another patient than context.patientId.");
  }
  return { patient, conditions };
}
