export type IcdVersion = 9 | 10;

/** How recorded codes became items: enough to turn a code typed later into the same item. Plain data. */
export interface Coding {
  /** With `mixed`, items are printed `icd9:V10` and `icd10:V10`. With `none` they are opaque text. */
  system: "icd9" | "icd10" | "mixed" | "none";
  /** With `file`, items are the group labels of `grouper`. */
  group: "category" | "code" | "file";
  /** Pairs of a code and its group. */
  grouper?: [code: string, group: string][];
  /** Full codes that were named in an option, and so are kept apart from their category. */
  keptApart?: string[];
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
