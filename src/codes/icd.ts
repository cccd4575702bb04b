import type { Coding, IcdVersion } from "./vocabulary.ts";

export interface IcdCode {
  version: IcdVersion;
  /** Undotted, in upper case. */
  code: string;
}

export const ICD_VERSIONS: readonly IcdVersion[] = [9, 10];
const VERSIONS_OF: Record<Coding["system"], readonly IcdVersion[]> = {
  icd9: [9],
  icd10: [10],
  mixed: ICD_VERSIONS,
  none: [],
};

const ICD9 = /^(?:(?!000)\d{3}|V\d\d)(?:\.?\d\d?)?$|^E(?:0[0-2]\d|030|[89]\d\d)(?:\.?\d)?$/;
const ICD9_WITHOUT_ZEROS = /^\d\d?(?:\.\d\d?)?$/;
const ICD10 = /^(?:[A-Z]\d[\dAB]|QA\d)(?:\.?[\dA-Z]{1,4})?$/;
/** An X may be a filler. */
const PLAIN_SPELLING = /^[A-WYZ\d]+(?:\.[A-WYZ\d]+)?$/;
const AFTER_DAGGER = /(?<=[†+*])\s*(?=[A-Z]\d)/i;

/** The two codes of a dagger-asterisk pair such as `E11.2†N08.3*`, cause first. Any other text comes back alone. */
export function splitDaggerPair(raw: string): string[] {
  const parts = raw.split(AFTER_DAGGER);
  if (parts.length !== 2 || parts[0].trim().length < 4) return [raw];
  return parts[0].endsWith("*") ? parts.reverse() : parts;
}

/** A code without what keyboards, coders and national editions add to it. Keeps the dot. Of a pair, gives the cause. */
export function tidyCode(raw: string): string {
  if (PLAIN_SPELLING.test(raw)) return raw;
  // A spreadsheet may show 250 as 2.50E+02.
  if (/^\d\.\d+e\+0?[0-2]$/i.test(raw)) return String(Number(raw));
  return (
    splitDaggerPair(raw.normalize("NFKC"))[0]
      .toUpperCase()
      .replaceAll("。", ".")
      .replace(/^[\s†‡+*'"]+|(?<![\s†‡+*!'".\-‐–—])[\s†‡+*!'".\-‐–—]+$/g, "")
      // China's clinical edition appends x001; it and the NHS also fill a category without subdivisions with an x.
      .replace(/^([A-Z]\d\d\.?[\dX]\d\d)X\d{3}$/, "$1")
      .replace(/^([A-Z]\d\d)\.?X(?:00)?$/, "$1")
  );
}

function parseTidy(tidy: string, version: IcdVersion, dotted: boolean): IcdCode | undefined {
  if ((version === 9 ? ICD9 : ICD10).test(tidy)) return { version, code: tidy.replace(".", "") };
  if (version === 10 || !ICD9_WITHOUT_ZEROS.test(tidy)) return undefined;
  const dot = tidy.indexOf(".");
  if (dot < 0 && !dotted) return undefined;
  return parseTidy("0".repeat(3 - (dot < 0 ? tidy.length : dot)) + tidy, 9, dotted);
}

/**
 * The code, if it is spelled as one of that version; no dictionary is asked.
 * `dotted` says that its table has dots, so that `38` can only be 038.
 */
export function parseIcd(raw: string, version: IcdVersion, table?: { dotted?: boolean }): IcdCode | undefined {
  return parseTidy(tidyCode(raw), version, table?.dotted === true);
}

/** The versions in which `raw` could be a code: both for `V10` or `E880`. `38` counts as ICD-9. */
export function possibleVersions(raw: string): readonly IcdVersion[] {
  const tidy = tidyCode(raw);
  if (!ICD10.test(tidy)) return parseTidy(tidy, 9, true) ? VERSIONS_OF.icd9 : VERSIONS_OF.none;
  // ICD-9's V codes run from V01 to V91, and ICD-10's E codes end at E90.
  if (!ICD9.test(tidy) || /^V(?:00|9[2-9])/.test(tidy)) return VERSIONS_OF.icd10;
  return /^E9[1-9]/.test(tidy) ? VERSIONS_OF.icd9 : VERSIONS_OF.mixed;
}

function categoryLength({ version, code }: IcdCode): number {
  return version === 9 && code[0] === "E" ? 4 : 3;
}

export function categoryOf(icd: IcdCode): IcdCode {
  return { version: icd.version, code: icd.code.slice(0, categoryLength(icd)) };
}

export function isCategory(icd: IcdCode): boolean {
  return icd.code.length <= categoryLength(icd);
}

/** Dotted, and in a `mixed` system after `icd9:` or `icd10:`. */
export function printIcd(icd: IcdCode, system: Coding["system"]): string {
  const { code } = icd;
  const dot = categoryLength(icd);
  const dotted = code.length > dot ? `${code.slice(0, dot)}.${code.slice(dot)}` : code;
  return system === "mixed" ? `icd${icd.version}:${dotted}` : dotted;
}

/** Splits `icd9:V10` into its version and the rest. */
export function splitVersion(text: string): { version?: IcdVersion; rest: string } {
  const match = text.includes(":") && /^\s*icd-?(9|10)(?:-?cm)?:/i.exec(text);
  return match ? { version: match[1] === "9" ? 9 : 10, rest: text.slice(match[0].length) } : { rest: text };
}

/** The versions whose codes a system holds. */
export function versionsOf(system: Coding["system"]): readonly IcdVersion[] {
  return VERSIONS_OF[system];
}

const groupLabels = new WeakMap<object, Set<string>>();

/** How the labels of each built-in grouper are spelled. A code that one of them lacks is printed with its version. */
const BUILT_IN_LABELS: Record<string, RegExp | undefined> = {
  ccs: /^\d+$/,
  ccsr: /^[A-Z]{3}\d{3}$/,
  charlson: /^[a-z]+$/,
  elixhauser: /^[a-z]+$/,
};

/** Whether the text is that of a group or of a named disease. */
export function isGroupLabel(text: string, { group, grouper, defined }: Coding): boolean {
  if (defined?.some(([name]) => name === text)) return true;
  if (!grouper) return BUILT_IN_LABELS[group]?.test(text) === true;
  if (!groupLabels.has(grouper)) groupLabels.set(grouper, new Set(grouper.map(([, group]) => group)));
  return groupLabels.get(grouper)?.has(text) === true;
}

/** The code that an item stands for, unless it is opaque text, a group or a named disease. */
export function icdOfPrinted(printed: string, coding: Coding): IcdCode | undefined {
  if (coding.system === "none" || isGroupLabel(printed, coding)) return undefined;
  const { version, rest } = splitVersion(printed);
  if (!version && coding.system === "mixed") return undefined;
  return parseTidy(rest, version ?? versionsOf(coding.system)[0], false);
}

/** ICD-10-CM categories that are not listed where they would sort, each with the one that it follows. */
const LISTED_AFTER: Record<string, string | undefined> = {
  C4A: "C43",
  C7A: "C75",
  C7B: "C75",
  D3A: "D36",
  J4A: "J44",
  M1A: "M08",
  Z3A: "Z36",
};

/** Text that sorts as the ICD list runs, ICD-9 first. A code's key starts with the key of each code above it. */
export function listKey({ version, code }: IcdCode): string {
  if (version === 9) return (code[0] === "E" ? "2" : code[0] === "V" ? "1" : "0") + code;
  const category = code.slice(0, 3);
  const earlier = LISTED_AFTER[category];
  // A 9 closes its level, after any letters, so that C84.A and C84.Z are within C84.0-C84.9.
  const subdivision = code.slice(3).replaceAll("9", "_");
  return `${code[0] === "U" ? 4 : 3}${earlier ? earlier + code[2] : `${category} `}${subdivision}`;
}

/** Sorts after every code, with numbers in order of size: each run of digits follows its length. */
function naturalKey(text: string): string {
  return `5${text.replace(/\d+/g, (digits) => String.fromCharCode(48 + digits.length) + digits)}`;
}

/** Orders printed items as the ICD list does; groups and opaque text follow, with 9 before 10. */
export function compareCodes(coding: Coding): (a: string, b: string) => number {
  const keys = new Map<string, string>();
  function keyOf(printed: string): string {
    let key = keys.get(printed);
    if (key === undefined) {
      const icd = icdOfPrinted(printed, coding);
      key = icd ? listKey(icd) : naturalKey(printed);
      keys.set(printed, key);
    }
    return key;
  }
  return (a, b) => (a === b ? 0 : keyOf(a) < keyOf(b) ? -1 : 1);
}
