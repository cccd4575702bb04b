import { CLINICAL, KindFinder } from "../codes/kinds.ts";
import { isBroughtAlong } from "../codes/traits.ts";
import type { Coding } from "../codes/vocabulary.ts";
import { ADMISSION_UNKNOWN, AROSE_IN_STAY, type Cohort } from "../cohort/cohort.ts";
import type { PredictorParts } from "./types.ts";

/** Fewer flagged records than this say less than the official lists do. */
const LEAST_FLAGGED = 30;
/** Below this share, those that are flagged as having arisen are mostly slips. */
const LEAST_ARISING_SHARE = 0.05;

/** By printed code, for those with enough present-on-admission flags: whether the disease arises during stays. */
export function arisingInStays(
  { admissionFlags, items, vocabulary }: Cohort,
  codes: string[],
): PredictorParts["arisesInStay"] {
  if (!admissionFlags) return undefined;
  const [flagged, arose] = [0, 0].map(() => new Int32Array(vocabulary.codes.length));
  for (let i = 0; i < items.length; i++) {
    if (admissionFlags[i] !== ADMISSION_UNKNOWN) flagged[items[i]]++;
    if (admissionFlags[i] === AROSE_IN_STAY) arose[items[i]]++;
  }
  const known = new Set(codes);
  return vocabulary.codes.flatMap((code, item): [string, boolean][] =>
    known.has(code) && flagged[item] >= LEAST_FLAGGED
      ? [[code, arose[item] >= LEAST_ARISING_SHARE * flagged[item]]]
      : [],
  );
}

/**
 * Gives a function that clears, in a mask by item, what can be no complication of a history: a status or a cause, one of its
 * own diseases under another code, and within a stay what the patient must have brought along.
 */
export function createComplicationFilter(
  codes: readonly string[],
  coding: Coding,
  predictor?: Pick<PredictorParts, "question" | "arisesInStay">,
): (eligible: Uint8Array, history: Iterable<number>) => void {
  const kinds = new KindFinder({ codes: [...codes], coding });
  const byFlags = new Map(predictor?.arisesInStay);
  const isInStay = predictor?.question.target === "same-visit";
  const canArise = (code: string): boolean => !isInStay || (byFlags.get(code) ?? !isBroughtAlong(code, coding));
  const never = [...codes.keys()].filter((item) => kinds.isContext(item) || !canArise(codes[item]));
  const restatements: number[][] = [];
  const restatementsOf = (had: number): number[] =>
    kinds.isContext(had)
      ? []
      : [...codes.keys()].filter(
          (item) => Math.min(kinds.between(had, item), kinds.between(item, had)) !== CLINICAL && !kinds.isContext(item),
        );
  return (eligible, history) => {
    for (const item of never) eligible[item] = 0;
    for (const had of history) {
      if (had < 0) continue;
      restatements[had] ??= restatementsOf(had);
      for (const item of restatements[had]) eligible[item] = 0;
    }
  };
}
