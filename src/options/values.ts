import * as z from "zod/mini";
import { daysOf, periodOf } from "../support/duration.ts";
import { bytesOf } from "../support/memory.ts";
import { approximate, isDecimal, ratioOf } from "../support/ratio.ts";
import { listed } from "../support/wording.ts";
import type { Value } from "./declare.ts";

type ValueOf<Input, Output = Input> = Value<z.ZodMiniType<Output, Input>>;

const LARGEST = 2 ** 31 - 1;
const amount = z.union([z.number(), z.string()]);

/** Text that is no number is left as it is, for the refusal to show. */
export function toNumber(text: string): number | string {
  return text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** A list is parted by commas, and its flag may be repeated. */
export function toList(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(",").map((part) => part.trim())].filter((part) => part !== "");
}

/** For values that may hold commas of their own. */
export function toRepeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export const SWITCH: ValueOf<boolean> = { schema: z.boolean(), takes: "true or false" };

export function text(placeholder: string): ValueOf<string> {
  return { schema: z.string(), takes: "a string", placeholder };
}

export function list(placeholder: string): ValueOf<readonly string[]> {
  return { schema: z.array(z.string()), takes: "an array of strings", placeholder, fromText: toList };
}

export function choice<const Choice extends string>(choices: readonly Choice[]): ValueOf<Choice> {
  return {
    schema: z.enum(choices) as z.ZodMiniType as ValueOf<Choice>["schema"],
    takes: listed(choices, "or"),
    placeholder: `<${choices.join("|")}>`,
    fromText: (typed) => typed.toLowerCase(),
  };
}

export function wholeNumber(least = 1, most = LARGEST): ValueOf<number> {
  const range = most === LARGEST ? `of at least ${least}` : `from ${least} to ${most}`;
  const schema = z.int().check(z.minimum(least), z.maximum(most));
  return { schema, takes: `a whole number ${range}`, placeholder: "<n>", fromText: toNumber };
}

/** A value that only a program can give, such as a function. */
export function custom<T>(takes: string, accepts: (value: unknown) => boolean): ValueOf<T> {
  return { schema: z.custom<T>(accepts), takes };
}

export function holding<T>(key: keyof T, takes: string): ValueOf<T> {
  return custom(takes, (value) => typeof value === "object" && value !== null && key in value);
}

/** Codes and ranges. They are parted later, since a disease's name may hold a comma. */
export const CODES: ValueOf<string | readonly string[]> = {
  schema: z.union([z.string().check(z.regex(/\S/)), z.array(z.string().check(z.regex(/\S/)))]),
  takes: "codes, such as E10-E14,I50",
  placeholder: "<codes>",
  fromText: toRepeated,
};

/** A decimal stays as it was written, so that it can be compared exactly. */
function decimal(
  takes: string,
  placeholder: string,
  accepts: (value: number | string) => boolean,
): ValueOf<number | string> {
  return { schema: amount.check(z.refine((value) => isDecimal(value) && accepts(value))), takes, placeholder };
}

export const DECIMAL_COUNT = decimal(
  "a count of at least 0, such as 2.5, and no percentage",
  "<n>",
  (value) => !String(value).includes("%"),
);

/** From 0 to 1, or a percentage. `range` words what `accepts` leaves of that. */
export function fraction(range = "from 0 to 1", accepts = (_share: number) => true): ValueOf<number | string> {
  return decimal(`a fraction ${range}, such as 0.05 or 5%`, "<fraction>", (value) => {
    const share = approximate(ratioOf(value));
    return share <= 1 && accepts(share);
  });
}

/** A stage gets it in whole days. */
export function period(leastDays = 1): ValueOf<number | string, number> {
  const schema = z.pipe(z.pipe(amount, z.transform(daysOf)), z.number().check(z.minimum(leastDays)));
  return { schema, takes: "a period such as 90d, 6m or 1y", placeholder: "<period>" };
}

/** One period or several. A stage gets their days, ascending. */
export const PERIODS: ValueOf<number | string | readonly (number | string)[], number[]> = {
  schema: z.pipe(
    z.pipe(
      z.union([amount, z.readonly(z.array(amount))]),
      z.transform((given) => [...new Set(toList(String(given)).map(daysOf))].sort((a, b) => a - b)),
    ),
    z.array(z.number().check(z.minimum(1))).check(z.minLength(1), z.maxLength(6)),
  ),
  takes: "a period such as 90d, 6m or 1y, or up to six of them",
  placeholder: "<periods>",
  fromText: (typed, earlier) => (earlier ? `${earlier},${typed}` : typed),
};

/** A day, a month or a year, for `periodOf`. */
export const DATE: ValueOf<string> = {
  schema: z.string().check(z.refine((date) => !Number.isNaN(periodOf(date)[0]))),
  takes: "a date such as 2019-03-01, 2019-03 or 2019",
  placeholder: "<date>",
};

/** A stage gets it in bytes. */
export const SIZE: ValueOf<number | string, number> = {
  schema: z.pipe(z.pipe(amount, z.transform(bytesOf)), z.number().check(z.positive())),
  takes: "a size such as 4GB or 512MB",
  placeholder: "<size>",
};
