import { listKey, possibleVersions, splitVersion, tidyCode } from "../../codes/icd.ts";
import { inRange, parseRanges, rangeEnds } from "../../codes/ranges.ts";
import { createResolver, createTextFinder } from "../../codes/resolver.ts";
import { codesBehind } from "../../codes/traits.ts";
import type { Match, SearchableModel } from "./searchable.ts";

/** SNOMED CT's ids have 6 to 18 digits. */
const SNOMED_ID = /^\d{6,18}$/;

export interface CodeIndex {
  /** The disease whose printed code is this very text, or -1. */
  printed(text: string): number;
  /** Whether the text is spelled as a code or a range of codes, be it in the model or not. */
  isCode(text: string): boolean;
  /** The disease that a code counts as; then those that it starts, or that a range holds, commonest first. */
  find(text: string): Match[];
  /** What the text would be a code of, were its O a zero and its I or L a one. */
  findRespelled(text: string): Match[];
  /** Diseases before statuses, since "history of cancer" is common but seldom what was meant. */
  commonestFirst: readonly number[];
}

const bareCode = (code: string): string => tidyCode(splitVersion(code).rest).replace(".", "");

export function createCodeIndex(model: SearchableModel): CodeIndex {
  const { coding, diseases } = model;
  const isIcd = coding.system !== "none";
  const codes = diseases.map(({ code }) => code);
  const resolve = createResolver({ codes, coding });
  const printed = createTextFinder(codes);
  const patients = diseases.map((disease) => disease.patients);
  const commonestFirst = [...diseases.keys()].sort(
    (a, b) => Number(diseases[b].isDisease) - Number(diseases[a].isDisease) || patients[b] - patients[a],
  );
  const bareCodes = codes.map(bareCode);

  function startedBy(text: string): number[] {
    const { version } = splitVersion(text);
    const start = bareCode(text);
    if (!isIcd || !/^[A-Z]?\d/.test(start)) return [];
    const fitsVersion = (code: string): boolean => !version || (splitVersion(code).version ?? version) === version;
    return commonestFirst.filter((disease) => bareCodes[disease].startsWith(start) && fitsVersion(codes[disease]));
  }

  function heldBy(text: string): number[] {
    const ends = rangeEnds(text);
    if (!isIcd || ends.length < 2) return [];
    const ranges = parseRanges(text);
    // A disease cannot be taken in part, so one that holds an end of the range is within it.
    const atEnds = ranges.length > 0 ? ends.flatMap((end) => resolve(end)) : [];
    const isHeld = (disease: number): boolean =>
      codesBehind(codes[disease], coding).some(({ first }) => ranges.some((range) => inRange(listKey(first), range)));
    return commonestFirst.filter((disease) => atEnds.includes(disease) || isHeld(disease));
  }

  return {
    printed,
    commonestFirst,
    isCode(text) {
      if (SNOMED_ID.test(text) || (/\d/.test(text) && printed(text) >= 0)) return true;
      const ends = rangeEnds(text);
      return isIcd && ends.length <= 2 && ends.every((end) => possibleVersions(splitVersion(end).rest).length > 0);
    },
    findRespelled(text) {
      const digits = text.slice(1).replace(/o/gi, "0").replace(/[il]/gi, "1");
      const found = /\d/.test(text) ? resolve(text[0] + digits) : [];
      return found.map((disease) => ({ disease, certainty: "possible" }));
    },
    find(text) {
      const exact = resolve(text);
      // Where 38 is 038, it does not also start 386.
      const started = exact.length > 0 && /^\d\d?$/.test(text) ? [] : startedBy(text);
      return [...new Set([...exact, ...started, ...heldBy(text)])].map((disease) => ({
        disease,
        certainty: exact.includes(disease) ? "named" : "likely",
      }));
    },
  };
}
