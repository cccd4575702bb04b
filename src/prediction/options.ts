import * as z from "zod/mini";
import { CODE_FILTER_OPTIONS } from "../codes/options.ts";
import type { ResourceOptions } from "../options/common.ts";
import { optionGroup, type Parsed } from "../options/declare.ts";
import { choice, period, SWITCH, wholeNumber } from "../options/values.ts";
import { SequelaError } from "../support/errors.ts";
import { DEFAULT_TOP, RANKINGS, TARGETS } from "./types.ts";

/** What a predictor is fitted to answer. */
export const PREDICTOR_OPTIONS = optionGroup(
  { heading: "Predictor", recorded: true },
  {
    target: { ...choice(TARGETS), help: "predict the next visit, or the rest of this one (default: from the data)" },
    horizon: { ...period(), help: "predict onset within a period, such as 90d, 6m or 1y (needs dates)" },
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
    top: {
      ...wholeNumber(),
      schema: z.union([wholeNumber().schema, z.literal(Number.POSITIVE_INFINITY)]),
      default: DEFAULT_TOP,
      help: "the length of the list",
    },
    rankBy: { ...choice(RANKINGS), help: "excess lists what is furthest above its baseline (default: probability)" },
    linkedOnly: { ...SWITCH, help: "only diseases with an established link from one of the patient's" },
    diseasesOnly: { ...CODE_FILTER_OPTIONS.diseasesOnly, heading: "Predictions" },
    /** The library gives them unless this is false, which is several times faster. */
    explain: { ...SWITCH, help: "give every term of each score" },
  },
  ({ method, rankBy }) => {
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
