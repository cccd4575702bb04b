import { STRATA_OPTIONS } from "../cohort/options.ts";
import { optionGroup, type Parsed } from "../options/declare.ts";
import { CODES, period, wholeNumber } from "../options/values.ts";

export const DESIGN_OPTIONS = {
  ...optionGroup(
    { heading: "Study", recorded: true },
    {
      exposure: { ...CODES, isRequired: true, help: "the codes whose first record starts follow-up" },
      outcome: {
        ...CODES,
        isRequired: true,
        help: "its codes, or death, or readmission; repeat it for several outcomes",
      },
      within: { ...period(), help: "how long patients are followed (default: 5y)" },
      washout: { ...period(0), help: "how long a patient must have been observed before entry" },
      lag: { ...period(0), help: "leave out those whose follow-up ends this soon, for whatever reason" },
      adjust: { ...CODES, help: "diseases at entry to adjust for, each by itself" },
      comparators: { ...wholeNumber(1, 20), default: 5, help: "the most for each exposed patient" },
      controls: { ...CODES, help: "outcomes that the exposure should not affect (default: chosen from the data)" },
    },
  ),
  ...STRATA_OPTIONS,
};

export type DesignOptions = Parsed<typeof DESIGN_OPTIONS>;
