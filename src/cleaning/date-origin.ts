import { BadValue } from "../input/values/bad-value.ts";
import { type DateOrigin, dayCounted, isCount, ORIGINS } from "../input/values/date.ts";
import { DAYS_A_YEAR, isoDate, MILLISECONDS_A_DAY } from "../support/duration.ts";

export const isBareYear = (text: string): boolean => /^(?:1[89]|2[0-2])\d\d(?:\.0+)?$/.test(text);

/** Visits from 1980 on are usual, up to next year. */
const EARLIEST_USUAL_DAY = 3652;

/**
 * Which day the visits' dates count from, where they are numbers and a spreadsheet's or Unix's own reading would put them
 * in no usual year. Asks where more than one other would do.
 */
export function decideDateOrigin(dates: Iterable<string>): DateOrigin | undefined {
  const counts = [...dates]
    .filter((text) => isCount(text) && !isBareYear(text) && Number(text) >= 1000)
    .sort((a, b) => Number(a) - Number(b));
  if (counts.length === 0) return undefined;
  const middle = counts[counts.length >> 1];
  const latestDay = Date.now() / MILLISECONDS_A_DAY + DAYS_A_YEAR;
  const fitting = (Object.keys(ORIGINS) as DateOrigin[]).filter((origin) => {
    const day = dayCounted(middle, origin);
    return day >= EARLIEST_USUAL_DAY && day <= latestDay && (origin !== "excel" || Number(middle) < 1e6);
  });
  if (fitting.length === 0 || fitting.includes(Number(middle) < 1e6 ? "excel" : "unix")) return undefined;
  if (fitting.length === 1) return fitting[0];
  throw new BadValue("date", middle, (option) => {
    const choices = fitting.map(
      (dateOrigin) => `${option({ dateOrigin })} for ${isoDate(dayCounted(middle, dateOrigin))}`,
    );
    return `counts days from a day 0 that the data does not tell. Add ${choices.join(", or ")}.`;
  });
}
