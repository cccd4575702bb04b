import { counted } from "./wording.ts";

export const MILLISECONDS_A_DAY = 86_400_000;
export const DAYS_A_YEAR = 365.25;
const DAYS_BY_UNIT: Record<string, number> = { d: 1, w: 7, m: DAYS_A_YEAR / 12, y: DAYS_A_YEAR };

/** The whole days in a number of days or a period such as "90d", "6w", "6m" or "1y". NaN for anything else. */
export function daysOf(period: number | string): number {
  const [, amount, unit = "d"] =
    /^(\d+(?:\.\d+)?)\s*(d|days?|w|weeks?|m|mo|months?|y|yrs?|years?)?$/.exec(String(period).trim().toLowerCase()) ??
    [];
  return Math.round(Number(amount) * DAYS_BY_UNIT[unit[0]]);
}

/** The first day of a year, month or day, and the first day after it. NaN for text that is none of them. */
export function periodOf(text: string): [start: number, end: number] {
  const parts = /^(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?$/.exec(text.trim()) ?? [];
  const [year, month, day] = [Number(parts[1]), Number(parts[2] ?? 1) - 1, Number(parts[3] ?? 1)];
  const start = new Date(Date.UTC(year, month, day));
  if (start.getUTCMonth() !== month) return [Number.NaN, Number.NaN];
  const end = parts[3] ? Date.UTC(year, month, day + 1) : Date.UTC(year, parts[2] ? month + 1 : 12);
  return [start.getTime() / MILLISECONDS_A_DAY, end / MILLISECONDS_A_DAY];
}

/** Days since 1970 as 2024-12-31. */
export function isoDate(day: number): string {
  return new Date(day * MILLISECONDS_A_DAY).toISOString().slice(0, 10);
}

/** 365 as "1 year", 183 as "6 months", 90 as "90 days". */
export function describePeriod(days: number): string {
  for (const [unit, length] of [["year", DAYS_A_YEAR] as const, ["month", DAYS_A_YEAR / 12] as const]) {
    const amount = Math.round(days / length);
    if (days > 31 && Math.round(amount * length) === days) return counted(amount, unit);
  }
  return counted(days, "day");
}
