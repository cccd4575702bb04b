import * as z from "zod/mini";
import { SEX_NAMES } from "../codes/sexes.ts";
import { optionGroup, type Parsed } from "../options/declare.ts";
import { CODES, choice, DATE, text, toList, toNumber, wholeNumber } from "../options/values.ts";
import { periodOf } from "../support/duration.ts";
import { SequelaError } from "../support/errors.ts";
import { DEFAULT_AGE_BANDS } from "./strata.ts";

const AGE = { ...wholeNumber(0, 150), placeholder: "<years>" };

/** Narrows the cohort. Where the age or sex that a filter asks about is unknown, the visit is left out. */
export const FILTER_OPTIONS = optionGroup(
  { heading: "Cohort filters", recorded: true },
  {
    minAge: { ...AGE, help: "only visits at this age or older" },
    maxAge: { ...AGE, help: "only visits at this age or younger, up to the next birthday" },
    sex: { ...choice(SEX_NAMES), help: "only the patients of this sex" },
    since: { ...DATE, help: "only visits from this day, month or year on, such as 2019-03" },
    until: { ...DATE, help: "only visits up to the end of this day, month or year" },
    indexDisease: { ...CODES, help: "only patients with any of these codes, such as E10-E14" },
  },
  ({ minAge = 0, maxAge, since, until }) => {
    if (maxAge !== undefined && minAge > maxAge) {
      throw new SequelaError((option) => `${option({ maxAge })} is below ${option({ minAge })}. Swap them.`);
    }
    if (since !== undefined && until !== undefined && periodOf(since)[0] >= periodOf(until)[1]) {
      throw new SequelaError((option) => `${option({ since })} is after ${option({ until })}. Swap them.`);
    }
  },
);

export type CohortFilter = Parsed<typeof FILTER_OPTIONS>;

export const FOLLOW_UP_OPTIONS = optionGroup(
  { heading: "Follow-up", recorded: true },
  {
    dataEnd: { ...DATE, help: "the end of follow-up for patients with no observation_end (default: from the dates)" },
  },
);

export type FollowUpOptions = CohortFilter & Parsed<typeof FOLLOW_UP_OPTIONS>;

const rises = (ages: readonly number[]): boolean =>
  ages.some((age) => age > 0) && ages.every((age, i) => age > (ages[i - 1] ?? -1));

export const STRATA_OPTIONS = optionGroup(
  { heading: "Strata" },
  {
    by: { ...text("<column>"), help: "results for each sex, age band or value of a column, side by side" },
    ageBands: {
      schema: z.readonly(z.array(z.int())).check(z.refine(rises)),
      takes: "the rising whole ages at which bands begin, such as 18,45,65",
      placeholder: "<ages>",
      fromText: (ages) => toList(ages).map(toNumber),
      default: DEFAULT_AGE_BANDS,
      help: "for strata of age: where the bands begin",
    },
  },
  ({ by, ageBands }) => {
    if (!ageBands || by?.toLowerCase() === "age") return;
    throw new SequelaError((option) => `${option("ageBands")} needs ${option({ by: "age" })}.`);
  },
);
