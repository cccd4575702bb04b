import * as z from "zod/mini";
import { CODE_FILTER_OPTIONS } from "../codes/options.ts";
import type { ResourceOptions } from "../options/common.ts";
import { optionGroup, type Parsed } from "../options/declare.ts";
import { CODES, choice, PERIODS, period, SWITCH, wholeNumber } from "../options/values.ts";
import { SequelaError } from "../support/errors.ts";
import { DEFAULT_TOP, RANKINGS, TARGETS } from "./types.ts";

/** What a predictor is fitted to answer. */
export const PREDICTOR_OPTIONS = optionGroup(
  { heading: "Predictor", recorded: true },
  {
    target: {
      ...choice(TARGETS),
      help: "predict risk within a period, at the next visit, or in this one (default: from the data)",
    },
    horizon: { ...PERIODS, help: "the periods to predict (default: those of 30d,1y,5y that follow-up allows)" },
  },
  ({ target, horizon }) => {
    if (target !== "same-visit" || horizon === undefined) return;
    throw new SequelaError(
      (option) => `${option("horizon")} looks beyond the visit, so it cannot go with ${option({ target })}. Drop one.`,
    );
  },
);

export type PredictorOptions = Parsed<typeof PREDICTOR_OPTIONS> & ResourceOptions;

/** What is asked of a fitted model. The REST API takes these too. */
export const PREDICT_OPTIONS = optionGroup(
  { heading: "Predictions" },
  {
    method: {
      ...choice(["combined", "backoff", "frequency"]),
      default: "combined",
      help: "add up the rules that match, use the published matching, or go by age and sex alone",
    },
    horizon: { ...period(), help: "which of the model's periods (default: a year, else the longest)" },
    for: { ...CODES, help: "only these diseases; with a file, list the patients at risk of each" },
    top: {
      ...wholeNumber(),
      schema: z.union([wholeNumber().schema, z.literal(Number.POSITIVE_INFINITY)]),
      default: DEFAULT_TOP,
      help: (option) => `the length of the list; with a file and ${option("for")}, the patients for each disease (all)`,
    },
    rankBy: { ...choice(RANKINGS), help: "excess lists what is furthest above its baseline (default: probability)" },
    linkedOnly: { ...SWITCH, help: "only diseases with an established link from one of the patient's" },
    complications: { ...SWITCH, help: "only what can arise as a complication" },
    diseasesOnly: { ...CODE_FILTER_OPTIONS.diseasesOnly, heading: "Predictions" },
    /** The library gives them unless this is false, which is several times faster. */
    explain: { ...SWITCH, help: "give every term of each score" },
  },
  ({ method, rankBy, horizon }) => {
    if (method === "backoff" && horizon !== undefined) {
      throw new SequelaError(
        (option) => `${option({ method })} matches rules, which have no period. Drop ${option("horizon")}.`,
      );
    }
    if (method === "backoff" && rankBy !== undefined) {
      throw new SequelaError((option) => `${option({ method })} ranks by confidence. Drop ${option("rankBy")}.`);
    }
    if (method === "frequency" && rankBy === "excess") {
      throw new SequelaError(
        (option) => `${option({ method })} is the baseline itself, so it has no excess to rank by. Drop one.`,
      );
    }
  },
);
