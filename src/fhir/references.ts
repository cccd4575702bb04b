import { unescape as percentDecoded } from "node:querystring";
import { type Element, elementOf, listOf, textOf } from "./elements.ts";

export type ResourceType = "Patient" | "Encounter" | "Condition";

/** What an address names. */
export interface Target {
  /** Absent where the address does not say, as in `urn:uuid:7`. */
  type?: string;
  /** An id, or an identifier as `system|value`. */
  id?: string;
}

function isType(segment: string): boolean {
  return segment[0] >= "A" && segment[0] <= "Z";
}

function idInQuery(query: string): string | undefined {
  const [, parameter, encoded] = /(?:^|&)(identifier|_id)=([^&]+)/.exec(query) ?? [];
  if (!encoded) return undefined;
  const value = percentDecoded(encoded);
  return parameter === "_id" || value.includes("|") ? value : `|${value}`;
}

/** Reads `Patient/7`, `https://host/Patient/7/_history/2`, `urn:uuid:7` or `Patient?identifier=system|7`. */
export function targetOf(address: string): Target {
  const query = address.indexOf("?");
  if (query >= 0) {
    const type = address.slice(address.lastIndexOf("/", query) + 1, query);
    return { type: textOf(type), id: idInQuery(address.slice(query + 1)) };
  }
  const decoded = address.includes("%") ? percentDecoded(address) : address;
  const history = decoded.indexOf("/_history/");
  const path = history < 0 ? decoded : decoded.slice(0, history);
  if (path.startsWith("urn:")) return { id: textOf(path.slice(path.lastIndexOf(":") + 1)) };
  const slash = path.lastIndexOf("/");
  const segment = slash > 0 ? path.slice(path.lastIndexOf("/", slash - 1) + 1, slash) : "";
  return { type: isType(segment) ? segment : undefined, id: textOf(path.slice(slash + 1)) };
}

function identifierOf({ system, value }: Element): string | undefined {
  return textOf(value) && `${textOf(system) ?? ""}|${textOf(value)}`;
}

/** The id or identifier that a Reference points to, unless it is of another type: `Procedure/2` is not `Condition/2`. */
export function referencedId(reference: unknown, wanted: ResourceType): string | undefined {
  const { reference: address, identifier, type: declared } = elementOf(reference);
  const { type = textOf(declared) ?? wanted, id }: Target =
    typeof address === "string" ? targetOf(address) : { id: identifierOf(elementOf(identifier)) };
  return type.endsWith(wanted) ? id : undefined;
}

/** A resource's identifiers, spelled as `referencedId` gives them. */
export function identifiersOf(resource: Element): string[] {
  return listOf(resource.identifier).flatMap((identifier) => identifierOf(identifier) ?? []);
}
