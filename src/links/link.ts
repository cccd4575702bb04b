import type { Kind } from "../codes/kinds.ts";
import type { FollowUpSummary } from "../cohort/follow-up-summary.ts";
import type { Estimate } from "../statistics/normal.ts";

/** When B arose: at a later visit than A, or during a stay to which the patient was admitted with A. */
export type Onset = "later-visit" | "same-stay";

/**
 * What a ratio compares: B's rate in person-time, whether B ever follows where visits have only an order, or whether it
 * arises in the stay.
 */
export type Measure = "rate" | "later" | "stay";

/** What a comparison held equal. */
export type Adjustment =
  | "age"
  | "sex"
  | "earlier diagnoses"
  | "new diagnoses"
  | "visit number"
  | "time between visits"
  | "time since the last visit"
  | "calendar period"
  | "ICD version";

/** A link's adjusted ratio among the patients of one sex, age band or site. NaN where there is nobody to compare. */
export interface SubgroupRatio extends Estimate {
  label: string;
  count: number;
}

/** A ⇒ B: among patients free of B, those with A go on to get it more often than similar patients without A. */
export interface Link {
  /** A's printed code. */
  from: string;
  /** B's printed code. */
  to: string;
  kind: Kind;
  /** A pair can be listed once for each kind of onset. */
  onset: Onset;
  /** "return-visit" is B's share of return visits, which only a model of format 1 holds. */
  measure: Measure | "return-visit";
  /** Patients who had A and then B for the first time: the cases. */
  count: number;
  /** Patients who had A and were followed while free of B. */
  exposed: number;
  /** For a rate: the years for which they were. */
  personYears?: number;
  /**
   * The absolute risk of B with A, and that of similar patients without A. For a rate, both run for `riskDays` from A's
   * first record, with death competing, and are absent if nobody was followed for so long. Else `risk` is `count` / `exposed`.
   */
  risk?: number;
  baselineRisk?: number;
  riskDays?: number;
  /** Adjusted, with its 95% interval. Finite, but NaN for a pair (never established) with nobody to compare with. */
  riskRatio: number;
  riskRatioLow: number;
  riskRatioHigh: number;
  /** The same ratio with no strata. */
  crudeRiskRatio: number;
  /** The onsets of B without A before it, and the person-years, visits or stays that they came from. */
  unexposedCount: number;
  unexposed: number;
  /** NaN where the adjusted ratio is. */
  pValue: number;
  qValue: number;
  /** Whether it has enough cases, q below 0.05 and a lower limit above 1.25. */
  established: boolean;
  /** Whether B is seldom the reason for a visit and is no commoner per visit, so that more visits alone could raise it. */
  contactCouldExplain?: boolean;
  /** With `by`: the ratio in each subgroup, and the p-value of the test that these are all the same. */
  subgroups?: SubgroupRatio[];
  heterogeneityP?: number;
  /** From the first record of A to that of B, among the cases. Only for later visits, and days only with dates. */
  medianDays?: number;
  medianVisits?: number;
  /** The cases of B ⇒ A. */
  reverseCount: number;
  /** The two-sided sign test of `count` against `reverseCount`. */
  directionP: number;
  /** Which comes first more often, at p < 0.05: "forward" for A, "reverse" for B. */
  direction: "forward" | "reverse" | "unclear";
}

/** A ⇒ B ⇒ C, where both links are established. */
export interface Trajectory {
  codes: string[];
  /** Patients who were a case of the first link and then of the second. */
  count: number;
  /** The cases of the first link, of whom `count` went on. */
  firstLinkCount: number;
  /** Each link's adjusted risk ratio. */
  riskRatios: number[];
}

/** What a model keeps. Plain data. */
export interface StoredLinks {
  /** The established links, strongest first by their lower limit. */
  links: Link[];
  /** The adjustments that the data allowed. */
  adjustments: Adjustment[];
  /** Pairs with enough cases to be tested. */
  tested: number;
  /** How follow-up ended. Absent in a model of format 1. */
  followUp?: FollowUpSummary;
  /** Sentences to show wherever the links are. */
  cautions?: string[];
  /** Why the data can give no links, as a sentence for the user. */
  unavailable?: string;
}

/** Who was followed for one measure, in one ICD version where the data mixes them. */
export interface Followed {
  measure: Measure;
  version?: number;
  patients: number;
  /** Person-years for a rate; else the visits with a new diagnosis, or the stays, that were compared. */
  extent: number;
  /** 5, or 10 or 20 where the cohort is too small for that. */
  ageBandYears: number;
  /** The number of tests that the q-values allow for. */
  familySize: number;
}

export interface LinkResult extends StoredLinks {
  /** With `all`, the other pairs tested come after the established links. */
  links: Link[];
  followed: Followed[];
  /** Those of the pairs `tested` for which no stratum had anyone to compare with. */
  uncompared: number;
  /** Where asked for; the most travelled first. */
  trajectories?: Trajectory[];
}
