import { OLDEST_AGE } from "../../cohort/cohort.ts";
import { DAYS_A_YEAR } from "../../support/duration.ts";
import { folded, isUnknown, parseNumber, wordReader } from "./text.ts";

/** Publishers hide ages above 89, and MIMIC-III does so by making them about 300. */
const HIDDEN_AGE = 90;

const OLDEST_SHIFTED = 330;

/** Brazil counts the years beyond a hundred in a unit of their own. */
const PAST_100 = -1;

/** The years in one of a unit, such as "months". */
export const parseAgeUnit: (raw: string) => number | undefined = wordReader([
  [1, "y yr yrs year years yo yearsold yearold a ano anos 岁 周岁 年"],
  [1 / 12, "m mo mos mth mths month months monthsold mes meses 月 个月"],
  [7 / DAYS_A_YEAR, "w wk wks week weeks weeksold semana semanas 周"],
  [1 / DAYS_A_YEAR, "d day days daysold dia dias 天 日"],
  [1 / DAYS_A_YEAR / 24, "h hr hrs hour hours hora horas 小时"],
  [PAST_100, "past100"],
]);

/** NaN for a number that can only be a code for "unknown", such as -1 or 999. */
export function plausibleAge(years: number): number {
  if (years < 0 || years > OLDEST_SHIFTED) return Number.NaN;
  return years > OLDEST_AGE ? HIDDEN_AGE : years;
}

const AMOUNT = String.raw`(\d+(?:[.,]\d+)?)`;
const BAND = new RegExp(String.raw`^[[(]?${AMOUNT} ?(?:[-–—~,]|to|a|至) ?${AMOUNT} ?([)\]]?) ?(\D*)$`);
const FROM = new RegExp(
  `^(?:>=?|≥|over|mas de) ?${AMOUNT}\\D*$|^${AMOUNT}\\D*(?:\\+|over|older|above|plus|mas|以上)\\D*$`,
);
const UNDER = new RegExp(`^(?:<=?|≤|under|less than|menor de) ?${AMOUNT} ?(\\D*)$`);
const PART = new RegExp(String.raw`${AMOUNT} ?(\D+)`, "y");

const amountOf = (text: string): number => Number(text.replace(",", "."));
const unitOf = (text: string): number => (text.trim() === "" ? 1 : (parseAgeUnit(text) ?? Number.NaN));

/** "67 years", "3岁2月" or "1y 6m". NaN if it is not spelled so. */
function sumOfParts(text: string): number {
  let years = 0;
  for (PART.lastIndex = 0; PART.lastIndex < text.length;) {
    const part = PART.exec(text);
    if (!part) return Number.NaN;
    years += amountOf(part[1]) * unitOf(part[2]);
  }
  return years;
}

function parseSpelledAge(text: string): number {
  if (/^(?:newborn|neonate|新生儿|recien nacido)$/.test(text)) return 0;
  const band = BAND.exec(text);
  if (band) {
    // 60-69 runs up to the 70th birthday, as [60-70) does.
    const end = amountOf(band[2]) + (band[3] === ")" || band[2].endsWith("0") ? 0 : 1);
    return ((amountOf(band[1]) + end) / 2) * unitOf(band[4]);
  }
  const from = FROM.exec(text);
  if (from) return amountOf(from[1] ?? from[2]);
  const under = UNDER.exec(text);
  if (under) return (amountOf(under[1]) / 2) * unitOf(under[2]);
  // Some Chinese systems put the unit first: Y67.
  return sumOfParts(text.replace(/^([ymd])(\d+)$/, "$2$1"));
}

/**
 * Years, from a number, a number with units or a band, which counts as its middle. A bare number is in `unit`.
 * NaN where the age is not known, and undefined where the text is no age.
 */
export function parseAge(raw: string, unit = 1): number | undefined {
  const number = parseNumber(raw);
  if (number !== undefined) return plausibleAge(unit === PAST_100 ? 100 + number : number * unit);
  if (isUnknown(raw)) return Number.NaN;
  const years = parseSpelledAge(folded(raw));
  return Number.isNaN(years) ? undefined : plausibleAge(years);
}
