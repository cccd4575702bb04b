import { itemsOf } from "../codes/grouping.ts";
import {
  categoryOf,
  type IcdCode,
  icdOfPrinted,
  isCategory,
  isGroupLabel,
  printIcd,
  versionsOf,
} from "../codes/icd.ts";
import { type CodeRange, inRange } from "../codes/ranges.ts";
import { createTextFinder } from "../codes/resolver.ts";
import { namesOf, titleOf } from "../codes/titles.ts";
import { codesBehind } from "../codes/traits.ts";
import type { Coding, Vocabulary } from "../codes/vocabulary.ts";
import { isGrouped } from "../codes/vocabulary.ts";

/** Finds the items that a knowledge base's code or name stands for. Unlike a recorded code, it may be several. */
export interface ItemFinder {
  /** The item printed as this text, or the group that such a code is in. */
  byText(text: string): number[];
  /** Every item that holds a code of the range, else the one item that its first code counts as. */
  byRange(range: CodeRange): number[];
  /** By the item's own text, the name that came with it, or the title of its code or category. */
  byName(name: string): number[];
}

/** A name without its letter case, possessives, British spellings and SNOMED's "(disorder)". */
export function nameKey(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|['’]s?\b|\((?:disorder|finding)\)/g, "")
    .replace(/[ao]e/g, "e")
    .replace(/our\b/g, "or")
    .replace(/[\s,_]+|\b-\b/g, " ")
    .trim();
}

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Spares parsing thousands of full codes: what is printed before the dot is the category. */
export function printedCategory(printed: string): string {
  const dot = printed.indexOf(".");
  return dot < 0 ? printed : printed.slice(0, dot);
}

/** The items that hold any code of each printed category. */
function itemsByCategory({ codes, coding }: Vocabulary): Map<string, number[]> {
  const items = new Map<string, number[]>();
  for (let item = 0; item < codes.length && coding.system !== "none"; item++) {
    if (!isGroupLabel(codes[item], coding)) append(items, printedCategory(codes[item]), item);
    else for (const { first } of codesBehind(codes[item], coding)) append(items, categoryKey(first, coding), item);
  }
  return items;
}

/** As `itemsOf` prints it: a code of a version that the data never uses keeps its prefix, and so is no item's. */
function categoryKey(icd: IcdCode, { system }: Coding): string {
  return printIcd(categoryOf(icd), versionsOf(system).includes(icd.version) ? system : "mixed");
}

function itemsByName(vocabulary: Vocabulary): Map<string, number[]> {
  const items = new Map<string, number[]>();
  for (const [item, name] of namesOf(vocabulary).entries()) {
    const icd = icdOfPrinted(vocabulary.codes[item], vocabulary.coding);
    for (const text of [name, icd ? titleOf(categoryOf(icd)) : vocabulary.codes[item]]) {
      if (text && /\p{L}/u.test(text)) append(items, nameKey(text), item);
    }
  }
  return items;
}

export function createItemFinder(vocabulary: Vocabulary): ItemFinder {
  const { codes, coding } = vocabulary;
  const findText = createTextFinder(codes);
  const byCategory = itemsByCategory(vocabulary);
  let named: Map<string, number[]> | undefined;
  const found = (code: IcdCode | string): number[] =>
    itemsOf(code, coding)
      .map(findText)
      .filter((item) => item >= 0);
  return {
    byText: found,
    byRange(range) {
      const isOneCode = range.firstKey === range.lastKey;
      const near = isOneCode ? (byCategory.get(categoryKey(range.first, coding)) ?? []) : [...codes.keys()];
      const beneath =
        isOneCode && isCategory(range.first)
          ? near
          : near.filter((item) => codesBehind(codes[item], coding).some(({ firstKey }) => inRange(firstKey, range)));
      const mayBeWithinItem = beneath.length === 0 && (near.length > 0 || isGrouped(coding));
      return mayBeWithinItem ? found(range.first) : beneath;
    },
    byName(name) {
      named ??= itemsByName(vocabulary);
      return named.get(nameKey(name)) ?? [];
    },
  };
}
