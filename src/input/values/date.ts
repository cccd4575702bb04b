import { MILLISECONDS_A_DAY } from "../../support/duration.ts";
import { folded, isUnknown } from "./text.ts";

/** How 03/04/2020 is read: day first or month first. */
export type DateOrder = "dmy" | "mdy";

export type DateOrigin = "excel" | "sas" | "unix";

/** Day 0 of each, in days since 1970. Stata counts as SAS does, and R as Unix does. */
export const ORIGINS: Record<DateOrigin, number> = { excel: -25_569, sas: -3653, unix: 0 };

export interface DateReading {
  order?: DateOrder;
  /** Where it is set, every number that is not written as a date counts from this. */
  origin?: DateOrigin;
  /** A birth may well be on a day that stands for "unknown" in other dates. */
  isBirth?: boolean;
  /** Where in a bare year or month the date is taken to lie, from 0 (its first day) to 1 (its last). Default 0. */
  within?: number;
  /** The latest year that two digits can stand for. Default 2068, as in POSIX. */
  latestYear?: number;
}

const SECONDS_A_DAY = 86_400;

/** What spreadsheets, SQL Server and the NHS make of a blank date. */
const BLANK_DATES = ["1753-01-01", "1800-01-01", "1801-01-01", "1899-12-30", "1900-01-01"].map(
  (date) => Date.parse(date) / MILLISECONDS_A_DAY,
);

/** UK Biobank's codes for a date that is unknown, before birth, at birth, in the year of birth, or in the future. */
const PLACEHOLDERS = ["1901-01-01", "1902-02-02", "1903-03-03", "1909-09-09", "2037-07-07"].map(
  (date) => Date.parse(date) / MILLISECONDS_A_DAY,
);

/** Databases write "never" or "not yet" as a day such as 9999-12-31 or 2999-12-31. */
const END_OF_TIME = Date.UTC(2999, 0, 1) / MILLISECONDS_A_DAY;

const MONTHS = ["jan ene", "feb", "mar", "apr abr", "may", "jun", "jul", "aug ago", "sep set", "oct", "nov", "dec dic"];
const ISO = /^(\d{4})-(\d\d)-(\d\d)(?:[ T](\d\d):(\d\d):(\d\d))?$/;
const TIME =
  /(?:[\s,:t]|at )+(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.? ?m\.?)? ?(?:z|utc|[a-z]{2,3}t)? ?(?:[+-]\d\d(?::?\d\d)?)?$/;
const YEAR_FIRST = /^(\d{4}) ?[-/.年] ?(\d\d?)(?: ?[-/.月] ?(\d\d?)日?|月)?$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:\.0+|t?(\d\d)(\d\d)(\d\d)?z?)?$/;
const YEAR_LAST = /^(\d\d?)[-/. ](\d\d?)[-/. ](\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(?:[a-z]+,? )?(\d\d?)(?:st|nd|rd|th)?(?: de |[-/. ]*)([a-z]{3,})(?: de |[-/., ]*)(\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^(?:[a-z]+,? )?([a-z]{3,})[-/. ]*(\d\d?)(?:st|nd|rd|th)?[-/., ]+(\d{4}|\d\d)$/;

function dayNumber(year: number, month: number, day: number): number | undefined {
  const first = Date.UTC(year, month - 1, 1) / MILLISECONDS_A_DAY;
  const exists = day <= 28 || first + day <= Date.UTC(year, month, 1) / MILLISECONDS_A_DAY;
  return year >= 1000 && month >= 1 && month <= 12 && day >= 1 && exists ? first + day - 1 : undefined;
}

function withTime(day: number | undefined, hours = "0", minutes = "0", seconds = "0"): number | undefined {
  const time = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  return day === undefined || time > SECONDS_A_DAY
    ? undefined
    : day + Math.min(time, SECONDS_A_DAY - 1) / SECONDS_A_DAY;
}

function fullYear(digits: string, { latestYear = 2068 }: DateReading): number {
  return digits.length === 4 ? Number(digits) : latestYear - ((latestYear - Number(digits)) % 100);
}

function monthNamed(name: string): number {
  return MONTHS.findIndex((names) => names.split(" ").includes(name.slice(0, 3))) + 1;
}

function dayWithin(year: number, month: number, months: number, { within = 0 }: DateReading): number | undefined {
  const first = dayNumber(year, month, 1);
  const last = Date.UTC(year, month - 1 + months, 0) / MILLISECONDS_A_DAY;
  return first === undefined ? undefined : Math.round(first + (last - first) * within);
}

function parseDay(text: string, reading: DateReading): number | undefined {
  let parts = YEAR_FIRST.exec(text);
  if (parts?.[3]) return dayNumber(+parts[1], +parts[2], +parts[3]);
  if (parts) return dayWithin(+parts[1], +parts[2], 1, reading);
  parts = YEAR_LAST.exec(text);
  if (parts) {
    const [day, month] = reading.order === "mdy" ? [parts[2], parts[1]] : [parts[1], parts[2]];
    return dayNumber(fullYear(parts[3], reading), +month, +day);
  }
  parts = DAY_THEN_NAME.exec(text);
  if (parts) return dayNumber(fullYear(parts[3], reading), monthNamed(parts[2]), +parts[1]);
  parts = NAME_THEN_DAY.exec(text);
  return parts ? dayNumber(fullYear(parts[3], reading), monthNamed(parts[1]), +parts[2]) : undefined;
}

/** Whether a date is a count of days, seconds or milliseconds, and not its own digits as in 20200131. */
export function isCount(text: string): boolean {
  return (
    /^-?\d+(?:[.,]\d+)?$/.test(text) &&
    !/^(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d(?:\d{4}|\d{6})?)?(?:\.0+)?$/.test(text)
  );
}

export function dayCounted(text: string, origin: DateOrigin): number {
  const count = Number(text.replace(",", "."));
  const size = Math.abs(count);
  return ORIGINS[origin] + count / (size < 1e6 ? 1 : size < 1e11 ? SECONDS_A_DAY : MILLISECONDS_A_DAY);
}

/** A date written as one number: a year, 20200131, a spreadsheet's serial, or seconds or milliseconds since 1970. */
function parseDigits(text: string, reading: DateReading): number | undefined {
  if (reading.origin && isCount(text)) return dayCounted(text, reading.origin);
  if (/^(?:1[89]|2[0-2])\d\d(?:\.0+)?$/.test(text)) return dayWithin(Number(text), 1, 12, reading);
  if (/^(?:19|20)\d{4}$/.test(text)) return dayWithin(+text.slice(0, 4), +text.slice(4), 1, reading);
  const parts = COMPACT.exec(text);
  if (parts) return withTime(dayNumber(+parts[1], +parts[2], +parts[3]), parts[4], parts[5], parts[6]);
  if (/^[1-9]\d{4}(?:[.,]\d+)?$/.test(text)) return dayCounted(text, "excel");
  return /^1(?:\d{9}|\d{12})$/.test(text) ? dayCounted(text, "unix") : undefined;
}

function parseMoment(raw: string, reading: DateReading): number | undefined {
  const iso = ISO.exec(raw);
  if (iso && +iso[1] > 1) return withTime(dayNumber(+iso[1], +iso[2], +iso[3]), iso[4], iso[5], iso[6]);
  const text = folded(raw).replace(/\s+/g, " ");
  // Databases write a missing date as year 0 or 1.
  if (isUnknown(text) || /^(?:0+$|000[01]-)/.test(text)) return Number.NaN;
  const time = text.length < 60 ? TIME.exec(text) : null;
  if (!time) return parseDigits(text, reading) ?? parseDay(text, reading);
  const hours = time[4] ? (Number(time[1]) % 12) + (time[4] === "p" ? 12 : 0) : time[1];
  const date = text.slice(0, time.index);
  return withTime(parseDay(date, reading) ?? parseDigits(date, reading), String(hours), time[2], time[3]);
}

/**
 * Days since 1970, with the time of day as the fraction. The calendar day is the one written, whatever the time zone.
 * NaN where the date is not known, and undefined where the text is no date.
 */
export function parseDate(raw: string, reading: DateReading = {}): number | undefined {
  const days = parseMoment(raw, reading);
  if (days === undefined) return undefined;
  const isPlaceholder = !reading.isBirth && raw.length > 7 && PLACEHOLDERS.includes(days);
  return days >= END_OF_TIME || BLANK_DATES.includes(days) || isPlaceholder ? Number.NaN : days;
}

/** What one value shows of its column's order: "either" for 03/04/2020, and undefined where order is no matter. */
export function dateOrderOf(raw: string): DateOrder | "either" | undefined {
  const parts = /^(\d\d?)[-/. ](\d\d?)[-/. ]\d\d/.exec(folded(raw));
  if (!parts) return undefined;
  const [first, second] = [Number(parts[1]), Number(parts[2])];
  if (first === second || (first > 12 && second > 12)) return undefined;
  return first > 12 ? "dmy" : second > 12 ? "mdy" : "either";
}

/** Days since 1970 as `2020-01-31`, with the time to the second unless it is midnight. */
export function printDate(days: number): string {
  const iso = new Date(Math.round(days * SECONDS_A_DAY) * 1000).toISOString();
  return iso.replace("T", " ").replace(/( 00:00:00)?\.000Z$/, "");
}
