import { parseIcd } from "../../codes/icd.ts";
import { isListed, listingOf } from "../../codes/official.ts";

// Other code systems have values that are spelled like ICD codes. Only the official lists tell them apart.

/** Each distinct code of a column, with its rows. */
export type CodeCounts = Map<string, number>;

const MORPHOLOGY = /^M-?[89]\d{3}(?:\d?\/\d|[0-369])$/i;
const ATC = /^[ABCDGHJLMNPRSV]\d\d[A-Z]{2}(?:\d\d)?$/i;
const CPT = /^\d{5}$/;
const CPT_VISIT = /^99[2-4]\d\d$/;
const HCPCS = /^[A-EGHJ-MP-V]\d{4}$/i;

/** The Read codes of British general practice fill their five places with dots. */
export function isReadCode(text: string): boolean {
  return /^[A-Za-z\d][A-Za-z\d.]{3}\.(?:\d\d)?$/.test(text) && !/^\w\d\d\.\d/.test(text) && !/^\d{4}\.\d\d$/.test(text);
}

function rowsWhere(counts: CodeCounts, passes: (code: string) => boolean): number {
  return counts.entries().reduce((rows, [code, count]) => (passes(code) ? rows + count : rows), 0);
}

/**
 * The codes of a column that are procedures, drugs or tumour morphologies. `either` are those that may be such, and are
 * diagnoses too.
 */
export function findLookAlikes(counts: CodeCounts, isDotted: boolean): { others: string[]; either: string[] } {
  const codes = [...counts.keys()];
  const others = codes.filter(
    (code) => code.length > 4 && (MORPHOLOGY.test(code) || ATC.test(code)) && !isListed(parseIcd(code, 10)),
  );
  const numbers = codes.filter((code) => CPT.test(code));
  const unlisted = new Set(numbers.filter((code) => !isListed(parseIcd(code, 9))));
  // Few numbers of five digits are ICD-9 codes, so where many are not, the rest are so only by chance.
  const areProcedures =
    3 * rowsWhere(counts, (code) => unlisted.has(code)) > rowsWhere(counts, (code) => CPT.test(code));
  const hasDiagnoses = numbers.length < codes.length;
  const procedures =
    hasDiagnoses && areProcedures ? numbers : [...unlisted].filter((code) => isDotted || CPT_VISIT.test(code));
  if (procedures.length === 0) return { others, either: [] };
  const supplies = codes.filter((code) => HCPCS.test(code));
  const either = supplies.filter((code) => isListed(parseIcd(code, 10)));
  return {
    others: [...others, ...procedures, ...supplies.filter((code) => isDotted || !either.includes(code))],
    either,
  };
}

/** Of undotted ICD-9 codes that are mostly written in full: those that are whole codes only with zeros before them. */
export function findLostZeros(counts: CodeCounts): [written: string, whole: string][] {
  const numbers = [...counts.keys()].filter((code) => /^\d+$/.test(code));
  if (numbers.some((code) => code[0] === "0") || !numbers.some((code) => code.length > 3)) return [];
  const isWhole = (code: string): boolean => code.length < 6 && listingOf({ version: 9, code }) === "complete";
  const partial = numbers.filter((code) => !isWhole(code));
  const padded = partial.flatMap((code): [string, string][] => {
    const wholes = [`0${code}`, `00${code}`].filter(isWhole);
    return wholes.length > 0 ? [[code, wholes.join("-or-")]] : [];
  });
  return padded.length >= 2 && padded.length >= 0.75 * partial.length ? padded : [];
}
