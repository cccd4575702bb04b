import { type Cohort, type FollowUp, NO_DAY, patientCount, visitCount } from "../cohort/cohort.ts";
import { requiredFollowUp } from "../cohort/follow-up.ts";
import { studiedPart } from "../cohort/study.ts";
import { describePeriod } from "../support/duration.ts";
import { SequelaError } from "../support/errors.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { counted, listed } from "../support/wording.ts";
import type { PredictorOptions } from "./options.ts";
import type { Question } from "./types.ts";

/** Where fewer patients than this return, they are too unusual to stand for the rest. */
const LEAST_RETURNING_SHARE = 0.02;

const YEAR = 365;
const USUAL_HORIZONS = [30, YEAR, 1826];
/** A period is predicted unasked if this share of the patients could be followed for so long. */
const LEAST_FOLLOWED_SHARE = 0.1;

function patientsFollowedFor(cohort: Cohort, { from, until, untilIfAlive }: FollowUp, days: number): number {
  const isFollowed = (patient: number): boolean => {
    for (let visit = cohort.patientStarts[patient]; visit < cohort.patientStarts[patient + 1]; visit++) {
      if ((untilIfAlive[visit] === NO_DAY ? until : untilIfAlive)[visit] - from[visit] >= days) return true;
    }
    return false;
  };
  return indexesWhere(patientCount(cohort), isFollowed).length;
}

/** The default comes first: a year, else the longest. */
function periodQuestions(horizons: readonly number[]): Question[] {
  const first = horizons.includes(YEAR) ? YEAR : Math.max(...horizons);
  return [first, ...horizons.filter((days) => days !== first)].map((horizonDays) => ({
    target: "period",
    horizonDays,
  }));
}

function usualHorizons(cohort: Cohort, followUp: FollowUp): number[] {
  const least = Math.max(SMALLEST_GROUP, LEAST_FOLLOWED_SHARE * patientCount(cohort));
  return USUAL_HORIZONS.filter((days) => patientsFollowedFor(cohort, followUp, days) >= least);
}

function askedPeriods(cohort: Cohort, { target, horizon }: PredictorOptions): Question[] {
  const followUp = requiredFollowUp(cohort, horizon ? "horizon" : { target });
  const usual = horizon ?? usualHorizons(cohort, followUp);
  const horizons = usual.length > 0 ? usual : USUAL_HORIZONS.slice(0, 1);
  const tooLong = horizons.find((days) => patientsFollowedFor(cohort, followUp, days) < SMALLEST_GROUP);
  if (tooLong === undefined) return periodQuestions(horizons);
  throw new SequelaError(
    (option) =>
      `Fewer than ${SMALLEST_GROUP} patients were followed for ${describePeriod(tooLong)}. Give a shorter ${option("horizon")}.`,
  );
}

/** Checks `target` and `horizon` against the data. With neither, picks the questions and says which. The first is the default. */
export function chooseQuestions(study: Cohort, options: PredictorOptions & Task): Question[] {
  const cohort = studiedPart(study);
  const { target, horizon } = options;
  if (horizon !== undefined || target === "period") return askedPeriods(cohort, options);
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
  if (target) return [{ target }];
  if (returning >= (hasCompany ? Math.max(SMALLEST_GROUP, LEAST_RETURNING_SHARE * patients) : 1)) {
    const horizons = cohort.followUp ? usualHorizons(cohort, cohort.followUp) : [];
    if (horizons.length > 0) {
      options.onNotice?.(`Predicting the risk of new diseases within ${listed(horizons.map(describePeriod))}.`);
      return periodQuestions(horizons);
    }
    options.onNotice?.(
      (option) =>
        `Predicting new diseases at the next visit (${option({ target: "next-visit" })}): ${counted(returning, "patient")} returned.`,
    );
    return [{ target: "next-visit" }];
  }
  options.onNotice?.(
    (option) =>
      `Predicting further diagnoses in the same stay (${option({ target: "same-visit" })}): ${returning ? "few patients have" : "no patient has"} a later visit.`,
  );
  return [{ target: "same-visit" }];
}
