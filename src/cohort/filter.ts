import type { CodeList } from "../codes/ranges.ts";
import { selectCodes } from "../codes/selection.ts";
import { sexNamed } from "../codes/sexes.ts";
import { periodOf } from "../support/duration.ts";
import { SequelaError } from "../support/errors.ts";
import { checkFits } from "../support/memory.ts";
import type { Task } from "../support/task.ts";
import { counted, withCommas } from "../support/wording.ts";
import { type Cohort, patientCount, visitCount } from "./cohort.ts";
import type { CohortFilter } from "./options.ts";
import { REPEATED, selectVisits, type VisitTest } from "./select.ts";
import { required } from "./strata.ts";

const REASONS = {
  sex: "not of the chosen sex",
  age: "outside the chosen ages",
  period: "outside the chosen period",
  indexDisease: "of a patient without the index disease",
};

function ageTest(cohort: Cohort, { minAge, maxAge }: CohortFilter): VisitTest | undefined {
  if (minAge === undefined && maxAge === undefined) return undefined;
  const [least, most] = [minAge ?? 0, maxAge ?? Number.POSITIVE_INFINITY];
  const ages = required(cohort.ages, minAge === undefined ? "maxAge" : "minAge", "age");
  return (visit) => ages[visit] >= least && ages[visit] < most + 1;
}

function sexTest(cohort: Cohort, { sex }: CohortFilter): VisitTest | undefined {
  if (sex === undefined) return undefined;
  const wanted = sexNamed(sex);
  const sexes = required(cohort.sexes, "sex", "sex");
  return (_visit, patient) => sexes[patient] === wanted;
}

function periodTest(cohort: Cohort, { since, until }: CohortFilter): VisitTest | undefined {
  if (since === undefined && until === undefined) return undefined;
  const start = since === undefined ? -Infinity : periodOf(since)[0];
  const end = until === undefined ? Infinity : periodOf(until)[1];
  const days = required(cohort.days, since === undefined ? "until" : "since", "date");
  return (visit) => days[visit] >= start && days[visit] < end;
}

/** The tests of age, sex and period that the filter asks for, each with the reason under which it excludes. */
export function visitTests(cohort: Cohort, filter: CohortFilter): { keeps: VisitTest; reason: string }[] {
  return [
    { keeps: sexTest(cohort, filter), reason: REASONS.sex },
    { keeps: ageTest(cohort, filter), reason: REASONS.age },
    { keeps: periodTest(cohort, filter), reason: REASONS.period },
  ].flatMap(({ keeps, reason }) => (keeps ? [{ keeps, reason }] : []));
}

/** For each patient, the first visit with an index disease, or the number of visits in the cohort if there is none. */
export function indexVisits(cohort: Cohort, indexDisease: CodeList, task: Task): Int32Array {
  const { patientStarts, visitStarts, items } = cohort;
  const isIndex = selectCodes(indexDisease, cohort.vocabulary, "indexDisease", task);
  const visits = new Int32Array(patientCount(cohort)).fill(visitCount(cohort));
  for (let patient = 0; patient < visits.length; patient++) {
    for (let visit = patientStarts[patient + 1] - 1; visit >= patientStarts[patient]; visit--) {
      for (let i = visitStarts[visit]; i < visitStarts[visit + 1]; i++) if (isIndex[items[i]]) visits[patient] = visit;
    }
  }
  return visits;
}

type FilterOptions = CohortFilter & Task & { memoryLimit?: number };

/** The cohort that the filter leaves, which may be empty, with each exclusion counted. Without a filter, itself. */
export function narrowCohort(cohort: Cohort, filter: FilterOptions): Cohort {
  let kept = cohort;
  function keep(keeps: VisitTest, reason: string): void {
    const bytes = 5 * kept.items.length + 20 * visitCount(kept);
    checkFits("Filtering the patients", bytes, "filter the input beforehand", filter.memoryLimit);
    kept = selectVisits(kept, keeps, reason);
  }
  // A test reads the arrays of the cohort that it was made for, so each is made anew on what the last one left.
  for (let i = 0; i < visitTests(cohort, filter).length; i++) {
    const { keeps, reason } = visitTests(kept, filter)[i];
    keep(keeps, reason);
  }
  if (filter.indexDisease === undefined) return kept;
  const firstVisits = indexVisits(kept, filter.indexDisease, filter);
  const never = visitCount(kept);
  keep((_visit, patient) => firstVisits[patient] < never, REASONS.indexDisease);
  return kept;
}

/** `narrowCohort`, with a notice of what is left. Refuses a filter that leaves nothing. */
export function filterCohort(cohort: Cohort, filter: FilterOptions): Cohort {
  const kept = narrowCohort(cohort, filter);
  if (kept === cohort) return cohort;
  const losses = Object.entries(kept.summary.excluded)
    .filter(([reason, count]) => reason !== REPEATED && count > (cohort.summary.excluded[reason] ?? 0))
    .map(([reason, count]) => `${withCommas(count)} ${reason}`);
  const leftOut = losses.length === 0 ? "" : ` Diagnoses left out: ${losses.join("; ")}.`;
  if (patientCount(kept) === 0) throw new SequelaError(`The filters leave no patient, so widen them.${leftOut}`);
  const patients = `${withCommas(patientCount(kept))} of ${counted(patientCount(cohort), "patient")}`;
  filter.onNotice?.(`The filters keep ${patients}.${leftOut}`);
  return kept;
}

/** Whether a filter has taken visits out of histories, or chosen patients by what they were to get. */
export function isFilteredInTime({ summary: { excluded } }: Cohort): boolean {
  return [REASONS.age, REASONS.period, REASONS.indexDisease].some((reason) => excluded[reason] > 0);
}
