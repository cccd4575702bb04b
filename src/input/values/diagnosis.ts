import type { IcdVersion } from "../../codes/vocabulary.ts";
import { ADMISSION_UNKNOWN, AROSE_IN_STAY, PRESENT_ON_ADMISSION } from "../../cohort/cohort.ts";
import { isUnknown, parseNumber, parseOptionalNumber, wordOf, wordReader } from "./text.ts";

/** 9 or 10; 0 where none is stated; undefined for anything else, such as SNOMED. CMS writes ICD-10 as 0. */
export function parseIcdVersion(raw: string): IcdVersion | 0 | undefined {
  const version = /^(?:icd|cie|cim|v)?(0?9|10|0)(?:cm|ca|am|gm|es|mc|who|dx)?$/.exec(wordOf(raw.replace(/\.0+$/, "")));
  if (version) return version[1].endsWith("9") ? 9 : 10;
  return isUnknown(raw) ? 0 : undefined;
}

const readRank = wordReader([
  [1, "p primary principal main primario yes y true 主要诊断 主诊断 主要 是"],
  [2, "s secondary other additional comorbidity secundario no n false 其他诊断 次要诊断 其他 次要 否"],
]);

/** A number, lowest for the main diagnosis. NaN where it is not known, and undefined where the text is no rank. */
export function parseRank(raw: string): number | undefined {
  return parseOptionalNumber(raw) ?? readRank(raw);
}

const readFlag = wordReader([
  [PRESENT_ON_ADMISSION, "y yes true t present s si 有 是"],
  [AROSE_IN_STAY, "n no false f notpresent 无 否"],
]);

/**
 * Reads a column's distinct present-on-admission flags together: 1 is "exempt" beside CMS's Y and N, and "yes" beside
 * 0 or beside the 4 that China's front page has for "no".
 */
export function parseAdmissionFlags(values: readonly string[]): number[] {
  const hasWords = values.some((value) => readFlag(value) !== undefined);
  return values.map((value) => {
    const number = hasWords ? undefined : parseNumber(value);
    if (number === 1) return PRESENT_ON_ADMISSION;
    return number === 0 || number === 4 ? AROSE_IN_STAY : (readFlag(value) ?? ADMISSION_UNKNOWN);
  });
}

/** Stands in for the code of a row that holds a procedure or a drug. */
export const NO_DIAGNOSIS = "\0";

/** Whether a row's type of code is that of a diagnosis. Undefined where the word is not known. */
export function isDiagnosisType(raw: string): boolean | undefined {
  const word = wordOf(raw);
  if (
    /^(?:icd\d*(?:cm)?)?(?:proc|p[rx]$|pcs|sg$|surg|oper|opcs|ops$|cpt|hcpcs|drg|drug|medic|rx|ndc|atc|lab|loinc|手术|药)/.test(
      word,
    )
  )
    return false;
  return (
    /^(?:icd\d*(?:cm)?)?(?:dx|diag|dgns|condition|诊断)|^(?:icd|ci[em])\d*(?:cm|gm|ca|am)?$/.test(word) || undefined
  );
}
