/** A FHIR resource or a part of one. It comes from outside, so nothing about its shape is taken on trust. */
export type Element = { readonly [name: string]: unknown };

const EMPTY: Element = {};

/** The value if it is an object, else an object with nothing in it, so that a path can be followed without checks. */
export function elementOf(value: unknown): Element {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Element) : EMPTY;
}

export function listOf(value: unknown): Element[] {
  return Array.isArray(value) ? value.map(elementOf) : [];
}

export function textOf(value: unknown): string | undefined {
  if (typeof value === "number") return String(value);
  return typeof value === "string" && value.trim() !== "" ? value : undefined;
}

/** The codes of a CodeableConcept, or the bare code that releases before R4 had in its place. */
export function codesOf(concept: unknown): string[] {
  if (typeof concept === "string") return [concept];
  return listOf(elementOf(concept).coding)
    .map(({ code }) => textOf(code))
    .filter((code) => code !== undefined);
}

/**
 * A date or dateTime as `YYYY-MM-DD`, with ` hh:mm:ss` if it has a time. The zone is dropped, since the calendar day
 * that counts is the hospital's own. A bare year or month, which FHIR allows, stands for its first day.
 */
export function localTimeOf(value: unknown): string | undefined {
  const text = textOf(value);
  if (text === undefined) return undefined;
  if (text[10] === "T") return `${text.slice(0, 10)} ${text.slice(11, 19)}`;
  return /^\d{4}(-\d\d)?$/.test(text) ? `${text}-01-01`.slice(0, 10) : text;
}
