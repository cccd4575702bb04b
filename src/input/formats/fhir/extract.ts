import { type BundleFacts, gapsIn, isPartial, readBundle } from "../../../fhir/bundle.ts";
import { type ConditionFacts, isOtherTerminology, readCondition } from "../../../fhir/condition.ts";
import { type Element, elementOf, listOf, textOf } from "../../../fhir/elements.ts";
import { readEncounter } from "../../../fhir/encounter.ts";
import { readPatient } from "../../../fhir/patient.ts";
import { identifiersOf, type ResourceType, targetOf } from "../../../fhir/references.ts";
import { BadRecord, eachValue, MOST_NESTING, type Piece } from "../json/pieces.ts";
import { type Cell, csvLine } from "../staging.ts";

const VERSION = ["id", "updated", "version"];
const CODES = ["system", "code", "name", "snomed", "snomed_name"];
const STAY = ["date", "discharge_date", "setting", "class_code", "class_name", "is_void"];

/** The tables that resources are reduced to. */
export const COLUMNS = {
  conditions: [...VERSION, "patient", "encounter", "date", "denial", ...CODES],
  encounters: [...VERSION, "patient", "identifiers", "parent", ...STAY, "diagnoses"],
  patients: [...VERSION, "identifiers", "sex", "birth_date", "death_date", "is_deceased", "replaced_by", "replaces"],
  deletions: ["type", "id", "updated"],
};

export type Page = Omit<BundleFacts, "entries" | "deletions">;

export interface Extract extends ReturnType<typeof eachValue> {
  csv: Record<keyof typeof COLUMNS, string>;
  /** The bundles that are only a part of a search's result. */
  pages: Page[];
  /** How many errors stand outside any bundle, as a bulk export reports them. */
  errors: number;
}

/** Gives the id of the resource that a reference points to. */
type Resolver = (type: ResourceType, id: string | undefined) => string | undefined;

/** Most of an export is observations and claims, and servers put the type first, so that they need no parsing. */
const OTHER_RESOURCE = /^\{ ?"resourceType": ?"(?!(?:Condition|Encounter|Patient|Bundle|OperationOutcome)")\w+"/;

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
  const system = best.system === "other" && !isOtherTerminology(best.uri) ? "local" : best.system;
  return [system, together.map(({ code }) => code).join(";"), name, ...alternative];
}

function conditionCells(resource: Element, resolve: Resolver): Cell[] {
  const facts = readCondition(resource);
  const { patientId, encounterId, date, denial } = facts;
  return [resolve("Patient", patientId), resolve("Encounter", encounterId), date, denial, ...codeCells(facts)];
}

function encounterCells(resource: Element, id: Cell, resolve: Resolver): Cell[] {
  const { patientId, partOf, date, end, setting, classCode, className, isVoid, diagnoses } = readEncounter(resource);
  const listed = diagnoses.map(({ conditionId, rank }) => {
    return `${conditionId.startsWith("#") ? id + conditionId : resolve("Condition", conditionId)}\v${rank}`;
  });
  const links = [resolve("Patient", patientId), identifiersOf(resource).join("\t"), resolve("Encounter", partOf)];
  return [...links, date, end, setting, classCode, className, isVoid && "1", listed.join("\t")];
}

function patientCells(resource: Element, resolve: Resolver): Cell[] {
  const { sex, birthDate, deathDate, isDeceased, replacedBy, replaces = [] } = readPatient(resource);
  const links = [resolve("Patient", replacedBy), replaces.map((id) => resolve("Patient", id)).join("\t")];
  return [identifiersOf(resource).join("\t"), sex, birthDate, deathDate, isDeceased && "1", ...links];
}

function addResource(extract: Extract, resource: Element, resolve: Resolver, id: Cell, depth = 0): void {
  const { lastUpdated, versionId } = elementOf(resource.meta);
  const lineOf = (cells: Cell[]): string => csvLine([id, textOf(lastUpdated), textOf(versionId), ...cells]);
  if (resource.resourceType === "Condition") extract.csv.conditions += lineOf(conditionCells(resource, resolve));
  else if (resource.resourceType === "Patient") extract.csv.patients += lineOf(patientCells(resource, resolve));
  else if (resource.resourceType === "Bundle") addBundle(extract, resource, depth + 1);
  else if (resource.resourceType === "Encounter") {
    extract.csv.encounters += lineOf(encounterCells(resource, id, resolve));
    addContained(extract, resource, id, resolve);
  }
}

/** A condition may lie within its encounter, with an id that means something only there. */
function addContained(extract: Extract, { contained, subject, meta }: Element, id: Cell, resolve: Resolver): void {
  for (const inner of listOf(contained)) {
    if (inner.resourceType !== "Condition") continue;
    const placed = { subject, ...inner, meta, encounter: { reference: id } };
    addResource(extract, placed, resolve, `${id}#${textOf(inner.id)}`);
  }
}

function addBundle(extract: Extract, bundle: Element, depth: number): void {
  if (depth > MOST_NESTING) throw new BadRecord(`nested more than ${MOST_NESTING} deep`);
  const facts = readBundle(bundle);
  const { entries, deletions, ...page } = facts;
  if (isPartial(facts) || page.self) extract.pages.push(page);
  for (const { type, id, time } of deletions) extract.csv.deletions += csvLine([type, id, time]);
  // Within a bundle, references go by an entry's address, which need not end in its resource's id.
  const addresses = entries.map(({ fullUrl }) => fullUrl && targetOf(fullUrl).id);
  const ids = entries.map(({ resource }, i) => textOf(resource.id) ?? addresses[i]);
  const idsByAddress = new Map(entries.map(({ resource }, i) => [`${resource.resourceType}/${addresses[i]}`, ids[i]]));
  const resolve: Resolver = (type, id) => id && (idsByAddress.get(`${type}/${id}`) ?? id);
  for (const [i, { resource }] of entries.entries()) addResource(extract, resource, resolve, ids[i], depth);
}

/** Reduces a piece of a FHIR file to the little that Sequela needs of it. */
export function extractResources(piece: Piece): Extract {
  const csv = { conditions: "", encounters: "", patients: "", deletions: "" };
  const extract: Extract = { csv, pages: [], errors: 0, lines: 0, bad: [] };
  const outcome = eachValue(piece, (json) => {
    if (OTHER_RESOURCE.test(json)) return;
    const value: unknown = JSON.parse(json);
    for (const resource of Array.isArray(value) ? listOf(value) : [elementOf(value)]) {
      if (!textOf(resource.resourceType)) throw new BadRecord("not a FHIR resource");
      extract.errors += gapsIn(resource).length;
      addResource(extract, resource, (_, id) => id, textOf(resource.id));
    }
  });
  return { ...extract, ...outcome };
}
