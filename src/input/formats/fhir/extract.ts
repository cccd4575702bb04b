import { type BundleFacts, isPartial, readBundle } from "../../../fhir/bundle.ts";
import { type ConditionFacts, readCondition } from "../../../fhir/condition.ts";
import { type Element, elementOf, identifiersOf, idInAddress, listOf, textOf } from "../../../fhir/elements.ts";
import { readEncounter } from "../../../fhir/encounter.ts";
import { readPatient } from "../../../fhir/patient.ts";
import { BadRecord, eachValue, MOST_NESTING, type Piece } from "../json/pieces.ts";
import { type Cell, csvLine } from "../staging.ts";

/** The tables that resources are reduced to. Each row starts with its resource's id and when that was last changed. */
export const COLUMNS = {
  conditions: [
    "id",
    "updated",
    "patient",
    "encounter",
    "date",
    "denial",
    "system",
    "code",
    "name",
    "snomed",
    "snomed_name",
  ],
  encounters: ["id", "updated", "patient", "identifiers", "parent", "date", "setting", "diagnoses"],
  patients: ["id", "updated", "identifiers", "sex", "birth_date", "death_date"],
};

export type Page = Omit<BundleFacts, "entries">;

export interface Extract extends ReturnType<typeof eachValue> {
  csv: Record<keyof typeof COLUMNS, string>;
  /** The bundles that are only a part of a search's result. */
  pages: Page[];
}

/** Gives the id of the resource that a reference points to. */
type Resolver = (id: string | undefined) => string | undefined;

/** Most of an export is observations and claims, and servers put the type first, so that they need no parsing. */
const OTHER_RESOURCE = /^\{ ?"resourceType": ?"(?!Condition"|Encounter"|Patient"|Bundle")\w+"/;

/** The best coding, which is ICD where there is one, and beside it SNOMED's, for data that mostly has no other. */
function codeCells({ codes, text }: ConditionFacts): Cell[] {
  const snomed = codes.find(({ system }) => system === "snomed");
  const best =
    codes.find(({ system }) => system === "icd10") ??
    codes.find(({ system }) => system === "icd9") ??
    snomed ??
    codes[0];
  if (!best) return [text && "text", text, "", "", ""];
  const alternative = snomed === best ? ["", ""] : [snomed?.code, snomed?.name];
  // One condition may need two ICD codes, as diabetic kidney disease does.
  const together = best.system.startsWith("icd") ? codes.filter(({ system }) => system === best.system) : [best];
  const name = together.length > 1 ? "" : best.name;
  return [best.system, together.map(({ code }) => code).join(";"), name, ...alternative];
}

function addResource(
  extract: Extract,
  resource: Element,
  resolve: Resolver,
  id = textOf(resource.id),
  depth = 0,
): void {
  const start = [id, textOf(elementOf(resource.meta).lastUpdated)];
  if (resource.resourceType === "Condition") {
    const facts = readCondition(resource);
    const { patientId, encounterId, date, denial } = facts;
    extract.csv.conditions += csvLine([
      ...start,
      resolve(patientId),
      resolve(encounterId),
      date,
      denial,
      ...codeCells(facts),
    ]);
  } else if (resource.resourceType === "Encounter") {
    const { patientId, partOf, date, setting, diagnoses } = readEncounter(resource);
    const listed = diagnoses
      .map(
        ({ conditionId, rank }) =>
          `${conditionId.startsWith("#") ? id + conditionId : resolve(conditionId)}\v${rank ?? ""}`,
      )
      .join("\t");
    const identifiers = identifiersOf(resource).join("\t");
    extract.csv.encounters += csvLine([
      ...start,
      resolve(patientId),
      identifiers,
      resolve(partOf),
      date,
      setting,
      listed,
    ]);
    addContained(extract, resource, id, resolve(patientId), resolve);
  } else if (resource.resourceType === "Patient") {
    const { sex, birthDate, deathDate } = readPatient(resource);
    extract.csv.patients += csvLine([...start, identifiersOf(resource).join("\t"), sex, birthDate, deathDate]);
  } else if (resource.resourceType === "Bundle") addBundle(extract, resource, depth + 1);
}

/** A condition may lie within its encounter, with an id that means something only there. */
function addContained(extract: Extract, encounter: Element, id: Cell, patientId: Cell, resolve: Resolver): void {
  for (const inner of listOf(encounter.contained)) {
    if (inner.resourceType !== "Condition") continue;
    const placed = { subject: { reference: patientId }, ...inner, encounter: { reference: id } };
    addResource(extract, placed, resolve, `${id}#${textOf(inner.id)}`);
  }
}

function addBundle(extract: Extract, bundle: Element, depth: number): void {
  if (depth > MOST_NESTING) throw new BadRecord(`nested more than ${MOST_NESTING} deep`);
  const facts = readBundle(bundle);
  const { entries, ...page } = facts;
  if (isPartial(facts) || page.self) extract.pages.push(page);
  // Within a bundle, references go by an entry's address, which need not end in its resource's id.
  const addresses = entries.map(({ fullUrl }) => fullUrl && idInAddress(fullUrl));
  const ids = entries.map(({ resource }, i) => textOf(resource.id) ?? addresses[i]);
  const idsByAddress = new Map(addresses.map((address, i) => [address, ids[i]]));
  const resolve: Resolver = (id) => id && (idsByAddress.get(id) ?? id);
  for (const [i, { resource }] of entries.entries()) addResource(extract, resource, resolve, ids[i], depth);
}

/** Reduces a piece of a FHIR file to the little that Sequela needs of it. */
export function extractResources(piece: Piece): Extract {
  const extract: Extract = { csv: { conditions: "", encounters: "", patients: "" }, pages: [], lines: 0, bad: [] };
  const outcome = eachValue(piece, (json) => {
    if (OTHER_RESOURCE.test(json)) return;
    const value: unknown = JSON.parse(json);
    for (const resource of Array.isArray(value) ? listOf(value) : [elementOf(value)]) {
      if (!textOf(resource.resourceType)) throw new BadRecord("not a FHIR resource");
      addResource(extract, resource, (id) => id);
    }
  });
  return { ...extract, ...outcome };
}
