import { selectCodes } from "../codes/selection.ts";
import { DAYS_A_YEAR, periodOf } from "../support/duration.ts";
import type { Task } from "../support/task.ts";
import { type Cohort, NO_DAY, patientCount, visitCount } from "./cohort.ts";
import { indexVisits, visitTests } from "./filter.ts";
import type { CohortFilter } from "./options.ts";
import { selectVisits, type VisitTest } from "./select.ts";

/**
 * The visits at which a step may begin or end, or nothing without a filter. Follow-up starts at the index disease,
 * since choosing patients by what they get later would bias every earlier step.
 */
function stepTest(cohort: Cohort, filter: CohortFilter & Task): VisitTest | undefined {
  const tests = visitTests(cohort, filter).map(({ keeps }) => keeps);
  if (filter.indexDisease !== undefined) {
    const firstVisits = indexVisits(cohort, filter.indexDisease, filter);
    tests.push((visit, patient) => visit >= firstVisits[patient]);
  }
  return tests.length === 0 ? undefined : (visit, patient) => tests.every((keeps) => keeps(visit, patient));
}

/** The cohort with the visits that the filter chooses marked as `studied`. Without a filter, itself. */
export function markStudied(cohort: Cohort, filter: CohortFilter & Task): Cohort {
  const isStudied = stepTest(cohort, filter);
  if (!isStudied) return cohort;
  const studied = new Uint8Array(visitCount(cohort));
  for (let patient = 0, visit = 0; patient < patientCount(cohort); patient++) {
    for (; visit < cohort.patientStarts[patient + 1]; visit++) studied[visit] = Number(isStudied(visit, patient));
  }
  return { ...cohort, studied };
}

/** Follow-up ends with the filters, so a death beyond them is as unknown as the visits that came before it. */
function deathsWithin(cohort: Cohort, ends: Int32Array, { until, maxAge }: CohortFilter): Int32Array | undefined {
  const { deathDays, days, ages, patientStarts } = cohort;
  if (!days) return deathDays;
  const endDay = until === undefined ? NO_DAY : periodOf(until)[1];
  return deathDays?.map((death, patient) => {
    const last = ends[patient] - 1;
    if (last < 0 || death <= days[last]) return death;
    const isTooOld = ages && maxAge !== undefined && ages[last] + (death - days[last]) / DAYS_A_YEAR >= maxAge + 1;
    return isTooOld || death >= endDay || ends[patient] < patientStarts[patient + 1] ? NO_DAY : death;
  });
}

/**
 * The visits that the filter chooses, marked as `studied`, with all that came before them: without that, an old disease
 * would pass for new. Without a filter, the cohort itself.
 */
export function studyOf(cohort: Cohort, filter: CohortFilter): Cohort {
  const chosen = markStudied(cohort, { ...filter, onNotice: undefined });
  if (chosen === cohort) return cohort;
  const { studied, patientStarts } = chosen;
  const ends = patientStarts.subarray(1).map((end, patient) => {
    let visit = end;
    while (visit > patientStarts[patient] && !studied?.[visit - 1]) visit--;
    return visit > patientStarts[patient] ? visit : 0;
  });
  const { indexDisease } = filter;
  const isIndex = indexDisease === undefined ? undefined : selectCodes(indexDisease, cohort.vocabulary, "indexDisease");
  const marked = { ...chosen, isIndex, deathDays: deathsWithin(cohort, ends, filter) };
  return selectVisits(marked, (visit, patient) => visit < ends[patient]);
}

/** Without the visits that are only history. */
export function studiedPart(cohort: Cohort): Cohort {
  const { studied } = cohort;
  return studied ? selectVisits(cohort, (visit) => studied[visit] === 1) : cohort;
}
