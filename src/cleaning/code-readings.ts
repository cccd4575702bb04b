import { convertIcd } from "../codes/conversion.ts";
import { itemsOf } from "../codes/grouping.ts";
import {
  compareCodes,
  ICD_VERSIONS,
  type IcdCode,
  isGroupLabel,
  parseIcd,
  possibleVersions,
  printIcd,
  splitVersion,
  versionsOf,
} from "../codes/icd.ts";
import type { Coding, IcdVersion } from "../codes/vocabulary.ts";
import type { Converted } from "../cohort/cohort.ts";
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
  /** For EITHER_VERSION, the further spelling that it is in each. */
  alternatives: Record<IcdVersion, Map<number, number>>;
  /** The further items of a spelling that has several. */
  moreItems: Map<number, number[]>;
  /** For a spelling of the other version: how it was converted, and every item that the same diagnosis could be. */
  conversions: Map<number, { outcome: keyof Converted; twins: number[] }>;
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
  const { items, moreItems, conversions } = readings;
  for (const list of [items, ...moreItems.values(), ...conversions.values().map(({ twins }) => twins)]) {
    for (let i = 0; i < list.length; i++) if (list[i] >= 0) list[i] = places[list[i]];
  }
  return { ...readings, codes };
}

function conversionOf(icd: IcdCode, coding: Coding): { outcome: keyof Converted; twins: string[] } {
  const conversion = convertIcd(icd);
  if (!conversion) return { outcome: "unconverted", twins: [] };
  const { version } = conversion.icd;
  const twins =
    coding.group === "category" ? conversion.categories.map((code) => printIcd({ version, code }, coding.system)) : [];
  return { outcome: conversion.isExact ? "exact" : "approximate", twins };
}

/** A spelling is absent where its rows cannot be parsed. With `keepsAll`, as for a model's coding, none is left out. */
export function readSpellings(
  spellings: (Spelling | undefined)[],
  decisions: CodeDecisions,
  coding: Coding,
  keepsAll: boolean,
): Readings {
  const others = new Set([NO_DIAGNOSIS, ...(decisions.others ?? [])]);
  const readOne = (spelling?: Spelling): ReturnType<typeof readSpelling> => {
    if (!spelling) return BAD_ROW;
    const isOther = others.has(spelling.text) && (spelling.version !== 9 || spelling.text === NO_DIAGNOSIS);
    return isOther ? NOT_DIAGNOSIS : readSpelling(spelling, decisions, keepsAll);
  };
  const read = spellings.map(readOne);
  const alternatives = { 9: new Map<number, number>(), 10: new Map<number, number>() };
  for (let id = read.indexOf(EITHER_VERSION); id >= 0; id = read.indexOf(EITHER_VERSION, id + 1)) {
    const { text } = spellings[id] as Spelling;
    for (const version of ICD_VERSIONS) alternatives[version].set(id, read.push(readOne({ text, version })) - 1);
  }
  const [versions, isWhole] = [0, 0].map(() => new Uint8Array(read.length));
  const items = new Int32Array(read.length);
  const readings: Readings = {
    codes: [],
    items,
    versions,
    alternatives,
    isWhole,
    moreItems: new Map(),
    conversions: new Map(),
  };
  const numbers = new Map<string, number>();
  const numberOf = (printed: string): number => numbers.getOrInsert(printed, numbers.size);
  for (let id = 0; id < read.length; id++) {
    const code = read[id];
    if (typeof code === "number") {
      items[id] = code;
      continue;
    }
    const printed = itemsOf(code, coding);
    items[id] = numberOf(printed[0]);
    if (printed.length > 1) readings.moreItems.set(id, printed.slice(1).map(numberOf));
    if (typeof code === "string") {
      isWhole[id] = +(printed[0] === code);
      continue;
    }
    versions[id] = code.version;
    if (versionsOf(coding.system).includes(code.version)) isWhole[id] = +(printed[0] === printIcd(code, coding.system));
    else if (!isGroupLabel(printed[0], coding)) {
      const { outcome, twins } = conversionOf(code, coding);
      readings.conversions.set(id, { outcome, twins: twins.map(numberOf) });
    }
  }
  return inListOrder(readings, numbers, coding);
}
