import type { FollowUpOptions } from "../cohort/options.ts";
import type { MiningOptions } from "../mining/options.ts";
import { optionGroup, type Parsed } from "../options/declare.ts";
import { CODES, DATE, fraction, SWITCH, text, wholeNumber } from "../options/values.ts";
import type { PredictorOptions } from "../prediction/options.ts";
import { SequelaError } from "../support/errors.ts";
import type { NameOption } from "../support/option-names.ts";
import type { WeightOptions } from "../weights/options.ts";

/** It applies only where no way of holding out is given. */
export const DEFAULT_TEST_SHARE = 0.2;

const HELD_OUT = { heading: "What is held out", recorded: true };

/** The ways to hold patients out, of which one may be given. */
export const HOLD_OUT_OPTIONS = optionGroup(
  HELD_OUT,
  {
    testShare: {
      ...fraction("between 0 and 1", (share) => share > 0 && share < 1),
      help: `this share of the patients (default: ${DEFAULT_TEST_SHARE})`,
    },
    splitDate: { ...DATE, help: "instead, all from this day, month or year on" },
    folds: { ...wholeNumber(2, 20), help: "instead, each of n parts of the patients in turn (default for small data)" },
  },
  ({ testShare, splitDate, folds }) => {
    if ([testShare, splitDate, folds].filter((way) => way !== undefined).length < 2) return;
    throw new SequelaError(
      (option) =>
        `${option("testShare")}, ${option("splitDate")} and ${option("folds")} each say what to hold out. Give one of them.`,
    );
  },
);

export const SPLIT_OPTIONS = {
  ...HOLD_OUT_OPTIONS,
  ...optionGroup(HELD_OUT, {
    seed: { ...wholeNumber(0), default: 1, help: "decides which patients" },
    maxTestVisits: { ...wholeNumber(), default: 200_000, help: "beyond this, a sample of patients is tested" },
  }),
};

export const EVALUATION_OPTIONS = {
  ...SPLIT_OPTIONS,
  timings: { ...SWITCH, help: "also keep each method's time, which differs from run to run" },
};

export const OUTCOME_OPTIONS = {
  for: { ...CODES, help: "test the risk of each of these diseases, in place of the lists" },
  casesOutput: {
    ...text("<file>"),
    help: (option: NameOption) => `with ${option("for")}, also write each tested chance and what happened`,
  },
};

export type SplitOptions = Parsed<typeof SPLIT_OPTIONS>;
export type EvaluationOptions = Parsed<typeof EVALUATION_OPTIONS & typeof OUTCOME_OPTIONS> & {
  isForModel?: boolean;
} & FollowUpOptions &
  MiningOptions &
  WeightOptions &
  PredictorOptions;
