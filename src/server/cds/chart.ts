import { type BundleFacts, type Gap, gapsIn, readBundle } from "../../fhir/bundle.ts";
import { type ConditionFacts, readCondition } from "../../fhir/condition.ts";
import { elementOf } from "../../fhir/elements.ts";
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
  /** Why there may be further conditions, which could not be had. */
  gaps?: (Gap | "merged")[];
}

/** Gives the reader of the request's FHIR server, or refuses the request for lack of what is named. */
type Fallback = (lack: string) => FhirReader;

function queryFor(template: string, patientId: string): string {
  // Anything else could change which resources the query asks for.
  if (!/^(?!\.+$)[\w.-]{1,256}$/.test(patientId)) refuse(400, "context.patientId is not a FHIR id.");
  return template.replace(PATIENT_TOKEN, patientId);
}

/** Undefined for anything but a page of results, such as the OperationOutcome of a search that failed. */
function pageOf(value: unknown): BundleFacts | undefined {
  const resource = elementOf(value);
  const gaps = gapsIn(resource);
  // A server that keeps the whole result back would do so again.
  if (gaps.length > 0 && !gaps.includes("failed")) return { entries: [], deletions: [], gaps, matches: 0 };
  if (resource.resourceType !== "Bundle" || !Array.isArray(resource.entry ?? [])) return undefined;
  const page = readBundle(resource);
  const isBroken =
    page.gaps.includes("failed") || page.entries.some((entry) => entry.resource.resourceType === undefined);
  return isBroken ? undefined : page;
}

type Conditions = Omit<Chart, "patient">;

/** The conditions of all pages, or undefined unless they are known to be all that there are. */
async function conditionsFrom(first: unknown, fallback: Fallback): Promise<Conditions | undefined> {
  let page = pageOf(first);
  if (page?.previous !== undefined) return undefined;
  const total = page?.total ?? 0;
  // Counted by id, since pages that shift while they are read repeat one condition and skip another.
  const ids = new Set<unknown>();
  const conditions: ConditionFacts[] = [];
  const gaps: Gap[] = [];
  while (page) {
    gaps.push(...page.gaps);
    for (const { resource } of page.entries) {
      if (resource.resourceType !== "Condition") continue;
      ids.add(resource.id ?? resource);
      conditions.push(readCondition(resource));
    }
    if (page.next === undefined) return ids.size < total && gaps.length === 0 ? undefined : { conditions, gaps };
    page = pageOf(await fallback("prefetch.conditions is only the first page")(page.next));
  }
  return undefined;
}

type Source = Pick<HookRequest, "prefetch" | "context">;

async function conditionsOf({ prefetch, context }: Source, fallback: Fallback): Promise<Conditions> {
  if (prefetch?.conditions === null) return { conditions: [] };
  const prefetched = await conditionsFrom(prefetch?.conditions, fallback);
  if (prefetched) return prefetched;
  const read = fallback("prefetch.conditions is missing or incomplete");
  const fetched = await conditionsFrom(await read(queryFor(PREFETCH.conditions, context.patientId)), fallback);
  return fetched ?? refuse(412, "The FHIR server did not give all of the patient's conditions.");
}

async function patientOf({ prefetch, context }: Source, fallback: Fallback): Promise<PatientFacts> {
  if (prefetch?.patient === null) return {};
  let patient = elementOf(prefetch?.patient);
  if (patient.resourceType !== "Patient") {
    patient = await fallback("prefetch.patient is missing")(queryFor(PREFETCH.patient, context.patientId));
  }
  return patient.resourceType === "Patient" ? readPatient(patient) : refuse(412, "The FHIR server gave no Patient.");
}

const MOST_MERGED_RECORDS = 8;

/** A patient whose records were merged has conditions under each id, and their own facts under the last. */
async function addMergedRecords(chart: Required<Chart>, patientId: string, fallback?: Fallback): Promise<Chart> {
  const linked = ({ replacedBy, replaces = [] }: PatientFacts): string[] =>
    replacedBy ? [replacedBy, ...replaces] : replaces;
  const ids = new Set([patientId, ...linked(chart.patient)]);
  for (const id of ids.values().drop(1)) {
    if (!fallback || ids.size > MOST_MERGED_RECORDS) {
      // A server moves the conditions to the record that remains.
      return chart.patient.replacedBy ? { ...chart, gaps: [...chart.gaps, "merged"] } : chart;
    }
    const source = { context: { patientId: id } };
    const [patient, { conditions, gaps = [] }] = await Promise.all([
      patientOf(source, fallback),
      conditionsOf(source, fallback),
    ]);
    for (const other of linked(patient)) ids.add(other);
    if (id === chart.patient.replacedBy) chart.patient = patient;
    chart.conditions.push(...conditions);
    chart.gaps.push(...gaps);
  }
  return chart;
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
  const [patient, { conditions, gaps = [] }] = await Promise.all([
    patientOf(request, fallback),
    conditionsOf(request, fallback),
  ]);
  const ownIds = [request.context.patientId, patient.replacedBy, ...(patient.replaces ?? [])];
  // A reference by identifier, "system|value", cannot be compared with an id.
  const isAnother = (id?: string): boolean => id !== undefined && !id.includes("|") && !ownIds.includes(id);
  if (
    (patient.id !== undefined && patient.id !== request.context.patientId) ||
    conditions.some(({ patientId }) => isAnother(patientId))
  ) {
    refuse(412, "The FHIR data is about another patient than context.patientId.");
  }
  const chart = { patient, conditions, gaps };
  const canFetch = listedServer(request, listedServers) !== undefined;
  return addMergedRecords(chart, request.context.patientId, canFetch ? fallback : undefined);
}
