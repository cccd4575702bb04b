import { ICD_VERSIONS, icdOfPrinted } from "../codes/icd.ts";
import { excludedItems } from "../codes/selection.ts";
import { isDisease } from "../codes/traits.ts";
import { keepsVersionsApart } from "../codes/vocabulary.ts";
import { AROSE_IN_STAY, type Cohort, patientCount, patientsByItem, visitCount } from "../cohort/cohort.ts";
import { requiredFollowUp } from "../cohort/follow-up.ts";
import type { CohortFilter } from "../cohort/options.ts";
import { required } from "../cohort/strata.ts";
import type { Task } from "../support/task.ts";
import type { Measure } from "./link.ts";
import type { LinkOptions } from "./options.ts";

/** Which comparison to make, and which diagnoses to follow through it. */
export interface Design {
  measure: Measure;
  /** Follows one ICD version alone. */
  version?: number;
  /** By item: IGNORED, COUNTED or FOLLOWED. */
  roles: Uint8Array;
  /** The first records of the followed items in the whole cohort. */
  mostRecords: number;
  withinDays?: number;
  washoutDays: number;
}

export const IGNORED = 0;
/** Counts as an earlier diagnosis, but is in no link. */
const COUNTED = 1;
export const FOLLOWED = 2;

type Options = LinkOptions & CohortFilter & Task;

/** The comparisons that the data allows. */
function measuresOf(cohort: Cohort): Measure[] {
  const measures: Measure[] = [];
  if (cohort.order !== "none" && visitCount(cohort) > patientCount(cohort))
    measures.push(cohort.followUp ? "rate" : "later");
  if (cohort.admissionFlags?.includes(AROSE_IN_STAY)) measures.push("stay");
  return measures;
}

/** Why there is no design, and what would help. */
export function whyUnordered(cohort: Cohort): string {
  const cause =
    visitCount(cohort) > patientCount(cohort)
      ? "nothing puts a patient's visits in order"
      : "no patient has more than one visit";
  return (
    `This data has no order in time: ${cause}, and no diagnosis is flagged as arising during a stay. ` +
    "Links need a column in the role patient_id, with one in the role date or visit_order, " +
    "or present-on-admission flags. For diseases that go together, use sequela mine."
  );
}

function rolesOf(cohort: Cohort, patientCounts: Int32Array, minCount: number, options: Options): Uint8Array {
  const { codes, coding } = cohort.vocabulary;
  const { exclude, diseasesOnly } = options;
  const isExcluded = excludedItems(cohort.vocabulary, exclude, options);
  return Uint8Array.from(patientCounts, (patients, item) =>
    patients < minCount || isExcluded[item] || (diseasesOnly && !isDisease(codes[item], coding)) ? COUNTED : FOLLOWED,
  );
}

/** One design for each measure and, where they are kept apart, each ICD version. */
export function designsOf(cohort: Cohort, options: Options): Design[] {
  const { codes, coding } = cohort.vocabulary;
  const { minCount, within: withinDays, washout: washoutDays = 0 } = options;
  if (withinDays) requiredFollowUp(cohort, "within");
  if (washoutDays) required(cohort.days, "washout", "date");
  const patientCounts = patientsByItem(cohort);
  const roles = rolesOf(cohort, patientCounts, minCount, options);
  const mostRecords = patientCounts.reduce((sum, count, item) => (roles[item] === FOLLOWED ? sum + count : sum), 0);
  const shared = { mostRecords, withinDays, washoutDays };
  // Text that is no ICD code goes with the later version, so that no pair is listed twice.
  const rolesIn = (version: number): Uint8Array =>
    roles.map((role, item) => ((icdOfPrinted(codes[item], coding)?.version ?? 10) === version ? role : IGNORED));
  const scopes = keepsVersionsApart(coding)
    ? ICD_VERSIONS.map((version) => ({ version, roles: rolesIn(version) }))
    : [{ roles }];
  return measuresOf(cohort).flatMap((measure) => scopes.map((scope) => ({ ...shared, ...scope, measure })));
}
