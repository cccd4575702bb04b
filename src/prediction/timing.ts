import { SETTINGS } from "../codes/settings.ts";
import { NO_DAY } from "../cohort/cohort.ts";
import { bandTable } from "../cohort/strata.ts";

/** The days since the last visit at which a band begins. The first band is the visit's own day. */
export const GAP_CUTS = [1, 15, 46, 107, 199, 381, 731, 1461, 3653];
const SPAN_CUTS = [1, 46, 107, 199, 290, 381, 550, 731, 1096, 1826];
const COUNT_CUTS = [1, 2, 3, 4, 6, 8, 12, 18];
const [gapBand, spanBand, countBand] = [GAP_CUTS, SPAN_CUTS, COUNT_CUTS].map(bandTable);

/** A visit was "just now" or "lately" for this many days. Recent visits are counted over a year. */
export const JUST_NOW = 45;
export const LATELY = 198;
const YEAR = 365;
/** Only so many of the latest visits say how often and how lately, which bounds the cost of a long history. */
export const RECENT_VISITS = 24;

/** Visits in flat arrays, as a cohort has them. */
export interface VisitTable {
  visitStarts: ArrayLike<number>;
  /** In the predictor's numbering, or -1. */
  diagnoses: ArrayLike<number>;
  /** The day on which each ended, and its `settingNumber`. */
  days?: ArrayLike<number>;
  settings?: ArrayLike<number>;
}

/** One patient's visits from `first` up to `end`, seen from a day. `since` is NO_DAY where it is not known. */
export interface Moment {
  table: VisitTable;
  first: number;
  end: number;
  day: number;
  since: number;
}

/** The levels of each timing, in the order of `setTimings`. Each starts at "not known", and then only rises. */
export const TIMING_LEVELS = [
  GAP_CUTS.length + 1,
  SPAN_CUTS.length + 2,
  SPAN_CUTS.length + 2,
  COUNT_CUTS.length + 2,
  SETTINGS.length + 1,
  SETTINGS.length + 1,
];

/**
 * The time since the last visit, since the first, and since observation began; the visits of the past year; the setting
 * of a visit just now, and the most serious of the past year. Without dates, the latest visit is today's.
 */
export function setTimings({ table: { days, settings }, first, end, day, since }: Moment, levels: Int32Array): void {
  const gap = days ? Math.max(0, day - days[end - 1]) : 0;
  let [visits, gravest] = [0, 0];
  for (let visit = end - 1; days && visit >= first && visits < RECENT_VISITS && day - days[visit] <= YEAR; visit--) {
    visits++;
    if (settings) gravest = Math.max(gravest, settings[visit]);
  }
  levels[0] = gapBand(gap);
  levels[1] = days ? 1 + spanBand(Math.max(0, day - days[first])) : 0;
  levels[2] = days && since !== NO_DAY ? 1 + spanBand(Math.max(0, day - since)) : 0;
  levels[3] = days ? 1 + countBand(visits) : 0;
  levels[4] = settings && gap <= JUST_NOW ? settings[end - 1] : 0;
  levels[5] = gravest;
}
