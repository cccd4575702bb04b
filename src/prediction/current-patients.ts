import { type Cohort, NO_DAY, patientCount } from "../cohort/cohort.ts";
import { withFollowUp } from "../cohort/follow-up.ts";
import { describeFollowUpEnds } from "../cohort/follow-up-summary.ts";
import { selectVisits } from "../cohort/select.ts";
import { required } from "../cohort/strata.ts";
import { isoDate, periodOf } from "../support/duration.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { counted } from "../support/wording.ts";
import { HistoryReader } from "./recorded-histories.ts";
import type { PatientHistory, Question } from "./types.ts";

/** Those who can be given a prediction. */
export interface CurrentPatients {
  count: number;
  idOf(patient: number): string;
  historyOf(patient: number): PatientHistory;
}

type Options = { asOf?: string; dataEnd?: string } & Task;

function untilDay(cohort: Cohort, day: number, task: Task): Cohort {
  const days = required(cohort.days, "asOf", "date");
  const known = selectVisits(cohort, (visit) => days[visit] <= day);
  const later = patientCount(cohort) - patientCount(known);
  if (later > 0) task.onNotice?.(`Left out ${counted(later, "patient")} with no visit by ${isoDate(day)}.`);
  const { observedUntil, patientStarts, deathDays } = known;
  const isLost = (patient: number): boolean =>
    (observedUntil?.[patientStarts[patient + 1] - 1] ?? NO_DAY) < day && (deathDays?.[patient] ?? NO_DAY) > day;
  const lost = indexesWhere(patientCount(known), isLost).length;
  if (lost > 0) {
    task.onNotice?.(
      `Observation of ${counted(lost, "patient")} had ended before ${isoDate(day)}, so their records may be out of date.`,
    );
  }
  return known;
}

/** The living patients of a cohort with ids, each as they stood on the day `asOf`, or else at their end of follow-up. */
export function currentPatients(records: Cohort, { target }: Question, options: Options): CurrentPatients {
  const asOf = options.asOf === undefined ? undefined : periodOf(options.asOf)[1] - 1;
  const isTimed = target === "period";
  const cohort =
    asOf !== undefined ? untilDay(records, asOf, options) : isTimed ? withFollowUp(records, options) : records;
  const { deathDays, followUp, followUpSummary, patientStarts, patientIds } = cohort;
  const living = indexesWhere(
    patientCount(cohort),
    (patient) => (deathDays?.[patient] ?? NO_DAY) > (asOf ?? NO_DAY - 1),
  );
  const dead = patientCount(cohort) - living.length;
  if (dead > 0) options.onNotice?.(`Left out ${counted(dead, "patient")} who had died.`);
  if (isTimed && cohort.days) {
    const ends = followUp && followUpSummary && describeFollowUpEnds(followUpSummary, ["observation end", "data end"]);
    options.onNotice?.(`Risks run from ${asOf === undefined ? ends || "each patient's latest visit" : isoDate(asOf)}.`);
  }
  const reader = new HistoryReader(cohort, isTimed);
  return {
    count: living.length,
    idOf: (patient) => patientIds?.[living[patient]] ?? String(living[patient] + 1),
    historyOf: (patient) =>
      reader.wholeHistoryOf(living[patient], asOf ?? followUp?.until[patientStarts[living[patient] + 1] - 1]),
  };
}
