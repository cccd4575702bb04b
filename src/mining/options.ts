import * as z from "zod/mini";
import { CODE_FILTER_OPTIONS } from "../codes/options.ts";
import type { ResourceOptions } from "../options/common.ts";
import { optionGroup, type Parsed } from "../options/declare.ts";
import { CODES, choice, DECIMAL_COUNT, fraction, SWITCH, toList, wholeNumber } from "../options/values.ts";
import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { DEFAULT_CONFIDENCE, isAutomatic } from "./thresholds.ts";

export const ALGORITHMS = ["lcm", "fp-tree", "apriori"] as const;
export type Algorithm = (typeof ALGORITHMS)[number];

export const PRUNINGS = ["redundant", "insignificant"] as const;
export type Pruning = (typeof PRUNINGS)[number];
const pruning = choice(PRUNINGS).schema;

/** The flag's value is optional, so an input that follows the flag would be taken for it. */
function toPrunings(typed: string, earlier?: string[] | true): string[] {
  const kinds = toList(typed, earlier === true ? PRUNINGS : earlier);
  if (kinds.every((kind) => pruning.safeParse(kind).success)) return kinds;
  throw new SequelaError(
    (option) => `${option("prune")} takes ${PRUNINGS.join(" or ")}. An input goes before ${option("prune")}.`,
  );
}

const SUPPORT = fraction("of the baskets (not a count), above 0 and at most 1", (share) => share > 0);

/** Which rules are looked for. Every count or support threshold that is given applies; with none, one is chosen. */
export const SEARCH_OPTIONS = optionGroup(
  { heading: "Rules", recorded: true },
  {
    minCount: { ...wholeNumber(0), help: "least number of baskets that hold a rule (default: chosen)" },
    minSupport: { ...SUPPORT, help: "the same as a share of baskets, such as 0.01 or 1%" },
    minWeightedCount: { ...DECIMAL_COUNT, help: "least count × mean weight" },
    minWeightedSupport: { ...SUPPORT, help: "the same as a share of baskets" },
    minConfidence: { ...fraction(), help: `least confidence (default: ${DEFAULT_CONFIDENCE}, or 0 for pairs)` },
    maxRules: { ...wholeNumber(), default: 100_000, help: "most rules that a chosen threshold may yield" },
    basket: { ...choice(["patient", "visit"]), default: "patient", help: "whose diseases make one basket" },
    maxLength: { ...wholeNumber(2), help: "most items in a rule (default: no limit)" },
    maxConsequent: { ...wholeNumber(), default: 1, help: "most items in a consequent" },
    antecedent: { ...CODES, help: "the only codes allowed on the left, such as 140-239,V10" },
    pairs: { ...SWITCH, help: "list pairs by expected count, to find negative associations too" },
    minExpected: { ...DECIMAL_COUNT, default: 5, help: "for pairs: least count expected by chance" },
    prune: {
      schema: z.union([z.boolean(), pruning, z.readonly(z.array(pruning))]),
      takes: "redundant, insignificant or both",
      placeholder: "[kinds]",
      fromText: toPrunings,
      help: "leave out rules that are redundant, insignificant, or (the default) either",
    },
  },
  (given) => {
    const { pairs, minCount, minExpected, maxRules, maxLength = 2, maxConsequent = 1 } = given;
    if (minCount === 0 && !pairs) {
      throw new SequelaError((option) => `${option("minCount")} takes a whole number of at least 1, not 0.`);
    }
    if (minExpected !== undefined && !pairs) {
      throw new SequelaError((option) => `${option("minExpected")} applies to pairs: add ${option({ pairs: true })}.`);
    }
    if (pairs && (maxLength > 2 || maxConsequent > 1)) {
      throw new SequelaError(
        (option) =>
          `${option("pairs")} lists one disease on each side: leave out ${option("maxLength")} and ${option("maxConsequent")}.`,
      );
    }
    if (maxRules !== undefined && !isAutomatic(given)) {
      throw new SequelaError(
        (option) =>
          `${option("maxRules")} chooses the threshold, and a result is never cut short: leave out either ` +
          `${option("maxRules")}, or ${pairs ? option("pairs") : "the count and support thresholds"}.`,
      );
    }
  },
);

export const MINING_OPTIONS = {
  ...SEARCH_OPTIONS,
  ...optionGroup(
    { heading: "Rules" },
    {
      consequent: { ...CODES, recorded: true, help: "the only codes allowed on the right" },
      algorithm: { ...choice(ALGORITHMS), default: "lcm", help: "all give the same rules, and the default is fastest" },
    },
  ),
  ...CODE_FILTER_OPTIONS,
};

export type MiningOptions = Parsed<typeof MINING_OPTIONS> & ResourceOptions;

/** What Sequela's own callers may ask of the miner. */
export interface MiningRequest extends MiningOptions, Task {
  /** The count below which an automatic threshold does not go. Default 11. */
  leastCount?: number;
}

/** The thresholds that applied, as counts. Given as options, they yield the same rules. */
export interface AppliedThresholds {
  minCount: number;
  minWeightedCount: number;
  minConfidence: number;
  /** Whether Sequela chose the counts. */
  automatic: boolean;
}
