import { type Element, elementOf, listOf, textOf } from "./elements.ts";
import { type Target, targetOf } from "./references.ts";

/** Why a server gave less than was asked for: it hides some records, it found the work too costly, or it failed. */
export type Gap = "suppressed" | "too-costly" | "failed";

export interface Deletion extends Target {
  /** When it was made, where the bundle says. */
  time?: string;
}

export interface BundleFacts {
  entries: { fullUrl?: string; resource: Element }[];
  deletions: Deletion[];
  gaps: Gap[];
  /** The address of this page, and of those around it, where the bundle is one page of a search. */
  self?: string;
  next?: string;
  previous?: string;
  /** The number of matches on all pages, where the server gave it. */
  total?: number;
  /** The number of matches on this page: its entries, but for those that were merely included. */
  matches: number;
}

/** What an OperationOutcome says is missing. Servers add warnings to whole results too, so most say nothing. */
export function gapsIn({ resourceType, issue }: Element): Gap[] {
  if (resourceType !== "OperationOutcome") return [];
  return listOf(issue).flatMap(({ severity, code }): Gap | [] => {
    if (code === "suppressed" || code === "too-costly") return code;
    return severity === "error" || severity === "fatal" || code === "incomplete" ? "failed" : [];
  });
}

function deletionIn({ request, response }: Element, bundle: Element): Deletion | [] {
  const { method, url } = elementOf(request);
  if (method !== "DELETE" || typeof url !== "string") return [];
  const time = elementOf(response).lastModified ?? elementOf(bundle.meta).lastUpdated ?? bundle.timestamp;
  return { ...targetOf(url), time: textOf(time) };
}

function isMatch({ search, resource }: Element): boolean {
  return (elementOf(search).mode ?? "match") === "match" && elementOf(resource).resourceType !== "OperationOutcome";
}

export function readBundle(bundle: Element): BundleFacts {
  const links = listOf(bundle.link);
  const address = (...relations: unknown[]): string | undefined =>
    textOf(links.find(({ relation }) => relations.includes(relation))?.url);
  const entries = listOf(bundle.entry);
  return {
    entries: entries.map(({ fullUrl, resource }) => ({ fullUrl: textOf(fullUrl), resource: elementOf(resource) })),
    deletions: entries.flatMap((entry) => deletionIn(entry, bundle)),
    gaps: entries.flatMap(({ resource }) => gapsIn(elementOf(resource))),
    self: address("self"),
    next: address("next"),
    previous: address("previous", "prev"),
    total: typeof bundle.total === "number" ? bundle.total : undefined,
    matches: entries.filter(isMatch).length,
  };
}

/** Whether the bundle holds only a part of what was searched for. */
export function isPartial({ next, previous, total, matches, gaps }: BundleFacts): boolean {
  return next !== undefined || previous !== undefined || (total ?? 0) > matches || gaps.length > 0;
}
