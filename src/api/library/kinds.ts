import { SequelaError } from "../../support/errors.ts";

/** A type of value, for callers whom no compiler checks. Its range is for the job to check. */
export interface Kind {
  /** Completes "must be". */
  described: string;
  accepts(value: unknown): boolean;
}

/** The kind of each option. The compiler sees to it that none is missing. */
export type Kinds<Options> = Record<keyof Options, Kind>;

const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const TEXT: Kind = { described: "a string", accepts: (value) => typeof value === "string" };
export const NUMBER: Kind = { described: "a number", accepts: (value) => typeof value === "number" };
export const FLAG: Kind = { described: "true or false", accepts: (value) => typeof value === "boolean" };
export const FUNCTION: Kind = { described: "a function", accepts: (value) => typeof value === "function" };
export const OBJECT: Kind = { described: "an object", accepts: isObject };

export function holding(key: PropertyKey, described: string): Kind {
  return { described, accepts: (value) => isObject(value) && key in value };
}

export function arrayOf({ accepts }: Kind, plural: string): Kind {
  return { described: `an array of ${plural}`, accepts: (value) => Array.isArray(value) && value.every(accepts) };
}

export function either(...kinds: Kind[]): Kind {
  return {
    described: kinds.map(({ described }) => described).join(", or "),
    accepts: (value) => kinds.some(({ accepts }) => accepts(value)),
  };
}

export function checkKind<T>(what: string, value: T, { described, accepts }: Kind): T {
  if (accepts(value)) return value;
  const hint = value instanceof Promise ? " It is a promise: await it first." : "";
  throw new SequelaError(`${what} must be ${described}.${hint}`);
}

const plainly = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");

/** The fields that have a value. One that is misspelt is refused, since it would be ignored without a word. */
export function checkFields<T extends object>(what: string, given: T, kinds: Record<string, Kind>): T {
  const fields = Object.entries(checkKind(what, given, OBJECT)).filter(([, value]) => (value ?? null) !== null);
  for (const [name, value] of fields) {
    if (!Object.hasOwn(kinds, name)) {
      const names = Object.keys(kinds);
      const meant = names.find((known) => plainly(known) === plainly(name));
      throw new SequelaError(`${what} cannot hold "${name}". ${meant ? `Write ${meant}` : `Use ${names.join(", ")}`}.`);
    }
    checkKind(`${what}: ${name}`, value, kinds[name]);
  }
  return Object.fromEntries(fields) as T;
}
