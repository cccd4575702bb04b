import { type Cohort, patientCount, visitCount } from "../cohort/cohort.ts";
import { required } from "../cohort/strata.ts";
import { studiedPart } from "../cohort/study.ts";
import { followUpEnd } from "../cohort/timeline.ts";
import { SequelaError } from "../support/errors.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { counted } from "../support/wording.ts";
import type { PredictorOptions } from "./options.ts";
import type { Question } from "./types.ts";
import { describePeriod } from "./wording.ts";

/** Where fewer patients than this return, they are too unusual to stand for the rest. */
const LEAST_RETURNING_SHARE = 0.02;

function horizonQuestion(cohort: Cohort, horizonDays: number): Question {
  const days = required(cohort.days, "horizon", "date");
  const followed = indexesWhere(
    patientCount(cohort),
    (patient) => followUpEnd(cohort, patient) - days[cohort.patientStarts[patient]] >= horizonDays,
  );
  if (followed.length >= SMALLEST_GROUP) return { target: "next-visit", horizonDays };
  throw new SequelaError(
    (option) =>
      `Fewer than ${SMALLEST_GROUP} patients were followed for ${describePeriod(horizonDays)}. Give a shorter ${option("horizon")}.`,
  );
}

/** Checks `target` and `horizon` against the data. With neither, picks the target and says which. */
export function chooseQuestion(study: Cohort, options: PredictorOptions & Task): Question {
  const cohort = studiedPart(study);
  const { target, horizon } = options;
  if (horizon !== undefined) return horizonQuestion(cohort, horizon);
  const { patientStarts, order, items } = cohort;
  const patients = patientCount(cohort);
  const returning =
    order === "none" ? 0 : indexesWhere(patients, (each) => patientStarts[each + 1] - patientStarts[each] > 1).length;
  const hasCompany = items.length > visitCount(cohort);
  if (target === "next-visit" && returning === 0) {
    throw new SequelaError(
      (option) =>
        `${option({ target: "next-visit" })} needs patients with several visits in a known order, and there are none. ` +
        `Name the columns with ${option({ map: { patient_id: "COLUMN" } })} and ${option({ map: { date: "COLUMN" } })}, or use ${option({ target: "same-visit" })}.`,
    );
  }
  if (target === "same-visit" && !hasCompany) {
    throw new SequelaError(
      (option) =>
        `${option({ target: "same-visit" })} needs visits with several diagnoses, and there are none. ` +
        `Name the visit's column with ${option({ map: { visit_id: "COLUMN" } })}, or use ${option({ target: "next-visit" })}.`,
    );
  }
  if (target) return { target };
  if (returning >= (hasCompany ? Math.max(SMALLEST_GROUP, LEAST_RETURNING_SHARE * patients) : 1)) {
    options.onNotice?.(
      (option) =>
        `Predicting new diseases at the next visit (${option({ target: "next-visit" })}): ${counted(returning, "patient")} returned.`,
    );
    return { target: "next-visit" };
  }
  options.onNotice?.(
    (option) =>
      `Predicting further diagnoses in the same stay (${option({ target: "same-visit" })}): ${returning ? "few patients have" : "no patient has"} a later visit.`,
  );
  return { target: "same-visit" };
}
