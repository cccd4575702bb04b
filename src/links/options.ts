import { CODE_FILTER_OPTIONS } from "../codes/options.ts";
import { STRATA_OPTIONS } from "../cohort/options.ts";
import type { ResourceOptions } from "../options/common.ts";
import { optionGroup, type Parsed } from "../options/declare.ts";
import { CODES, period, SWITCH, wholeNumber } from "../options/values.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";

/** What decides which links there are. `fit` takes these too. */
export const LINK_SCOPE_OPTIONS = {
  ...optionGroup(
    { heading: "Links", recorded: true },
    {
      within: { ...period(), help: "count B, and give risks, only this long after A's first record, such as 90d" },
      washout: { ...period(0), help: "take what is recorded this soon after a patient's first visit as history" },
    },
  ),
  ...CODE_FILTER_OPTIONS,
};

export const LINK_OPTIONS = {
  ...optionGroup(
    { heading: "Links" },
    {
      from: { ...CODES, help: "only links from these codes, such as E10-E14,I10" },
      to: { ...CODES, help: "only links to these codes" },
      minCount: { ...wholeNumber(), default: SMALLEST_GROUP, help: "cases that a pair needs to be tested" },
      all: { ...SWITCH, help: "list every pair tested, not only the established links" },
      trajectories: { ...SWITCH, help: "list chains A ⇒ B ⇒ C of established links, which run from A to C" },
    },
  ),
  ...STRATA_OPTIONS,
  ...LINK_SCOPE_OPTIONS,
};

export type LinkScope = Parsed<typeof LINK_SCOPE_OPTIONS> & ResourceOptions;
export type LinkOptions = Parsed<typeof LINK_OPTIONS> & ResourceOptions;
