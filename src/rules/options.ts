import * as z from "zod/mini";
import { HIGHLIGHTS } from "../codes/options.ts";
import { optionGroup, type Parsed } from "../options/declare.ts";
import { list, SWITCH, text, wholeNumber } from "../options/values.ts";

export const COLUMN_OPTIONS = optionGroup(
  { heading: "Columns and order" },
  {
    columns: {
      ...list("<a,b,…>"),
      schema: list("").schema.check(z.minLength(1)),
      takes: "an array of at least one column",
      help: "the columns to compute and write",
    },
    statistics: { ...SWITCH, help: "add odds and risk ratios, chi-square, p, q, phi, leverage and conviction" },
    adjust: { ...SWITCH, help: "add the odds ratio adjusted for age and sex" },
    sort: { ...text("<column>"), help: "such as lift, or lift:asc" },
    show: { ...wholeNumber(), help: "only this many rules, the most worth seeing (default on screen: 20)" },
    highlights: HIGHLIGHTS,
  },
);

export type ColumnOptions = Parsed<typeof COLUMN_OPTIONS>;
