import { cumulativeIncidence, ENDING, ENDINGS } from "../statistics/cumulative-incidence.ts";
import { DAYS_A_YEAR } from "../support/duration.ts";
import { countRows, onEachSide } from "./counts.ts";
import type { Rows } from "./matching.ts";
import type { Count, RiskPoint, Side, Sides } from "./study.ts";

const STEPS = [
  1,
  2,
  5,
  10,
  30,
  DAYS_A_YEAR / 6,
  DAYS_A_YEAR / 4,
  DAYS_A_YEAR / 2,
  DAYS_A_YEAR,
  2 * DAYS_A_YEAR,
  5 * DAYS_A_YEAR,
];
const MOST_TICKS = 6;
const POINTS_A_TICK = 12;

/** Round days, at which a figure has its ticks and numbers at risk; and the finer even steps, which include them. */
export function daysShown(withinDays: number): { ticks: number[]; steps: number[] } {
  const step = STEPS.find((days) => withinDays / days < MOST_TICKS + 0.01) ?? withinDays / MOST_TICKS;
  const every = (days: number): number[] =>
    Array.from({ length: Math.floor((withinDays + 1) / days) + 1 }, (_, place) =>
      Math.min(withinDays, Math.floor(place * days + 1e-9)),
    );
  return { ticks: [...new Set(every(step))], steps: [...new Set([...every(step / POINTS_A_TICK), withinDays])] };
}

export function sidesOf(rows: Rows, lagDays: number): Sides<Side> {
  const endedIn = (ending: number): Sides<Count> => countRows(rows, (row) => rows.endings[row] === ending);
  const [size, events, deaths] = [countRows(rows, () => true), endedIn(ENDING.outcome), endedIn(ENDING.death)];
  return onEachSide((side) => {
    let [days, weightedDays, weightedEvents] = [0, 0, 0];
    for (let row = 0; row < rows.days.length; row++) {
      if (rows.isExposed[row] !== side) continue;
      days += rows.days[row] - lagDays;
      weightedDays += rows.weights[row] * (rows.days[row] - lagDays);
      if (rows.endings[row] === ENDING.outcome) weightedEvents += rows.weights[row];
    }
    const name = side ? "exposed" : "comparators";
    const rate = (1000 * weightedEvents * DAYS_A_YEAR) / weightedDays;
    return { size: size[name], events: events[name], deaths: deaths[name], personYears: days / DAYS_A_YEAR, rate };
  });
}

/** By day: how many of these rows end on it, and for how many patients that is the one that `pick` prefers. */
function endsByDay(
  rows: Rows,
  counts: (row: number) => boolean,
  pick: typeof Math.min,
  days: number,
): Record<keyof Count, Int32Array> {
  const [entries, patients] = [new Int32Array(days + 1), new Int32Array(days + 1)];
  for (let row = 0, chosen = -1; row < rows.days.length; row++) {
    if (counts(row)) {
      entries[rows.days[row]]++;
      chosen = chosen < 0 ? rows.days[row] : pick(chosen, rows.days[row]);
    }
    if (rows.patients[row + 1] === rows.patients[row] || chosen < 0) continue;
    patients[chosen]++;
    chosen = -1;
  }
  return { entries, patients };
}

export function incidenceOf(rows: Rows, withinDays: number): Sides<RiskPoint[]> {
  const steps = new Set(daysShown(withinDays).steps);
  const sum = (values: Int32Array): number => values.reduce((total, value) => total + value, 0);
  return onEachSide((side) => {
    const endings = new Float64Array((withinDays + 1) * ENDINGS);
    const isOwn = (row: number): boolean => rows.isExposed[row] === side;
    for (let row = 0; row < rows.days.length; row++) {
      if (isOwn(row)) endings[rows.days[row] * ENDINGS + rows.endings[row]] += rows.weights[row];
    }
    const risks = cumulativeIncidence(
      endings,
      endings.reduce((total, weight) => total + weight, 0),
      withinDays,
    );
    const leaving = endsByDay(rows, isOwn, Math.max, withinDays);
    const onsets = endsByDay(rows, (row) => isOwn(row) && rows.endings[row] === ENDING.outcome, Math.min, withinDays);
    const points: RiskPoint[] = [];
    let atRisk = { entries: sum(leaving.entries), patients: sum(leaving.patients) };
    let events = { entries: 0, patients: 0 };
    for (let days = 0; days <= withinDays && atRisk.entries > 0; days++) {
      events = { entries: events.entries + onsets.entries[days], patients: events.patients + onsets.patients[days] };
      if (onsets.entries[days] > 0 || steps.has(days)) points.push({ days, risk: risks[days], atRisk, events });
      atRisk = { entries: atRisk.entries - leaving.entries[days], patients: atRisk.patients - leaving.patients[days] };
    }
    return points;
  });
}

/** The last round day to which both sides were followed. */
export function lastCommonDay({ exposed, comparators }: Sides<RiskPoint[]>, withinDays: number): number {
  const last = Math.min(...[exposed, comparators].map((points) => points.at(-1)?.days ?? 0));
  return [...daysShown(withinDays).ticks, withinDays].findLast((days) => days <= last) || withinDays;
}
