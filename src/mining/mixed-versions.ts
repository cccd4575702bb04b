import { type Coding, keepsVersionsApart } from "../codes/vocabulary.ts";

/** What no measure of a rule allows for, where both ICD versions are in use and no grouper unites them. */
export function mixedVersionsCaution(coding: Coding): string | undefined {
  if (!keepsVersionsApart(coding)) return undefined;
  return (
    "Codes of one ICD version go together merely by their era, which raises lifts and odds ratios, and a rule " +
    "across versions may name one disease twice."
  );
}
