import { FEMALE, MALE, UNKNOWN_SEX } from "../../cohort/cohort.ts";
import { isUnknown, wordOf, wordReader } from "./text.ts";

// 1 and 2 are those of ISO 5218, CMS and China's front page; 8507 and 8532 are OMOP's.
const readSex = wordReader([
  [FEMALE, "f female woman women girl w mujer femenino femenina fem 女 女性 2 8532"],
  [MALE, "m male man men boy h v hombre varon masculino masc 男 男性 1 8507"],
  [UNKNOWN_SEX, "o x i other otro indeterminate intersex nonbinary unknowninvalid 0 3 9 8551 8521 8570"],
]);

/** FEMALE, MALE or UNKNOWN_SEX; undefined for a spelling that is not known. */
export function parseSex(raw: string): number | undefined {
  return readSex(raw) ?? (isUnknown(raw) ? UNKNOWN_SEX : undefined);
}

/**
 * Reads a column's distinct values together: M beside H or V is Spanish for a woman, as 3 without any 2 is in Brazil, and a column of 0 and 1 does
 * not say which is which.
 */
export function parseSexes(values: readonly string[]): (number | undefined)[] {
  const words = new Set(values.map((value) => wordOf(value.replace(/\.0+$/, ""))));
  const isSpanish = (words.has("h") || words.has("v")) && !words.has("f");
  const isFlag = words.has("0") && words.has("1") && !words.has("2");
  const isBrazilian = words.has("3") && !words.has("2") && values.every((value) => !/\p{L}/u.test(value));
  return values.map((value) => {
    if (isBrazilian && /^\s*3(?:\.0+)?\s*$/.test(value)) return FEMALE;
    if (isFlag && /^\s*[01](?:\.0+)?\s*$/.test(value)) return undefined;
    return isSpanish && wordOf(value) === "m" ? FEMALE : parseSex(value);
  });
}
