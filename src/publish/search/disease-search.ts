import { isGroupLabel, splitVersion, tidyCode } from "../../codes/icd.ts";
import { createResolver } from "../../codes/resolver.ts";
import type { Coding } from "../../codes/vocabulary.ts";
import {
  holdsWord,
  isNearWord,
  isWithinWord,
  meansWord,
  searchable,
  startsWord,
  typedWords,
  type WordTest,
} from "./words.ts";

const DEFAULT_LIMIT = 20;
const LONGEST_TEXT = 200;

export interface SearchableModel {
  coding: Coding;
  diseases: readonly { code: string; name: string; patients: number; isDisease: boolean }[];
}

export interface SearchOptions {
  /** Default 20. */
  limit?: number;
  /** Leaves out status and external-cause codes. */
  diseasesOnly?: boolean;
}

/** Gives indexes into the model's diseases, best first; for no text, the commonest. */
export type DiseaseSearch = (text: string, options?: SearchOptions) => number[];

interface DiseaseIndex {
  search: DiseaseSearch;
  /** The diseases that a text surely means, to filter by. With `loosely`, those that it may mean, failing that. */
  meantBy(text: string, loosely: boolean): number[];
}

const bareCode = (code: string): string => tidyCode(splitVersion(code).rest).replace(".", "");

function buildIndex({ coding, diseases }: SearchableModel): DiseaseIndex {
  const isIcd = coding.system !== "none";
  const resolve = createResolver({ codes: diseases.map(({ code }) => code), coding });
  const patients = diseases.map((disease) => disease.patients);
  // A status such as "history of cancer" is common, but seldom what was meant.
  const commonestFirst = diseases
    .map((_, index) => index)
    .sort((a, b) => Number(diseases[b].isDisease) - Number(diseases[a].isDisease) || patients[b] - patients[a]);
  const codes = diseases.map(({ code }) => (isIcd ? bareCode(code) : code));
  // An item that is opaque text or a group is its own name.
  const names = diseases.map(({ code, name }) =>
    searchable(isIcd && !isGroupLabel(code, coding) ? name : `${name} ${code}`),
  );

  function byCode(text: string): number[] {
    const { version } = splitVersion(text);
    const start = bareCode(text);
    const isCode = isIcd && /^[A-Z]?\d/.test(start);
    const fits = (index: number): boolean =>
      codes[index].startsWith(start) &&
      (!version || (splitVersion(diseases[index].code).version ?? version) === version);
    return [...resolve(text), ...(isCode ? commonestFirst.filter(fits) : [])];
  }

  function byName(text: string, wordTest: WordTest): number[] {
    const tests = typedWords(text).map(wordTest);
    return tests.length === 0 ? [] : commonestFirst.filter((index) => tests.every((test) => test(names[index])));
  }

  function byFirstOf(text: string, wordTests: WordTest[]): number[] {
    for (const wordTest of wordTests) {
      const found = byName(text, wordTest);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** A code that is not there must not be taken for a misspelling of one that is. */
  const byLikeness = (text: string): number[] =>
    byFirstOf(text, /\d\d/.test(text) ? [isWithinWord] : [isWithinWord, isNearWord]);

  function meantBy(typed: string, loosely: boolean): number[] {
    const text = typed.slice(0, LONGEST_TEXT);
    const coded = byCode(text);
    const found = coded.length > 0 ? coded : byFirstOf(text, [meansWord, holdsWord, startsWord]);
    return found.length > 0 || !loosely ? found : byLikeness(text);
  }

  const search: DiseaseSearch = (typed, { limit = DEFAULT_LIMIT, diseasesOnly } = {}) => {
    const text = typed.trim().slice(0, LONGEST_TEXT);
    const sure =
      text === ""
        ? commonestFirst
        : [...byCode(text), ...byFirstOf(text, [meansWord, holdsWord]), ...byName(text, startsWord)];
    const found = [...new Set(sure.length > 0 ? sure : byLikeness(text))];
    return found.filter((index) => !diseasesOnly || diseases[index].isDisease).slice(0, limit);
  };
  return { search, meantBy };
}

const indexes = new WeakMap<SearchableModel, DiseaseIndex>();

/** Built on first use, and shared by the search box and the filters of rules and links. */
export function diseaseIndexOf(model: SearchableModel): DiseaseIndex {
  const index = indexes.get(model) ?? buildIndex(model);
  indexes.set(model, index);
  return index;
}

/** Finds diseases by code ("E11.9", "i5"), by the starts of words ("heart fail") or by abbreviation ("copd"). */
export function createDiseaseSearch(model: SearchableModel): DiseaseSearch {
  return (text, options) => diseaseIndexOf(model).search(text, options);
}
