import type { FollowUpSummary } from "../cohort/follow-up-summary.ts";
import type { CohortFilter } from "../cohort/options.ts";

/** A hazard ratio with its robust 95% interval. All are NaN where a side has no event. */
export interface Ratio {
  estimate: number;
  low: number;
  high: number;
}

export type Sides<T> = Record<"exposed" | "comparators", T>;
export const SIDES = ["exposed", "comparators"] as const;

/** A patient may be a comparator more than once, so a count of entries comes with that of its patients. */
export interface Count {
  entries: number;
  patients: number;
}

/** A ratio, with the events that it rests on. */
export interface Comparison {
  hazardRatio: Ratio;
  events: Sides<Count>;
}

/** From all the patients to the exposed who were analysed. Each is left out for the first reason that applies. */
export interface Flow {
  patients: number;
  exposed: number;
  leftOut: { reason: string; patients: number }[];
}

/** A row of Table 1. The comparators' figures are weighted, so that each matched set counts once. */
export interface Characteristic {
  name: string;
  /** A share, where it has `counts`, and else a mean. */
  mean: Sides<number>;
  deviation: Sides<number>;
  counts?: Sides<Count>;
  standardisedDifference: number;
  isAdjusted: boolean;
}

export interface Side {
  size: Count;
  events: Count;
  deaths: Count;
  personYears: number;
  /** Events in 1,000 person-years; for the comparators, weighted. */
  rate: number;
}

export interface RiskPoint {
  days: number;
  risk: number;
  /** Those who are still followed and free of the outcome on that day, and the events up to it. */
  atRisk: Count;
  events: Count;
}

export interface Control extends Comparison {
  code: string;
  name: string;
}

/** Where the result stands among outcomes that the exposure should not affect. */
export interface Controls {
  outcomes: Control[];
  /** Their mean ratio, and the range in which 95% of such ratios would lie without chance. Absent with too few. */
  bias?: Ratio;
  /** The p-value of the result against that spread, and not against 1. */
  calibratedP?: number;
}

export interface OutcomeResult extends Comparison {
  outcome: string;
  label: string;
  /** Death competes with every outcome but itself. */
  isDeath: boolean;
  flow: Flow;
  sides: Sides<Side>;
  characteristics: Characteristic[];
  /** The unweighted model of the exposure alone. `hazardRatio` is weighted, and adjusted for `adjustedFor`. */
  crudeHazardRatio: Ratio;
  adjustedFor: string[];
  /** The adjusted ratio up to the median day of the events and after it, and the test that they are the same. */
  proportionalHazards?: { splitDays: number; early: Comparison; late: Comparison; pValue: number };
  /** Aalen and Johansen's, on each day with an event and at even steps, for as long as anyone was followed. */
  cumulativeIncidence: Sides<RiskPoint[]>;
  subgroups: { by: string; heterogeneityP: number; groups: (Comparison & { label: string; size: Sides<Count> })[] }[];
  controls: Controls;
  /** The exposed who entered at their first visit, and so may have had the exposure for long. */
  enteredAtFirstVisit: number;
  /** Sentences on what makes the result doubtful. Show them with it. */
  doubts: string[];
}

export interface Design {
  exposure: string;
  exposureLabel: string;
  withinDays: number;
  washoutDays: number;
  lagDays: number;
  comparators: number;
  /** What every match was alike in. */
  matchedOn: string[];
  areControlsGiven: boolean;
  filters: CohortFilter;
  coding: string;
  followUp: FollowUpSummary;
  sequelaVersion: string;
}

/** Plain data, with exact counts. Its own result is that of the first outcome. */
export interface Study extends OutcomeResult {
  design: Design;
  outcomes: OutcomeResult[];
}
