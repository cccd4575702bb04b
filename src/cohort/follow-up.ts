import { DAYS_A_YEAR, isoDate, periodOf } from "../support/duration.ts";
import { SequelaError } from "../support/errors.ts";
import type { NameOption } from "../support/option-names.ts";
import { indexesWhere, largest } from "../support/typed-arrays.ts";
import { type Cohort, type FollowUp, NO_DAY, patientCount, visitCount } from "./cohort.ts";
import { ordinaryEnd, switchDay, whyEndless } from "./data-end.ts";
import { type FollowUpSummary, WHY_NOT_FOLLOWED } from "./follow-up-summary.ts";
import type { FollowUpOptions } from "./options.ts";
import { required } from "./strata.ts";

const DAYS_TO_CLOSE_PERIOD = 31;

/** The days beyond which nobody is followed. */
interface Limits {
  /** For those with no end of observation. */
  dataEnd: number;
  /** An end of observation after this, such as 9999-12-31, says only that the patient was still there. */
  latestEnd: number;
  /** The last day that the filter allows, and the age at which it lets go. */
  filterEnd: number;
  tooOld: number;
  /** The first day of ICD-10, where the data has one. */
  switchDay: number;
}

function isInView({ observedUntil }: Cohort, visit: number, { latestEnd }: Limits): boolean {
  return observedUntil !== undefined && observedUntil[visit] <= latestEnd;
}

/** The last day on which a living patient could be seen in the period, version and filters of this visit. */
function lastDayInView(cohort: Cohort, visit: number, death: number, limits: Limits): number {
  const { observedUntil, ages, versions } = cohort;
  const day = (cohort.days as Int32Array)[visit];
  let observed = observedUntil && isInView(cohort, visit, limits) ? observedUntil[visit] : limits.dataEnd;
  // A period that ends at about the death was ended by it.
  if (Math.abs(observed - death) <= DAYS_TO_CLOSE_PERIOD && observed !== limits.dataEnd)
    observed = Math.max(observed, death, limits.dataEnd);
  let last = Math.min(observed, limits.filterEnd);
  if (versions?.[visit] === 9 && day < limits.switchDay) last = Math.min(last, limits.switchDay - 1);
  if (ages && ages[visit] < limits.tooOld) {
    last = Math.min(last, day + Math.floor((limits.tooOld - ages[visit]) * DAYS_A_YEAR));
  }
  return last;
}

function followPatient(cohort: Cohort, patient: number, limits: Limits, followUp: FollowUp): void {
  const { patientStarts, dischargeDays, observedFrom, versions, studied } = cohort;
  const { from, until, untilIfAlive, isWatched } = followUp;
  const days = cohort.days as Int32Array;
  const [first, end] = [patientStarts[patient], patientStarts[patient + 1]];
  const death = cohort.deathDays?.[patient] ?? NO_DAY;
  const keepsView = (visit: number): boolean =>
    studied?.[visit] !== 0 && versions?.[visit] === versions?.[visit - 1] && days[visit] <= until[visit - 1];

  for (let visit = first, episodeEnd = -NO_DAY; visit < end; visit++) {
    const isSameEpisode = days[visit] <= episodeEnd;
    const discharge = dischargeDays && dischargeDays[visit] !== NO_DAY ? dischargeDays[visit] : days[visit];
    const start = observedFrom && observedFrom[visit] !== NO_DAY ? observedFrom[visit] : NO_DAY;
    episodeEnd = Math.min(death, Math.max(episodeEnd, days[visit], discharge));
    from[visit] = start === NO_DAY ? episodeEnd : Math.max(episodeEnd, Math.min(death, start - 1));
    const last = studied?.[visit] === 0 ? -NO_DAY : lastDayInView(cohort, visit, death, limits);
    until[visit] = Math.max(from[visit], Math.min(death, last));
    untilIfAlive[visit] = death <= last ? last : NO_DAY;
    if (visit === first || !keepsView(visit)) continue;
    isWatched[visit] = isSameEpisode ? isWatched[visit - 1] : Number(days[visit] > from[visit - 1]);
  }
  for (let visit = end - 1; visit > first; visit--) {
    if (keepsView(visit)) [until[visit - 1], untilIfAlive[visit - 1]] = [until[visit], untilIfAlive[visit]];
    else if (days[visit] <= until[visit - 1]) {
      [until[visit - 1], untilIfAlive[visit - 1]] = [Math.max(from[visit - 1], days[visit] - 1), NO_DAY];
    }
  }
}

function endingsOf(cohort: Cohort, { untilIfAlive }: FollowUp, limits: Limits): FollowUpSummary["endedBy"] {
  let [byDeath, byObservation, byData] = [false, false, false];
  for (let patient = 0; patient < patientCount(cohort); patient++) {
    const last = cohort.patientStarts[patient + 1] - 1;
    if (untilIfAlive[last] !== NO_DAY) byDeath = true;
    else if (isInView(cohort, last, limits)) byObservation = true;
    else byData = limits.dataEnd !== -NO_DAY;
  }
  const endings = [byDeath && "death", byObservation && "observation end", byData && "data end"] as const;
  return endings.filter((ending) => ending !== false);
}

/**
 * The cohort with its `followUp`, where time can be counted, and the `followUpSummary` that says how or why not. Give
 * it all the patients, before any are set aside: the end of the data is found from them.
 */
export function withFollowUp(cohort: Cohort, options: FollowUpOptions): Cohort {
  const { days, versions, observedUntil, patientStarts } = cohort;
  const unfollowed = (basis: FollowUpSummary["basis"]): Cohort => ({
    ...cohort,
    followUp: undefined,
    followUpSummary: { basis, endedBy: [] },
  });
  if (options.dataEnd !== undefined) required(days, "dataEnd", "date");
  if (!days || days.length === 0) return unfollowed("undated");
  const given = options.dataEnd === undefined ? undefined : periodOf(options.dataEnd)[1] - 1;
  const ordinary = ordinaryEnd(days);
  const last = given ?? ordinary.last;
  const limits: Limits = {
    dataEnd: last,
    latestEnd: Math.max(last, largest(days) + Math.max(ordinary.slack, DAYS_TO_CLOSE_PERIOD)),
    filterEnd: options.until === undefined ? NO_DAY : periodOf(options.until)[1] - 1,
    tooOld: options.maxAge === undefined ? Number.NaN : options.maxAge + 1,
    switchDay: versions ? switchDay(days, versions) : NO_DAY,
  };
  const hasNoEnd = (patient: number): boolean => (observedUntil?.[patientStarts[patient]] ?? NO_DAY) === NO_DAY;
  const endless = indexesWhere(patientCount(cohort), hasNoEnd);
  const why = given === undefined && endless.length > 0 ? whyEndless(cohort, endless, last) : undefined;
  if (why && 2 * endless.length > patientCount(cohort)) return unfollowed(why);
  // Where most have an end of their own, the few without one are not followed.
  if (why) [limits.dataEnd, limits.latestEnd] = [-NO_DAY, NO_DAY - 1];

  const visits = visitCount(cohort);
  const [from, until, untilIfAlive] = [new Int32Array(visits), new Int32Array(visits), new Int32Array(visits)];
  const followUp = { from, until, untilIfAlive, isWatched: new Uint8Array(visits) };
  for (let patient = 0; patient < patientCount(cohort); patient++) followPatient(cohort, patient, limits, followUp);
  const endedBy = endingsOf(cohort, followUp, limits);
  const dataEnd = endedBy.includes("data end") && {
    dataEnd: isoDate(last),
    isDataEndGiven: given !== undefined,
  };
  return { ...cohort, followUp, followUpSummary: { basis: "dates", endedBy, ...dataEnd } };
}

/** The cohort's follow-up, or a refusal that says why the option `asked` cannot work without one. */
export function requiredFollowUp(
  { days, followUp, followUpSummary }: Cohort,
  asked: Parameters<NameOption>[0],
): FollowUp {
  required(days, asked, "date");
  if (followUp) return followUp;
  const why = WHY_NOT_FOLLOWED[followUpSummary?.basis === "shifted" ? "shifted" : "panel"];
  throw new SequelaError(
    (option) =>
      `${option(asked)} needs to know how long each patient was followed. ${why}. Name each patient's end with ` +
      `${option({ map: { observation_end: "COLUMN" } })}, or one for all with ${option("dataEnd")}.`,
  );
}

/** The cohort as it was known on `lastDay`, given that it has no later visit. */
export function followedUntil(cohort: Cohort, lastDay: number): Cohort {
  const { followUp, deathDays } = cohort;
  return {
    ...cohort,
    deathDays: deathDays?.map((day) => (day <= lastDay ? day : NO_DAY)),
    followUp: followUp && {
      ...followUp,
      until: followUp.until.map((day, visit) => Math.max(followUp.from[visit], Math.min(day, lastDay))),
      untilIfAlive: followUp.untilIfAlive.map((day, visit) =>
        day === NO_DAY || followUp.until[visit] > lastDay ? NO_DAY : Math.min(day, lastDay),
      ),
    },
  };
}
