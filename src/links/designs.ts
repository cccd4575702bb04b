import { ICD_VERSIONS, icdOfPrinted } from "../codes/icd.ts";
import { excludedItems } from "../codes/selection.ts";
import { isDisease } from "../codes/traits.ts";
import { AROSE_IN_STAY, type Cohort, patientCount, patientsByItem, visitCount } from "../cohort/cohort.ts";
import type { CohortFilter } from "../cohort/options.ts";
import { required } from "../cohort/strata.ts";
import type { Task } from "../support/task.ts";
import { COUNTED, type Design, FOLLOWED, IGNORED } from "./follow-up.ts";
import type { Onset } from "./link.ts";
import type { LinkOptions } from "./options.ts";

type Options = LinkOptions & CohortFilter & Task;

/** The kinds of onset that the data can put in order. */
function onsetsOf(cohort: Cohort): Onset[] {
  const onsets: Onset[] = [];
  if (cohort.order !== "none" && visitCount(cohort) > patientCount(cohort)) onsets.push("later-visit");
  if (cohort.admissionFlags?.includes(AROSE_IN_STAY)) onsets.push("same-stay");
  return onsets;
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

/** One design for each kind of onset and, where the data mixes them, each ICD version. */
export function designsOf(cohort: Cohort, options: Options): Design[] {
  const { codes, coding } = cohort.vocabulary;
  const { minCount, within: withinDays, washout: washoutDays = 0 } = options;
  if (withinDays || washoutDays) required(cohort.days, withinDays ? "within" : "washout", "date");
  const patientCounts = patientsByItem(cohort);
  const roles = rolesOf(cohort, patientCounts, minCount, options);
  const mostRecords = patientCounts.reduce((sum, count, item) => (roles[item] === FOLLOWED ? sum + count : sum), 0);
  const shared = { mostRecords, withinDays, washoutDays };
  // Text that is no ICD code goes with the later version, so that no pair is listed twice.
  const rolesIn = (version: number): Uint8Array =>
    roles.map((role, item) => ((icdOfPrinted(codes[item], coding)?.version ?? 10) === version ? role : IGNORED));
  const scopes = cohort.versions ? ICD_VERSIONS.map((version) => ({ version, roles: rolesIn(version) })) : [{ roles }];
  return onsetsOf(cohort).flatMap((onset) => scopes.map((scope) => ({ ...shared, ...scope, onset })));
}
