import type { Coding } from "../../codes/vocabulary.ts";

/** Starts a term that belongs to the matching code of the other ICD version. */
export const BORROWED = "~";

/** What finding a disease needs of a model. */
export interface SearchableModel {
  coding: Coding;
  diseases: readonly { code: string; name: string; patients: number; isDisease: boolean }[];
  /** By disease: its subcodes' titles and its inclusion terms, with tabs between them. `withTerms` adds these. */
  terms?: readonly string[];
}

/** A disease that typed text may mean. */
export interface Match {
  /** Its index among the model's diseases. */
  disease: number;
  /** The subcode's title or inclusion term that matched, where the disease's own name did not. */
  term?: string;
  /**
   * `named`: the text says nearly all of one of its names. `likely`: it says a part of its title, or starts its code.
   * `possible`: a part of a term, a misspelling, or a name without some word that was typed. Never taken unasked.
   */
  certainty: "named" | "likely" | "possible";
}
