import { chapterOfIcd } from "./chapters.ts";
import { definitionsOf } from "./definitions.ts";
import { grouperOf } from "./grouper.ts";
import { type IcdCode, icdOfPrinted, listKey } from "./icd.ts";
import { type AgeLimits, ANY_AGE, ageLimits, sexLimit } from "./official.ts";
import { type CodeRange, rangeOf } from "./ranges.ts";
import { UNKNOWN_SEX } from "./sexes.ts";
import { shippedTable } from "./shipped-tables.ts";
import { nearestEntry } from "./table.ts";
import type { Coding } from "./vocabulary.ts";

/** The codes behind an item: its own, those of its group, or none for opaque text. */
export function codesBehind(printed: string, coding: Coding): CodeRange[] {
  const icd = icdOfPrinted(printed, coding);
  if (icd) return [rangeOf(icd)];
  return (
    definitionsOf(coding).find(({ name }) => name === printed)?.terms ?? grouperOf(coding)?.members().get(printed) ?? []
  );
}

const endsBehind = (printed: string, coding: Coding): IcdCode[] =>
  codesBehind(printed, coding).flatMap(({ first, last }) => (first === last ? [first] : [first, last]));

function isStatusOrCause({ version, code }: IcdCode): boolean {
  return version === 9 ? code[0] === "V" || code[0] === "E" : code[0] >= "V";
}

/** False for status and external-cause codes (ICD-9 V and E, ICD-10 V to Z), and for groups of nothing else. */
export function isDisease(printed: string, coding: Coding): boolean {
  const ranges = codesBehind(printed, coding);
  return ranges.length === 0 || !ranges.every(({ first }) => isStatusOrCause(first));
}

/** FEMALE or MALE where only that sex can have the item, else UNKNOWN_SEX. */
export function sexOf(printed: string, coding: Coding): number {
  const [sex = UNKNOWN_SEX, ...others] = endsBehind(printed, coding).map(sexLimit);
  return others.every((other) => other === sex) ? sex : UNKNOWN_SEX;
}

/** The ages at which the item can be diagnosed. */
export function agesOf(printed: string, coding: Coding): AgeLimits {
  const limits = endsBehind(printed, coding).map(ageLimits);
  if (limits.length === 0) return ANY_AGE;
  return limits.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
}

/** Whether most of the item's codes are chronic or exempt from present-on-admission reporting, and so never arise in a stay. */
export function isBroughtAlong(printed: string, coding: Coding): boolean {
  const ends = endsBehind(printed, coding);
  return (
    2 * ends.filter(({ version, code }) => nearestEntry(shippedTable("course", version), code)?.value).length >
    ends.length
  );
}

/** The code that stands for an item in the list: of a group, its middle one. */
function typicalCode(printed: string, coding: Coding): IcdCode | undefined {
  const ranges = codesBehind(printed, coding).toSorted((a, b) => (a.firstKey < b.firstKey ? -1 : 1));
  return ranges[(ranges.length - 1) >> 1]?.first;
}

export function chapterOf(printed: string, coding: Coding): string | undefined {
  const icd = typicalCode(printed, coding);
  return icd && chapterOfIcd(icd);
}

/** ICD-9 has places for 001-999, then V00-V99, E000-E030 and E800-E999. */
function icd9Position(code: string): number {
  const cause = Number(code.slice(1, 4));
  const place =
    code[0] === "E"
      ? 1100 + (cause < 800 ? cause : cause - 769)
      : code[0] === "V"
        ? 1000 + Number(code.slice(1, 3))
        : Number(code.slice(0, 3));
  return place / 1330;
}

const ICD10_LETTERS = "ABCDEFGHIJKLMNOPQRSTVWXYZU";

/** ICD-10 has a hundred places a letter. A lettered category, such as C4A, shares the place of the one it follows. */
function icd10Position(icd: IcdCode): number {
  const digits = listKey(icd).slice(2, 4).replace(/^A./, "99").replace(/\D/, "9");
  return (ICD10_LETTERS.indexOf(icd.code[0]) * 100 + Number(digits)) / 2599;
}

/** How far down its version's list the item's category is, from 0 to 1. */
export function listPosition(printed: string, coding: Coding): number | undefined {
  const icd = typicalCode(printed, coding);
  return icd && (icd.version === 9 ? icd9Position(icd.code) : icd10Position(icd));
}
