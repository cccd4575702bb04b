export type IcdVersion = 9 | 10;

export const BUILT_IN_GROUPS = ["ccs", "ccsr", "charlson", "elixhauser"] as const;
export type BuiltInGroup = (typeof BUILT_IN_GROUPS)[number];

export function isBuiltIn(group: string | undefined): group is BuiltInGroup {
  return BUILT_IN_GROUPS.includes(group as BuiltInGroup);
}

/** Whether items are groups, and not codes or their categories. */
export function isGrouped({ group }: Coding): boolean {
  return group !== "category" && group !== "code";
}

/** Whether the items are codes of both versions, so that nothing may be compared across them. */
export function keepsVersionsApart(coding: Coding): boolean {
  return coding.system === "mixed" && !isGrouped(coding);
}

/** How recorded codes became items: enough to turn a code typed later into the same item. Plain data. */
export interface Coding {
  /** That of the items. With `mixed`, they are printed `icd9:V10` and `icd10:V10`. With `none` they are opaque text. */
  system: "icd9" | "icd10" | "mixed" | "none";
  /** With `file`, items are the group labels of `grouper`. */
  group: "category" | "code" | "file" | BuiltInGroup;
  /** Pairs of a code and one of its groups. */
  grouper?: [code: string, group: string][];
  /** Full codes that were named in an option, and so are kept apart from their category. */
  keptApart?: string[];
  /** Diseases that the user named, each with its codes, ranges and patterns. */
  defined?: [name: string, codes: string[]][];
  /** Whether the records had codes of the other ICD version, which were converted. */
  isConverted?: boolean;
}

/** The items of a cohort. An item's number is its index in `codes`. */
export interface Vocabulary {
  coding: Coding;
  /** As printed, in the order of the ICD list. */
  codes: string[];
  /** Names that came with the data or from the user, by printed code. */
  names?: Map<string, string>;
  /** Present where the records have no patient ids: the names from their rows, each of which may be one patient's. */
  unattributedNames?: Map<string, string>;
}

const GROUPINGS = {
  category: "by category",
  code: "by full code",
  file: "in groups that were given",
  ccs: "in the categories of the CCS",
  ccsr: "in the categories of the CCSR",
  charlson: "in Charlson's conditions",
  elixhauser: "in Elixhauser's conditions",
};
const SYSTEMS = { icd9: "ICD-9", icd10: "ICD-10", mixed: "ICD-9 and ICD-10", none: "not ICD, and taken as text" };

/** Such as "ICD-10, by category". */
export function describeCoding({ system, group, isConverted }: Coding): string {
  if (system === "none" && group === "code") return SYSTEMS.none;
  return `${isConverted ? "converted to " : ""}${SYSTEMS[system]}, ${GROUPINGS[group]}`;
}
