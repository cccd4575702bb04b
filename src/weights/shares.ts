import { isGroupLabel, versionsOf } from "../codes/icd.ts";
import { type CodeRange, parseEntries, parseRanges } from "../codes/ranges.ts";
import type { Vocabulary } from "../codes/vocabulary.ts";
import { isGrouped } from "../codes/vocabulary.ts";
import { createItemFinder, nameKey } from "./item-finder.ts";
import type { Knowledge, KnownDisease } from "./knowledge.ts";
import { checkLeadingZeros } from "./leading-zeros.ts";

export interface Shares {
  /** By item: the share of the lists that hold it, or NaN where the knowledge does not cover it. */
  shares: Float64Array;
  /** The diseases and complications that stand for no item. */
  unmatched: string[];
}

/** A disease, however often and in whatever spelling the knowledge names it. */
interface Concept {
  term: string;
  ranges: CodeRange[];
  codes: string[];
  /** Present if it has a row of its own. */
  complications?: Concept[];
  items: number[];
}

function conceptsOf(diseases: KnownDisease[], keyOf: (term: string) => string): Concept[] {
  const byKey = new Map<string, Concept>();
  const byTerm = new Map<string, Concept>();
  function conceptOf(term: string): Concept {
    let concept = byTerm.get(term);
    if (!concept) {
      const key = keyOf(term);
      concept = byKey.get(key) ?? { term, ranges: [], codes: [], complications: undefined, items: [] };
      byKey.set(key, concept);
      byTerm.set(term, concept);
    }
    return concept;
  }
  for (const { disease, ranges, codes, complications } of diseases) {
    const concept = conceptOf(disease);
    concept.complications ??= [];
    concept.ranges.push(...ranges);
    concept.codes.push(...codes);
    for (const complication of complications) concept.complications.push(conceptOf(complication));
  }
  return [...byKey.values()];
}

/** Sets each concept's items: by its codes where they apply to the data, else by its own text, as a code or a name. */
function matchItems(concepts: Concept[], vocabulary: Vocabulary, dictionary: KnownDisease[]): void {
  const finder = createItemFinder(vocabulary);
  const isIcd = vocabulary.coding.system !== "none";
  const rangesByName = new Map(dictionary.map(({ disease, ranges }) => [nameKey(disease), ranges]));
  const texts = isIcd ? concepts.flatMap(({ term, ranges, codes }) => (ranges.length > 0 ? [] : [term, ...codes])) : [];
  const rangesByText = new Map(parseEntries(texts).map((ranges, index) => [texts[index], ranges]));

  function byCode(code: string): number[] {
    const ranges = rangesByText.get(code) ?? [];
    // A group may be labelled like a code, as CCS's "101" is.
    return ranges.length === 0 || isGroupLabel(code, vocabulary.coding)
      ? finder.byText(code)
      : ranges.flatMap(finder.byRange);
  }

  function itemsOf({ term, ranges, codes }: Concept): number[] {
    if (isIcd && ranges.length > 0) return ranges.flatMap(finder.byRange);
    const coded = (codes.length > 0 ? codes : [term]).flatMap(byCode);
    if (coded.length > 0 || rangesByText.get(codes[0] ?? term)?.length) return coded;
    const named = finder.byName(term);
    return named.length > 0 ? named : (rangesByName.get(nameKey(term)) ?? []).flatMap(finder.byRange);
  }

  for (const concept of concepts) concept.items = itemsOf(concept);
}

function sharesOf(concepts: Concept[], itemCount: number): Float64Array {
  const counts = new Float64Array(itemCount).fill(Number.NaN);
  for (const { items } of concepts) for (const item of items) counts[item] = 0;
  const lists = concepts.flatMap(({ complications }) => (complications ? [complications] : []));
  // Two complications may be one item, as two codes of a category are, and a list holds it once.
  const lastList = new Int32Array(itemCount).fill(-1);
  for (let list = 0; list < lists.length; list++) {
    for (const { items } of lists[list]) {
      for (const item of items) {
        if (lastList[item] !== list) counts[item]++;
        lastList[item] = list;
      }
    }
  }
  return counts.map((count) => count / lists.length);
}

/** Finds how many of the lists hold each item. `dictionary` gives codes to names that the data itself does not know. */
export function listShares(vocabulary: Vocabulary, knowledge: Knowledge, dictionary: KnownDisease[] = []): Shares {
  const { diseases, origin, source } = knowledge;
  const { coding } = vocabulary;
  const isTypedIcd = origin === "user" && coding.system !== "none";
  const keyOf = (term: string): string => {
    const [range] = isTypedIcd ? parseRanges(term) : [];
    return range ? `${range.firstKey}-${range.lastKey}` : origin === "user" ? nameKey(term) : term;
  };
  const concepts = conceptsOf(diseases, keyOf);
  if (isTypedIcd && versionsOf(coding.system).includes(9) && !isGrouped(coding)) {
    const typed = diseases.flatMap(({ disease, codes, complications }) => [disease, ...codes, ...complications]);
    checkLeadingZeros(typed, source);
  }
  matchItems(concepts, vocabulary, dictionary);
  return {
    shares: sharesOf(concepts, vocabulary.codes.length),
    unmatched: concepts.filter(({ items }) => items.length === 0).map(({ term }) => term),
  };
}

/** By item: 1 where the knowledge lists it as a complication of any of the `chosen` items, or of one of those complications. */
export function knownComplications(vocabulary: Vocabulary, { diseases }: Knowledge, chosen: Uint8Array): Uint8Array {
  const concepts = conceptsOf(diseases, (term) => term);
  matchItems(concepts, vocabulary, []);
  const following = (some: Concept[]): Concept[] => some.flatMap(({ complications = [] }) => complications);
  const direct = following(concepts.filter(({ items }) => items.some((item) => chosen[item])));
  const known = new Uint8Array(chosen.length);
  for (const { items } of [...direct, ...following(direct)]) for (const item of items) known[item] = 1;
  return known;
}
