import { categoryOf, type IcdCode } from "./icd.ts";
import { FEMALE, MALE, UNKNOWN_SEX } from "./sexes.ts";
import { shippedTable } from "./shipped-tables.ts";
import { nearestEntry, valueAt } from "./table.ts";

/**
 * How ICD-9-CM or ICD-10-CM, in any of its years, lists a code.
 *
 * - `complete`: it can be billed, as 038.9 can and 389 cannot.
 * - `heading`: it is a category or subcategory, of those or of another edition.
 * - `extended`: it is a complete code with more characters, as national editions have.
 * - `category`: only its category is listed.
 */
export type Listing = "complete" | "heading" | "extended" | "category" | "unlisted";

export function listingOf(icd: IcdCode): Listing {
  const category = categoryOf(icd).code;
  const listed = valueAt(shippedTable("whole", icd.version), category);
  if (listed === undefined) return "unlisted";
  const endings = `${listed} `;
  const ending = `.${icd.code.slice(category.length)}`;
  if (endings.includes(`${ending} `)) return "complete";
  if (ending === "." || endings.includes(ending)) return "heading";
  for (let length = 1; length < ending.length; length++) {
    if (endings.includes(`${ending.slice(0, length)} `)) return "extended";
  }
  return "category";
}

/** FEMALE or MALE where the Medicare Code Editor allows every code under this one to that sex alone, else UNKNOWN_SEX. */
export function sexLimit({ version, code }: IcdCode): number {
  const sex = nearestEntry(shippedTable("sex", version), code)?.value;
  return sex === "F" ? FEMALE : sex === "M" ? MALE : UNKNOWN_SEX;
}

/** In whole years, both included. */
export type AgeLimits = readonly [youngest: number, oldest: number];

export const ANY_AGE: AgeLimits = [0, Number.POSITIVE_INFINITY];

/** The ages at which the Medicare Code Editor allows any code under this one. */
export function ageLimits({ version, code }: IcdCode): AgeLimits {
  const limits = nearestEntry(shippedTable("age", version), code)?.value;
  if (!limits) return ANY_AGE;
  const [youngest, oldest] = limits.split("-");
  return [Number(youngest), oldest ? Number(oldest) : ANY_AGE[1]];
}

/** Whether an official list has the code itself, as one that can be billed or as a heading. */
export function isListed(icd: IcdCode | undefined): boolean {
  return icd !== undefined && ["complete", "heading"].includes(listingOf(icd));
}
