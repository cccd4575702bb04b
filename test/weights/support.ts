import type { Coding } from "../../src/codes/vocabulary.ts";
import type { Cohort } from "../../src/cohort/cohort.ts";
import type { ResolveOptions } from "../../src/weights/options.ts";
import { cohortOfBaskets } from "../support/cohorts.ts";
import { resolveWeights } from "../support/stages.ts";

/** One visit with these printed items. */
export function cohortWith(codes: string[], system: Coding["system"], coding: Partial<Coding> = {}) {
  const cohort = cohortOfBaskets([codes], system);
  Object.assign(cohort.vocabulary.coding, coding);
  return cohort;
}

/** The result, with its arrays keyed by code, and its notices. */
export async function weigh(cohort: Cohort, options: ResolveOptions = {}) {
  const notices: string[] = [];
  const result = await resolveWeights(cohort, { ...options, onNotice: (notice) => notices.push(notice) });
  const byCode = (values) => Object.fromEntries(cohort.vocabulary.codes.map((code, item) => [code, values?.[item]]));
  return {
    ...result,
    weight: byCode(result.values),
    source: byCode(result.sources),
    share: byCode(result.shares),
    notices: notices.join("\n"),
  };
}
