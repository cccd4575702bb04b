import { icdOfPrinted } from "../codes/icd.ts";
import { shippedTable } from "../codes/shipped-tables.ts";
import { nearestEntry } from "../codes/table.ts";
import { isBroughtAlong } from "../codes/traits.ts";
import type { Vocabulary } from "../codes/vocabulary.ts";
import { ADMISSION_UNKNOWN, type Cohort, PRESENT_ON_ADMISSION } from "../cohort/cohort.ts";
import { basketsOf } from "../mining/baskets.ts";
import type { NumberColumn } from "../output/table.ts";
import { type Condition, conditions, INDICES } from "./indices.ts";

/** By item: the places of its conditions. Each code is looked up in its own version, and never converted. */
function conditionsByItem({ codes, coding }: Vocabulary, all: Condition[]): number[][] {
  return codes.map((code) => {
    const icd = icdOfPrinted(code, coding);
    return INDICES.flatMap((index) => {
      const labels = icd && nearestEntry(shippedTable(index, icd.version), icd.code)?.value.split(" ");
      return (labels ?? []).map((label) => all.findIndex((each) => each.index === index && each.label === label));
    });
  });
}

/** Whether a diagnosis was there on admission. One without a flag was, if it is chronic or exempt from the flag. */
function wasPresent({ admissionFlags, items, vocabulary }: Cohort): (diagnosis: number) => boolean {
  const brought: boolean[] = [];
  return (diagnosis) => {
    const [flag, item] = [admissionFlags?.[diagnosis], items[diagnosis]];
    if (flag !== ADMISSION_UNKNOWN) return flag === PRESENT_ON_ADMISSION;
    brought[item] ??= isBroughtAlong(vocabulary.codes[item], vocabulary.coding);
    return brought[item];
  };
}

/** The three scores of each patient or visit, then a column of 0 and 1 for each condition. It needs full codes. */
export function comorbidityColumns(cohort: Cohort, basket: "patient" | "visit", onAdmission: boolean): NumberColumn[] {
  const all = conditions();
  const byItem = conditionsByItem(cohort.vocabulary, all);
  const { starts, items } = basketsOf(cohort, basket);
  const rows = starts.length - 1;
  const counts = onAdmission ? wasPresent(cohort) : undefined;
  const had = all.map(() => new Uint8Array(rows));
  for (let row = 0; row < rows; row++) {
    for (let i = starts[row]; i < starts[row + 1]; i++) {
      const own = byItem[items[i]];
      if (own.length > 0 && counts?.(i) !== false) for (let k = 0; k < own.length; k++) had[own[k]][row] = 1;
    }
  }
  const [charlson, quan, elixhauser] = [0, 0, 0].map(() => new Int32Array(rows));
  for (const [place, { index, weight, laterWeight, graver }] of all.entries()) {
    const [score, own, worse] = [index === "charlson" ? charlson : elixhauser, had[place], had[graver]];
    for (let row = own.indexOf(1); row >= 0; row = own.indexOf(1, row + 1)) {
      if (worse?.[row]) continue;
      score[row] += weight;
      quan[row] += laterWeight;
    }
  }
  const named = {
    charlson,
    charlson_quan: quan,
    elixhauser,
    ...Object.fromEntries(all.map(({ index, label }, place) => [`${index}_${label}`, had[place]])),
  };
  return Object.entries(named).map(([name, values]) => ({ name, kind: "number", values }));
}
