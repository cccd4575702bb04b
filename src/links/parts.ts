import { canonicalOrder } from "../cohort/canonical-order.ts";
import { type Cohort, visitCount } from "../cohort/cohort.ts";
import { collectGarbage } from "../support/memory.ts";
import type { Task } from "../support/task.ts";
import type { Design } from "./designs.ts";
import { episodesOf } from "./episodes.ts";
import { STEPS_BY_MEASURE } from "./make-steps.ts";
import { indexRecords, type RecordIndex } from "./record-index.ts";

/** Following this many takes about 600 MB. */
const VISITS_A_PART = 3_200_000;

export function partCount(cohort: Cohort, visitsAPart = VISITS_A_PART): number {
  return Math.ceil(visitCount(cohort) / visitsAPart);
}

/**
 * A cohort's patients, dealt out evenly so that only one part's steps are in memory at a time. Patients are compared within
 * their part, as within any stratum, and what is counted adds up over the parts.
 */
export interface Parts {
  count: number;
  each(work: (index: RecordIndex, isLast: boolean) => Promise<void>): Promise<void>;
}

export function partsOf(cohort: Cohort, design: Design, task: Task, visitsAPart?: number): Parts {
  const count = partCount(cohort, visitsAPart);
  async function indexOf(patients?: Int32Array): Promise<RecordIndex> {
    const episodes = await episodesOf(cohort, design, task, patients);
    return indexRecords(episodes, STEPS_BY_MEASURE[design.measure](episodes));
  }
  if (count <= 1) {
    const whole = indexOf();
    return { count: 1, each: async (work) => work(await whole, true) };
  }
  // Not by id, which would make the result depend on it.
  const order = canonicalOrder(cohort);
  return {
    count,
    async each(work) {
      for (let part = 0; part < count; part++) {
        // V8 does not count shared arrays, and would let those of every part pile up.
        collectGarbage();
        await work(await indexOf(order.filter((_, place) => place % count === part).sort()), part === count - 1);
      }
    },
  };
}
