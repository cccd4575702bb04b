import type { CodedColumn, RawRecords } from "../input/scan/raw-records.ts";
import type { SourceOptions } from "../input/source/options.ts";
import { BadValue } from "../input/values/bad-value.ts";
import { type DateOrder, type DateReading, dateOrderOf, isCount, parseDate } from "../input/values/date.ts";
import { MILLISECONDS_A_DAY } from "../support/duration.ts";
import type { Task } from "../support/task.ts";
import { decideDateOrigin, isBareYear } from "./date-origin.ts";
import type { RecordFilter } from "./record-filter.ts";

export const DATE_ROLES = [
  "date",
  "birth_date",
  "death_date",
  "discharge_date",
  "observation_start",
  "observation_end",
] as const;
export type DateRole = (typeof DATE_ROLES)[number];
/** How each column is read: its order of day and month, and for one of counts their origin. */
export type DateOrders = Partial<Record<DateRole, Pick<DateReading, "order" | "origin">>>;
export type DateOptions = Pick<SourceOptions, "dateOrder" | "dateOrigin">;

/** A bare year or month is taken so that it never puts a visit after death, and gives the nearest age. */
const WITHIN: Record<DateRole, number> = {
  date: 0,
  birth_date: 0.5,
  death_date: 1,
  discharge_date: 0,
  observation_start: 0,
  observation_end: 1,
};

type DateTexts = Partial<Record<DateRole, string[]>>;

/** Where a column writes 03/04/2020, whether the day comes first: by its other values, or else by other columns. */
function decideOrders(columns: DateTexts, given?: DateOrder): Partial<Record<DateRole, DateOrder>> {
  if (given) return Object.fromEntries(DATE_ROLES.map((role) => [role, given]));
  const evidence = DATE_ROLES.map((role) => {
    // The least of each kind, so that the message is the same however the rows arrived.
    const seen: Partial<Record<DateOrder | "either", string>> = {};
    for (const text of columns[role] ?? []) {
      const order = dateOrderOf(text);
      if (order && text < (seen[order] ?? "\uffff")) seen[order] = text;
    }
    return { role, ...seen };
  });
  const shown = (["dmy", "mdy"] as const).filter((order) => evidence.some((seen) => seen[order]));
  const orders = evidence.map(({ role, dmy, mdy, either }) => {
    if (dmy && mdy) {
      throw new BadValue(
        role,
        mdy,
        (option) =>
          `has the month first, and "${dmy}" the day. Write all dates one way, or give ${option("dateOrder")} with ${option({ skipBadRows: true })}.`,
      );
    }
    const order = dmy ? "dmy" : mdy ? "mdy" : shown.length === 1 ? shown[0] : undefined;
    if (either && !order) {
      throw new BadValue(
        role,
        either,
        (option) =>
          `could have the day or the month first, and no other date tells. Add ${option({ dateOrder: "dmy" })} or ${option({ dateOrder: "mdy" })}.`,
      );
    }
    return [role, order];
  });
  return Object.fromEntries(orders);
}

/** Decides, from each column's values that are not in ISO form, how it is read. */
export function decideDateOrders(columns: DateTexts, options: DateOptions & Task = {}): DateOrders {
  const orders = decideOrders(columns, options.dateOrder);
  const origin = options.dateOrigin ?? decideDateOrigin(columns.date ?? []);
  if (origin && !options.dateOrigin) {
    options.onNotice?.(
      (option) => `The dates are numbers that fit only ${option({ dateOrigin: origin })}, and are read so.`,
    );
  }
  const holdsCounts = (role: DateRole): boolean | undefined =>
    columns[role]?.some((text) => isCount(text) && !isBareYear(text));
  return Object.fromEntries(
    DATE_ROLES.map((role) => [role, { order: orders[role], origin: holdsCounts(role) ? origin : undefined }]),
  );
}

/** How to read a role's dates. Someone born in '45 was born before the latest of `visitDays`. */
export function dateReading(role: DateRole, orders: DateOrders, visitDays?: Float64Array): DateReading {
  const latestDay =
    role === "birth_date" ? visitDays?.reduce((latest, day) => Math.max(latest, day || 0), 0) : undefined;
  const latestYear = latestDay ? new Date(latestDay * MILLISECONDS_A_DAY).getUTCFullYear() : undefined;
  return { ...orders[role], within: WITHIN[role], latestYear, isBirth: role === "birth_date" };
}

/** A column's values without its ISO timestamps, which can be millions and say nothing of order. */
export function* doubtfulDates({ dictionary }: CodedColumn): Generator<string> {
  const dash = "-".charCodeAt(0);
  for (let id = 1; id < dictionary.size; id++) {
    const bytes = dictionary.bytesOf(id);
    const start = dictionary.startOf(id);
    if (dictionary.lengthOf(id) < 10 || bytes[start + 4] !== dash || bytes[start + 7] !== dash)
      yield dictionary.text(id);
  }
}

/** For each date column, its values as days since 1970, or NaN. */
export function readDates(
  { visit }: RawRecords,
  filter: RecordFilter,
  decided: DateOrders | undefined,
  options: DateOptions & Task,
): Partial<Record<DateRole, Float64Array>> {
  const columns = DATE_ROLES.flatMap((role) => (visit[role] ? [[role, visit[role]] as const] : []));
  const doubtful = Object.fromEntries(
    columns.map(([role, column]) => [role, decided ? [] : [...doubtfulDates(column)]]),
  );
  const orders = decided ?? decideDateOrders(doubtful, options);
  const dates: Partial<Record<DateRole, Float64Array>> = {};
  for (const [role, column] of columns) {
    const reading = dateReading(role, orders, dates.date);
    dates[role] = filter.parse(role, column, (text) => parseDate(text, reading)).meanings;
  }
  return dates;
}
