import { itemOf } from "../codes/grouping.ts";
import {
  compareCodes,
  ICD_VERSIONS,
  type IcdCode,
  parseIcd,
  possibleVersions,
  printIcd,
  splitVersion,
  versionsOf,
} from "../codes/icd.ts";
import type { Coding, IcdVersion } from "../codes/vocabulary.ts";
import { REASONS } from "../input/source/exclusions.ts";
import { splitCertainty } from "../input/values/code-cells.ts";
import { NO_DIAGNOSIS } from "../input/values/diagnosis.ts";
import type { CodeDecisions } from "./code-decisions.ts";

/** Why a spelling has no item, for -1, -2 and so on. */
export const LEFT_OUT = [
  REASONS.notIcd,
  REASONS.otherVersion,
  REASONS.unclearVersion,
  REASONS.badRow,
  REASONS.notDiagnosis,
  REASONS.unconfirmed,
  REASONS.past,
];
const NOT_ICD = -1;
const OTHER_VERSION = -2;
export const UNCLEAR_VERSION = -3;
export const BAD_ROW = -4;
const NOT_DIAGNOSIS = -5;
const BY_CERTAINTY: Record<string, number | undefined> = { A: -6, V: -6, Z: -7 };
/** The other codes of its visit must tell. */
export const EITHER_VERSION = -8;

/** One diagnosis as it was written. */
export interface Spelling {
  text: string;
  version?: IcdVersion;
}

/** What each distinct spelling counts as. */
export interface Readings {
  /** Every item that any could be, in order. */
  codes: string[];
  /** An item, or one of the negative numbers above. */
  items: Int32Array;
  /** 9 or 10, or 0 where it is neither or either. */
  versions: Uint8Array;
  /** For EITHER_VERSION, the item in each. */
  alternatives: Record<IcdVersion, Int32Array>;
  /** 1 where the item is the code itself, not its category or group, and so can take the name written beside it. */
  isWhole: Uint8Array;
}

/** The code that a spelling is, or why there is none. `keepsAll` keeps any other text as it stands. */
function readSpelling(spelling: Spelling, decisions: CodeDecisions, keepsAll: boolean): IcdCode | string | number {
  const { system, style } = decisions;
  const { code: text, certainty = "" } =
    style === "certainty" ? splitCertainty(spelling.text) : { code: spelling.text };
  if (text === "") return NOT_ICD;
  if (BY_CERTAINTY[certainty]) return BY_CERTAINTY[certainty];
  if (system === "none") return text;
  const { version: stated = spelling.version, rest } = splitVersion(text);
  const versions = system === "mixed" && !stated ? possibleVersions(rest) : versionsOf(system);
  if (versions.length > 1 && !stated) return EITHER_VERSION;
  const version = stated ?? versions[0];
  const icd = version && parseIcd(rest, version, decisions);
  if (icd) return keepsAll || versions.includes(version) ? icd : OTHER_VERSION;
  if (keepsAll) return text;
  return system !== "mixed" && rest.length > 2 && possibleVersions(rest).length > 0 ? OTHER_VERSION : NOT_ICD;
}

/** Puts the items, which were numbered as they came, in the order of the ICD list. */
function inListOrder(readings: Readings, numbers: Map<string, number>, coding: Coding): Readings {
  // Sorted as text first, they are nearly in order, and the slower comparison is made once for each.
  const codes = [...numbers.keys()].sort().sort(compareCodes(coding));
  const places = new Int32Array(codes.length);
  for (let item = 0; item < codes.length; item++) places[numbers.get(codes[item]) as number] = item;
  const { items, alternatives } = readings;
  for (let id = 0; id < items.length; id++) {
    if (items[id] >= 0) items[id] = places[items[id]];
    else if (items[id] === EITHER_VERSION) for (const each of Object.values(alternatives)) each[id] = places[each[id]];
  }
  return { ...readings, codes };
}

/** Spells and groups each distinct value once. A spelling that is absent stands for rows that cannot be parsed. */
export function readSpellings(
  spellings: (Spelling | undefined)[],
  decisions: CodeDecisions,
  coding: Coding,
  keepsAll: boolean,
): Readings {
  const size = spellings.length;
  const items = new Int32Array(size);
  const versions = new Uint8Array(size);
  const alternatives = { 9: new Int32Array(size), 10: new Int32Array(size) };
  const isWhole = new Uint8Array(size);
  const others = new Set([NO_DIAGNOSIS, ...(decisions.others ?? [])]);
  const numbers = new Map<string, number>();
  function numberOf(printed: string): number {
    return numbers.get(printed) ?? numbers.set(printed, numbers.size).size - 1;
  }
  for (let id = 0; id < size; id++) {
    const spelling = spellings[id];
    const isOther = spelling && others.has(spelling.text) && (spelling.version !== 9 || spelling.text === NO_DIAGNOSIS);
    const code = isOther ? NOT_DIAGNOSIS : spelling ? readSpelling(spelling, decisions, keepsAll) : BAD_ROW;
    if (typeof code !== "number") {
      const printed = itemOf(code, coding);
      const isText = typeof code === "string";
      items[id] = numberOf(printed);
      versions[id] = isText ? 0 : code.version;
      isWhole[id] = +(coding.group === "code" || printed === (isText ? code : printIcd(code, coding.system)));
      continue;
    }
    items[id] = code;
    if (!spelling || code !== EITHER_VERSION) continue;
    for (const version of ICD_VERSIONS) {
      alternatives[version][id] = numberOf(
        itemOf(
          parseIcd(
            decisions.style === "certainty" ? splitCertainty(spelling.text).code : spelling.text,
            version,
          ) as IcdCode,
          coding,
        ),
      );
    }
  }
  return inListOrder({ codes: [], items, versions, alternatives, isWhole }, numbers, coding);
}
