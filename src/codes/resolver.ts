import { itemsOf } from "./grouping.ts";
import { isGroupLabel, parseIcd, possibleVersions, splitVersion, versionsOf } from "./icd.ts";
import type { IcdVersion, Vocabulary } from "./vocabulary.ts";

/** Gives the items that a typed code counts as: none if it is unknown, and several if it is in several groups. */
export type Resolver = (typed: string, version?: IcdVersion) => number[];

/** Text as it is compared when letter case and width do not matter. */
function caseless(text: string): string {
  return text.normalize("NFKC").trim().toLowerCase();
}

/** Finds an item by its printed text, in any letter case unless that leaves two. */
export function createTextFinder(codes: readonly string[]): (text: string) => number {
  const exact = new Map(codes.map((code, item) => [code, item]));
  let loose: Map<string, number> | undefined;
  return (text) => {
    const item = exact.get(text);
    if (item !== undefined) return item;
    if (!loose) {
      loose = new Map();
      for (const [each, code] of codes.map(caseless).entries()) loose.set(code, loose.has(code) ? -1 : each);
    }
    return loose.get(caseless(text)) ?? -1;
  };
}

/**
 * Spells, converts and groups typed codes as the records were. `V10` is read in the items' own version. Where those mix
 * versions and it could be either of two, it is neither until its version is given, as an argument or as `icd9:V10`.
 */
export function createResolver({ codes, coding }: Pick<Vocabulary, "codes" | "coding">): Resolver {
  const findText = createTextFinder(codes);
  const findAll = (texts: string[]): number[] => texts.map(findText).filter((item) => item >= 0);

  function findIcd(text: string, version: IcdVersion): number[] {
    const icd = parseIcd(text, version, { dotted: true });
    return icd ? findAll(itemsOf(icd, coding)) : [];
  }

  return (typed, givenVersion) => {
    if (coding.system === "none") {
      const items = findAll(itemsOf(typed.trim(), coding));
      return items.length > 0 ? items : findAll([typed]);
    }
    // A code may be in a named disease as well as being an item.
    const printed = givenVersion || (coding.defined && !isGroupLabel(typed, coding)) ? [] : findAll([typed]);
    if (printed.length > 0) return printed;
    const { version = givenVersion, rest } = splitVersion(typed);
    if (version) return findIcd(rest, version);
    const possible = possibleVersions(rest);
    if (possible.length === 0) return findAll(itemsOf(typed.trim(), coding));
    const versions = possible.length === 1 ? possible : versionsOf(coding.system);
    const readings = versions.map((each) => findIcd(rest, each)).filter((items) => items.length > 0);
    return new Set(readings.map(String)).size === 1 ? readings[0] : [];
  };
}
