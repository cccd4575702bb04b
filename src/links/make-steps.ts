import { type FollowUp, NO_DAY } from "../cohort/cohort.ts";
import type { Episodes } from "./episodes.ts";
import { DETAIL, GAP_BANDS, gapBand, newDiagnosesBand, PERIOD, periodBand, stratumKey } from "./step-strata.ts";
import { type Steps, StepWriter } from "./steps.ts";

/** All of each patient's follow-up, cut wherever a visit, the time since the last one or the end of a window changes something. */
export function personTimeSteps(episodes: Episodes): Steps {
  const { cohort, design, episodeStarts, firstVisits, lastVisits, recordEnds, episodeOf, isWatched, diagnoses } =
    episodes;
  const { from, until } = cohort.followUp as FollowUp;
  const days = cohort.days as Int32Array;
  const { withinDays, washoutDays } = design;
  const lastDay = until.reduce((last, day, visit) => (day > from[visit] && day > last ? day : last), -NO_DAY);
  const most = firstVisits.length * (GAP_BANDS.length + 1 + (withinDays === undefined ? 0 : 1));
  const writer = new StepWriter(episodes, most, { expiry: withinDays !== undefined, lengths: true });
  const expiryOf = (record: number): number => from[lastVisits[episodeOf[record]]] + (withinDays as number);
  return writer.write((patient) => {
    const [first, end] = [episodeStarts[patient], episodeStarts[patient + 1]];
    const washoutEnd = days[firstVisits[first]] + washoutDays;
    for (let episode = first, expired = episodes.recordStarts[patient]; episode < end; episode++) {
      const visit = lastVisits[episode];
      const known = recordEnds[episode];
      const hasNext = episode + 1 < end;
      const last = hasNext ? Math.min(until[visit], days[firstVisits[episode + 1]]) : until[visit];
      const reached = hasNext && isWatched[episode + 1] ? recordEnds[episode + 1] : known;
      for (let day = Math.max(from[visit], washoutEnd), stop = day; day < last; day = stop) {
        const gap = gapBand(day - from[visit]);
        stop = gap < GAP_BANDS.length ? Math.min(last, from[visit] + GAP_BANDS[gap]) : last;
        if (withinDays !== undefined) {
          while (expired < known && expiryOf(expired) <= day) expired++;
          if (expired < known) stop = Math.min(stop, expiryOf(expired));
        }
        const key =
          stratumKey(episodes, patient, episode, diagnoses[episode], day - days[visit]) |
          (gap << DETAIL.shift) |
          (periodBand(Math.max(0, lastDay - day)) << PERIOD.shift);
        writer.add(episode, key, expired, known, stop === last ? reached : known, stop - day);
      }
    }
  });
}

/**
 * A step from each episode that brought a new diagnosis, whether or not the patient came back. Only what is new at it is
 * exposure, and its outcome is all that followed, or with `withinDays` all that followed so soon.
 */
export function firstRecordSteps(episodes: Episodes, withinDays?: number): Steps {
  const { cohort, episodeStarts, recordStarts, firstVisits, lastVisits, recordEnds, isIndex, isWatched, diagnoses } =
    episodes;
  const { days, followUp } = cohort;
  const writer = new StepWriter(episodes, firstVisits.length, { expiry: true });
  const isInTime = (episode: number, later: number): boolean =>
    withinDays === undefined ||
    !days ||
    !followUp ||
    days[firstVisits[later]] - followUp.from[lastVisits[episode]] <= withinDays;
  return writer.write((patient) => {
    const [first, end] = [episodeStarts[patient], episodeStarts[patient + 1]];
    for (let episode = first, last = first; episode < end; episode++) {
      const fresh = diagnoses[episode] - (episode === first ? 0 : diagnoses[episode - 1]);
      if (!isIndex[episode] || fresh === 0) continue;
      for (last = Math.max(last, episode); last + 1 < end && isWatched[last + 1] && isInTime(episode, last + 1);)
        last++;
      const key =
        stratumKey(episodes, patient, episode, diagnoses[episode]) | (newDiagnosesBand(fresh) << DETAIL.shift);
      const earlier = episode === first ? recordStarts[patient] : recordEnds[episode - 1];
      writer.add(episode, key, earlier, recordEnds[episode], recordEnds[last]);
    }
  });
}

/** A step from admission to discharge, for each stay with present-on-admission flags. */
export function staySteps(episodes: Episodes): Steps {
  const { cohort, episodeStarts, firstVisits, isIndex } = episodes;
  const { admittedEnds, admittedDiagnoses, arisenEnds } = episodes.stays as NonNullable<Episodes["stays"]>;
  const writer = new StepWriter(episodes, firstVisits.length, { expiry: false });
  const { admissionFlags, visitStarts } = cohort;
  function hasFlags(visit: number): boolean {
    for (let at = visitStarts[visit]; at < visitStarts[visit + 1]; at++) if (admissionFlags?.[at]) return true;
    return false;
  }
  return writer.write((patient) => {
    for (let episode = episodeStarts[patient]; episode < episodeStarts[patient + 1]; episode++) {
      if (!isIndex[episode] || !hasFlags(firstVisits[episode])) continue;
      const key = stratumKey(episodes, patient, episode, admittedDiagnoses[episode]);
      writer.add(episode, key, 0, admittedEnds[episode], arisenEnds[episode]);
    }
  });
}

/** A step to each return visit. These give B's share of visits, which is no risk: they serve only to judge contact. */
export function returnVisitSteps(episodes: Episodes): Steps {
  const { cohort, episodeStarts, firstVisits, lastVisits, recordEnds, isWatched, diagnoses } = episodes;
  const { days } = cohort;
  const writer = new StepWriter(episodes, firstVisits.length, { expiry: false });
  return writer.write((patient) => {
    for (let episode = episodeStarts[patient]; episode + 1 < episodeStarts[patient + 1]; episode++) {
      if (!isWatched[episode + 1]) continue;
      const gap = days ? gapBand(days[firstVisits[episode + 1]] - days[lastVisits[episode]] - 1) : 0;
      const key = stratumKey(episodes, patient, episode, diagnoses[episode]) | (gap << DETAIL.shift);
      writer.add(episode, key, 0, recordEnds[episode], recordEnds[episode + 1]);
    }
  });
}

export const STEPS_BY_MEASURE = { rate: personTimeSteps, later: firstRecordSteps, stay: staySteps };
