import { convertIcd, convertRange } from "./conversion.ts";
import { definitionsOf, holdsCategory, isDefinedBy } from "./definitions.ts";
import { grouperOf } from "./grouper.ts";
import {
  categoryOf,
  ICD_VERSIONS,
  type IcdCode,
  isCategory,
  isGroupLabel,
  listKey,
  printIcd,
  versionsOf,
} from "./icd.ts";
import { type CodeList, type CodeRange, inRange, parseRanges, termsOf } from "./ranges.ts";
import { type CodeTables, packTables } from "./shipped-tables.ts";
import type { Coding } from "./vocabulary.ts";
import { isBuiltIn } from "./vocabulary.ts";

const parsedKeptApart = new WeakMap<string[], CodeRange[]>();

/** What a typed code or range means among the items: itself, or for one of the other version its conversion. */
export function inOwnVersion(ranges: CodeRange[], { system, isConverted }: Coding): CodeRange[] {
  const isOwn = ({ first }: CodeRange): boolean => versionsOf(system).includes(first.version);
  const own = ranges.filter(isOwn);
  if (own.length > 0 && !isConverted) return own;
  return [...own, ...ranges.filter((range) => !isOwn(range)).flatMap(convertRange)];
}

function keptApartRanges(coding: Coding): CodeRange[] {
  const { keptApart } = coding;
  if (!keptApart) return [];
  if (!parsedKeptApart.has(keptApart))
    parsedKeptApart.set(
      keptApart,
      keptApart.flatMap((term) => inOwnVersion(parseRanges(term), coding)),
    );
  return parsedKeptApart.get(keptApart) ?? [];
}

/** The category, or as much more of the code as the longest full code that was named in that category and covers it. */
export function categoryOrKeptApart(icd: IcdCode, coding: Coding): IcdCode {
  const category = categoryOf(icd).code;
  let length = category.length;
  for (const range of keptApartRanges(coding)) {
    for (const end of [range.first, range.last]) {
      if (end.code.startsWith(category) && inRange(listKey(icd), range)) length = Math.max(length, end.code.length);
    }
  }
  return { version: icd.version, code: icd.code.slice(0, length) };
}

/** The code in the items' version. One that has no equivalent there stays as it is. */
export function inSystem(icd: IcdCode, { system }: Coding): IcdCode {
  return versionsOf(system).includes(icd.version) ? icd : (convertIcd(icd)?.icd ?? icd);
}

/** The item of a code that is in no group. */
function ungroupedItem(icd: IcdCode, coding: Coding): string {
  // The version is spelled out wherever the bare code could be taken for another item.
  const system = versionsOf(coding.system).includes(icd.version) ? coding.system : "mixed";
  if (coding.group === "code") return printIcd(icd, system);
  if (coding.group === "category") return printIcd(categoryOrKeptApart(icd, coding), system);
  const printed = printIcd(categoryOf(icd), system);
  return isGroupLabel(printed, coding) ? printIcd(categoryOf(icd), "mixed") : printed;
}

/**
 * The printed items that a recorded code counts as: the named diseases that hold it, and its groups. A code that a grouper
 * lacks counts as its category, unless a named disease has taken the whole of that.
 */
export function itemsOf(code: IcdCode | string, coding: Coding): string[] {
  const named = definitionsOf(coding).filter((definition) => isDefinedBy(definition, code));
  const items = [...named.map(({ name }) => name), ...(grouperOf(coding)?.groupsOf(code) ?? [])];
  if (items.length > named.length) return [...new Set(items)];
  if (typeof code === "string") return named.length > 0 ? items : [code];
  const isTaken = named.some((definition) => coding.group === "code" || holdsCategory(definition, code));
  return isTaken ? items : [...items, ungroupedItem(inSystem(code, coding), coding)];
}

/** The entries of options' lists that name less than a category, such as `331.0` or `250.4-250.7`, for `keptApart`. */
export function fullCodesNamed(...lists: (CodeList | undefined)[]): string[] {
  const terms = lists.flatMap((list) => termsOf(list ?? []));
  const full = terms.filter((term) => parseRanges(term).some(({ first, last }) => ![first, last].every(isCategory)));
  return [...new Set(full)].sort();
}

/** The shipped tables that `itemsOf` may need. */
export function tablesForItems(coding: Coding): CodeTables {
  if (coding.system === "none") return {};
  return packTables(isBuiltIn(coding.group) ? ["conversion", coding.group] : ["conversion"], ICD_VERSIONS);
}
