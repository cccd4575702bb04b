import { SequelaError } from "../support/errors.ts";
import { convertIcd } from "./conversion.ts";
import { categoryOf, type IcdCode, listKey, possibleVersions, splitVersion } from "./icd.ts";
import { type CodeRange, inRange, parseEntries, parseRanges, rangeOf, termsOf } from "./ranges.ts";
import type { Coding } from "./vocabulary.ts";

type Defined = NonNullable<Coding["defined"]>;

/** A code, a range, or with `pattern` those of the range's codes that fit it. */
interface Term extends CodeRange {
  pattern?: RegExp;
}

export interface Definition {
  name: string;
  /** As typed, for items that are opaque text. */
  texts: string[];
  terms: Term[];
}

const WILDCARD = /(?<=.)[x?*]|(?<=\d\.?)X(?=\d?$)/;

/** "250.x0" is any fourth character, "I2*" any code that begins so, and "E11.x" all of E11. */
function parsePattern(typed: string): Term[] {
  const { version: stated, rest } = splitVersion(typed);
  const mask = rest.replace(".", "").replace(new RegExp(WILDCARD, "g"), "?").replace(/\?+$/, "").toUpperCase();
  const start = mask.split("?")[0];
  if (!/^[A-Z\d][A-Z\d?]*$/.test(mask) || /\*./.test(rest)) return [];
  const versions = stated ? [stated] : possibleVersions(mask.replaceAll("?", "1").padEnd(3, "1"));
  return versions.map((version) => {
    const width = version === 9 && start[0] === "E" ? 4 : 3;
    const [first, last] = ["0", "9"].map((digit) => ({ version, code: start.padEnd(width, digit) }));
    return { ...rangeOf(first, last), ...(mask !== start && { pattern: new RegExp(`^${mask.replaceAll("?", ".")}`) }) };
  });
}

/** Reads entries such as "t2dm=E11,250.x0". A name that comes twice has the codes of both. */
export function parseDefined(entries: readonly string[]): Defined {
  const defined = new Map<string, string[]>();
  for (const entry of entries) {
    const [, name = "", codes = ""] = /^\s*([^=|,;]*?)\s*=(.*)$/s.exec(entry) ?? [];
    if (name === "" || termsOf(codes).length === 0) {
      throw new SequelaError(
        (option) =>
          `${option("define")} takes a name and its codes, such as t2dm=E11,250.x0. A name cannot hold | , or ;.`,
      );
    }
    if (parseRanges(name).length > 0) {
      throw new SequelaError(
        (option) => `The name ${name} in ${option("define")} is spelled like a code. Choose a word.`,
      );
    }
    defined.set(name, [...(defined.get(name) ?? []), ...termsOf(codes)]);
  }
  return [...defined];
}

function parseDefinition([name, texts]: Defined[number], isIcd: boolean): Definition {
  if (!isIcd) return { name, texts, terms: [] };
  const ranges = parseEntries(texts);
  const terms = texts.flatMap((text, i) => {
    const found = WILDCARD.test(splitVersion(text).rest) ? parsePattern(text) : ranges[i];
    if (found.some(({ firstKey, lastKey }) => firstKey <= lastKey || firstKey.startsWith(lastKey))) return found;
    throw new SequelaError(
      (option) =>
        `In ${option("define")}, "${text}" of ${name} is no code, range or pattern, such as E11, I20-I25 or 250.x0.`,
    );
  });
  return { name, texts, terms };
}

const parsed = new WeakMap<Defined, Definition[]>();

export function definitionsOf({ defined, system }: Coding): Definition[] {
  if (!defined) return [];
  if (!parsed.has(defined))
    parsed.set(
      defined,
      defined.map((each) => parseDefinition(each, system !== "none")),
    );
  return parsed.get(defined) as Definition[];
}

/** A definition that has no code of this one's version is asked about its conversion. */
export function isDefinedBy({ texts, terms }: Definition, code: IcdCode | string): boolean {
  if (typeof code === "string") return texts.includes(code);
  const asked = terms.some(({ first }) => first.version === code.version) ? code : convertIcd(code)?.icd;
  if (!asked) return false;
  const key = listKey(asked);
  return terms.some((term) => inRange(key, term) && (term.pattern?.test(asked.code) ?? true));
}

/** Whether the definition holds all of the code's category, which then needs no item of its own. */
export function holdsCategory(definition: Definition, icd: IcdCode): boolean {
  return isDefinedBy(definition, categoryOf(icd));
}
