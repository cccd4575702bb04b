import { selectCodes } from "../codes/selection.ts";
import type { Task } from "../support/task.ts";
import { type Cohort, patientCount, visitCount } from "./cohort.ts";
import { indexVisits, visitTests } from "./filter.ts";
import { withFollowUp } from "./follow-up.ts";
import type { CohortFilter, FollowUpOptions } from "./options.ts";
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
function markStudied(cohort: Cohort, filter: CohortFilter & Task): Cohort {
  const isStudied = stepTest(cohort, filter);
  if (!isStudied) return cohort;
  const studied = new Uint8Array(visitCount(cohort));
  for (let patient = 0, visit = 0; patient < patientCount(cohort); patient++) {
    for (; visit < cohort.patientStarts[patient + 1]; visit++) studied[visit] = Number(isStudied(visit, patient));
  }
  return { ...cohort, studied };
}

/** Whole histories, with the visits that the filters choose marked as `studied`, and with their follow-up. */
export function followCohort(histories: Cohort, options: FollowUpOptions & Task): Cohort {
  return withFollowUp(markStudied(histories, options), options);
}

/** Of a followed cohort, the visits that are `studied` and all before them: without those, an old disease would pass for new. */
export function studyOf(cohort: Cohort, { indexDisease }: CohortFilter): Cohort {
  const { studied, patientStarts } = cohort;
  if (!studied) return cohort;
  const ends = patientStarts.subarray(1).map((end, patient) => {
    let visit = end;
    while (visit > patientStarts[patient] && !studied?.[visit - 1]) visit--;
    return visit > patientStarts[patient] ? visit : 0;
  });
  const isIndex = indexDisease === undefined ? undefined : selectCodes(indexDisease, cohort.vocabulary, "indexDisease");
  return selectVisits({ ...cohort, isIndex }, (visit, patient) => visit < ends[patient]);
}

/** Without the visits that are only history. */
export function studiedPart(cohort: Cohort): Cohort {
  const { studied } = cohort;
  return studied ? selectVisits(cohort, (visit) => studied[visit] === 1) : cohort;
}
