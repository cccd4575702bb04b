import { median } from "../statistics/median.ts";
import { type Cohort, NO_DAY } from "./cohort.ts";

/** A value is stray where it has under this share of a usual value's count, or lies this many usual gaps beyond the rest. */
const STRAY_SHARE = 0.02;
const STRAY_GAPS = 10;
/** What lies beyond a hole is no stray if it holds this share of all, in at least this many distinct values. */
const RESUMED = { share: 0.01, values: 10 };

/** 2090-01-01. Records that run on past it were moved there, as MIMIC's are. */
const LATEST_REAL_DAY = 43_830;
/** Returns have stopped dead if this many were due, in at least this share of the time that the data's end would add. */
const MISSED_RETURNS = { count: 20, shareOfTime: 0.1 };

export interface OrdinaryEnd {
  last: number;
  /** How far beyond it the values could run on unseen, by chance. */
  slack: number;
}

/** The largest of the values, strays aside. There must be at least one. */
export function ordinaryEnd(values: Int32Array): OrdinaryEnd {
  const counts = new Map<number, number>();
  for (let i = 0, run = 0; i < values.length; i = run) {
    while (values[run] === values[i]) run++;
    counts.set(values[i], (counts.get(values[i]) ?? 0) + run - i);
  }
  const least = STRAY_SHARE * median(Int32Array.from(counts.values()), 0, counts.size);
  const usual = Int32Array.from(counts.keys().filter((value) => (counts.get(value) as number) >= least)).sort();
  const [low, high] = [usual.length >> 2, Math.floor(0.75 * (usual.length - 1))];
  if (high <= low) return { last: usual[usual.length - 1], slack: STRAY_GAPS * 365 };
  const slack = Math.ceil((STRAY_GAPS * (usual[high] - usual[low])) / (high - low));
  let last = usual.length - 1;
  for (let at = last, beyond = 0; at > high; at--) {
    beyond += counts.get(usual[at]) as number;
    if (beyond >= RESUMED.share * values.length && last - at >= RESUMED.values) break;
    if (usual[at] - usual[at - 1] > slack) [last, beyond] = [at - 1, 0];
  }
  return { last: usual[last], slack };
}

/**
 * Why the end of the data is no end of these patients' follow-up, if it is not. In a panel survey, and where each
 * patient's dates are shifted, nobody returns later than some time after the first visit, though the data goes on.
 */
export function whyEndless(cohort: Cohort, patients: Int32Array, dataEnd: number): "shifted" | "panel" | undefined {
  const { patientStarts, deathDays } = cohort;
  const days = cohort.days as Int32Array;
  if (dataEnd > LATEST_REAL_DAY) return "shifted";
  const spans = patients.map((patient) => days[patientStarts[patient + 1] - 1] - days[patientStarts[patient]]);
  const returned = spans.filter((span) => span > 0);
  if (returned.length === 0) return undefined;
  const longest = ordinaryEnd(returned).last;
  let [lateReturns, lateTime, timeBeyond, time] = [0, 0, 0, 0];
  for (let i = 0; i < patients.length; i++) {
    const end = Math.min(dataEnd, deathDays?.[patients[i]] ?? NO_DAY);
    const possible = Math.max(0, end - days[patientStarts[patients[i]]]);
    if (spans[i] > longest / 2) lateReturns++;
    lateTime += Math.max(0, Math.min(possible, longest) - longest / 2);
    timeBeyond += Math.max(0, possible - longest);
    time += possible;
  }
  const missed = (lateReturns / lateTime) * timeBeyond;
  return missed >= MISSED_RETURNS.count && timeBeyond >= MISSED_RETURNS.shareOfTime * time ? "panel" : undefined;
}

/** The share of visits that may be in the wrong version for their side of a switch. */
const STRAGGLERS = 0.05;

/** The day on which the records changed from ICD-9 to ICD-10, or NO_DAY if they did not do so all at once. */
export function switchDay(days: Int32Array, versions: Uint8Array): number {
  const gains = new Map<number, number>();
  let [older, newer] = [0, 0];
  for (let visit = 0; visit < days.length; visit++) {
    const isOlder = versions[visit] === 9;
    gains.set(days[visit], (gains.get(days[visit]) ?? 0) + (isOlder ? 1 : -1));
    if (isOlder) older++;
    else newer++;
  }
  let [misplaced, fewest, best] = [older, older, NO_DAY];
  for (const day of Int32Array.from(gains.keys()).sort()) {
    if (misplaced < fewest) [fewest, best] = [misplaced, day];
    misplaced -= gains.get(day) as number;
  }
  return fewest <= STRAGGLERS * Math.min(older, newer) ? best : NO_DAY;
}
