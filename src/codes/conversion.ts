import { categoryOf, type IcdCode, isCategory, listKey } from "./icd.ts";
import { type CodeRange, inRange, rangeOf } from "./ranges.ts";
import { shippedTable } from "./shipped-tables.ts";
import { entriesOf, nearestEntry } from "./table.ts";
import type { IcdVersion } from "./vocabulary.ts";

// The marks of data/codes/*-conversion.tsv.
export const APPROXIMATE = "~";
export const NO_EQUIVALENT = "-";

export interface Conversion {
  icd: IcdCode;
  /** Whether the General Equivalence Mappings give this very code one target that means the same. */
  isExact: boolean;
  /** Every category that the same diagnosis could have been given. */
  categories: string[];
}

export function otherVersion(version: IcdVersion): IcdVersion {
  return version === 9 ? 10 : 9;
}

/** The code in the other version. One that the mappings lack, being newer or a heading, follows the code above it. */
export function convertIcd({ version, code }: IcdCode): Conversion | undefined {
  const entry = nearestEntry(shippedTable("conversion", version), code);
  if (!entry || entry.value === NO_EQUIVALENT) return undefined;
  const [target, ...others] = entry.value.split(" ");
  const icd = { version: otherVersion(version), code: target.replace(APPROXIMATE, "") };
  return { icd, isExact: entry.key === code && icd.code === target, categories: [categoryOf(icd).code, ...others] };
}

function conversionsFrom(version: IcdVersion, isWanted: (icd: IcdCode) => boolean): [IcdCode, IcdCode][] {
  return entriesOf(shippedTable("conversion", version)).flatMap(([code]): [IcdCode, IcdCode][] => {
    const source = { version, code };
    const target = isWanted(source) && convertIcd(source)?.icd;
    return target ? [[source, target]] : [];
  });
}

/**
 * What a range stands for in the other version: what its ends and categories convert to, and what converts into it.
 * So 250 is E10, E11 and E13, and 250.4 is their subcategories for the kidney.
 */
export function convertRange(range: CodeRange): CodeRange[] {
  const { first, last } = range;
  const isOfCategories = isCategory(first) && isCategory(last);
  const isWithin = (icd: IcdCode): boolean => inRange(listKey(icd), range);
  const forward = conversionsFrom(first.version, (icd) => isCategory(icd) && isWithin(icd));
  const backward = conversionsFrom(otherVersion(first.version), (icd) => !isOfCategories || isCategory(icd));
  const found = [
    ...[first, last]
      .flatMap((end) => convertIcd(end)?.icd ?? [])
      .map((icd) => (isOfCategories ? categoryOf(icd) : icd)),
    ...forward.map(([, target]) => categoryOf(target)),
    ...backward.filter(([, target]) => isWithin(target)).map(([source]) => source),
  ];
  const highest: CodeRange[] = [];
  for (const each of found.map((icd) => rangeOf(icd)).sort((a, b) => (a.firstKey < b.firstKey ? -1 : 1))) {
    if (highest.length === 0 || !inRange(each.firstKey, highest[highest.length - 1])) highest.push(each);
  }
  return highest;
}
