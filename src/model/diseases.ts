import { namesOf } from "../codes/titles.ts";
import { chapterOf, isDisease } from "../codes/traits.ts";
import { type Cohort, type CohortSummary, patientsByItem } from "../cohort/cohort.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import { tally } from "../support/typed-arrays.ts";
import type { ItemWeights } from "../weights/item-weights.ts";
import type { Disease } from "./model.ts";

/**
 * Each item of 11 or more patients that is not excluded, and those of `alsoNeeded`. A rarer one may be stray text about
 * one patient.
 */
export function describeDiseases(
  cohort: Cohort,
  weights: ItemWeights,
  alsoNeeded: readonly string[],
  excluded: Uint8Array,
): Disease[] {
  const { codes, coding, names: given = [], unattributedNames } = cohort.vocabulary;
  const patients = patientsByItem(cohort);
  const needed = new Set(alsoNeeded);
  const isKept = (item: number): boolean =>
    (patients[item] >= SMALLEST_GROUP && !excluded[item]) || needed.has(codes[item]);
  const sharable = new Map([...given].filter(([code, name]) => unattributedNames?.get(code) !== name));
  const names = namesOf({ codes, coding, names: sharable }, isKept);
  return codes.flatMap((code, item) => {
    if (!isKept(item)) return [];
    return {
      code,
      name: names[item],
      chapter: chapterOf(code, coding),
      patients: patients[item],
      weight: weights.values?.[item] ?? 1,
      weightSource: weights.sources?.[item],
      isDisease: isDisease(code, coding),
    };
  });
}

/** The excluded codes are not counted, or a report would take them for codes too rare to show. */
export function summaryWithout({ summary, items }: Cohort, excluded: Uint8Array): CohortSummary {
  if (!excluded.includes(1)) return summary;
  const present = tally(items, excluded.length).filter((diagnoses, item) => diagnoses > 0 && !excluded[item]);
  return { ...summary, codes: present.length };
}
