import { SIGNIFICANCE } from "../statistics/normal.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import { firstFew } from "../support/wording.ts";
import { LEFT_OUT } from "./entries.ts";
import type { Design, OutcomeResult } from "./study.ts";

export const LARGEST_BALANCED_DIFFERENCE = 0.1;
/** A model can correct this much imbalance in what it adjusts for. */
const LARGEST_ADJUSTABLE_DIFFERENCE = 0.25;
const LEAST_EVENTS_A_COVARIATE = 10;
const LEAST_EVENTS_A_SIDE = 2 * SMALLEST_GROUP;
const LARGEST_BIAS = 1.25;
const LARGEST_SHARE_LOST = 0.2;

/** Sentences on what makes the result doubtful. They hold no figure, so that they can be shared as they are. */
export function doubtsAbout(result: OutcomeResult, { washoutDays }: Design): string[] {
  const { events, hazardRatio, adjustedFor, characteristics, controls, proportionalHazards, flow, sides } = result;
  const unbalanced = characteristics.filter(
    ({ standardisedDifference, isAdjusted, counts }) =>
      Math.abs(standardisedDifference) > (isAdjusted ? LARGEST_ADJUSTABLE_DIFFERENCE : LARGEST_BALANCED_DIFFERENCE) &&
      (!counts || Math.max(counts.exposed.patients, counts.comparators.patients) >= SMALLEST_GROUP),
  );
  const unmatched = flow.leftOut.find(({ reason }) => reason === LEFT_OUT.unmatched)?.patients ?? 0;
  const isClear = hazardRatio.low > 1 || hazardRatio.high < 1;
  const { bias, calibratedP = 0 } = controls;
  const doubts = [
    (Math.min(events.exposed.patients, events.comparators.patients) < LEAST_EVENTS_A_SIDE ||
      events.exposed.patients + events.comparators.patients < LEAST_EVENTS_A_COVARIATE * (adjustedFor.length + 1)) &&
      "There are too few events for the ratio and its interval to be trusted.",
    unbalanced.length > 0 &&
      `The two sides differ in these, which may explain part of the ratio: ${firstFew(
        unbalanced.map(({ name }) => name),
        5,
      )}.`,
    unmatched > LARGEST_SHARE_LOST * (unmatched + sides.exposed.size.entries) &&
      "Over a fifth of the exposed had no comparator, so the result may not hold for patients like them.",
    !bias && "Too few unaffected outcomes could be tested to tell how much bias these data hold.",
    bias &&
      Math.abs(Math.log(bias.estimate)) > Math.log(LARGEST_BIAS) &&
      `Outcomes that should be unaffected are also ${bias.estimate > 1 ? "commoner" : "rarer"} among the exposed, so the ratio is probably biased that way.`,
    isClear &&
      calibratedP >= SIGNIFICANCE &&
      "The ratio lies within the spread of outcomes that should be unaffected, so bias alone could explain it.",
    proportionalHazards &&
      proportionalHazards.pValue < SIGNIFICANCE &&
      "The ratio changes over time, so it is an average. Read it with the earlier and later ratios, and with the curves.",
    washoutDays === 0 &&
      result.enteredAtFirstVisit > LARGEST_SHARE_LOST * sides.exposed.size.entries &&
      "Over a fifth of the exposed entered at their first visit, and may have had the exposure for long. A washout would leave them out.",
  ];
  return doubts.filter((doubt) => typeof doubt === "string");
}
