import type { Coding } from "../codes/vocabulary.ts";
import type { CohortSummary } from "../cohort/cohort.ts";
import type { Evaluation } from "../evaluation/evaluation.ts";
import type { StoredLinks } from "../links/link.ts";
import type { AppliedThresholds } from "../mining/options.ts";
import type { PredictorParts } from "../prediction/types.ts";
import type { RuleSet } from "../rules/rule-set.ts";
import type { ItemWeights, WeightSource } from "../weights/item-weights.ts";
import type { Profile } from "./profiles.ts";

export interface Disease {
  /** As printed. */
  code: string;
  /** Empty where none is known. */
  name: string;
  chapter?: string;
  /** Patients who ever had it. */
  patients: number;
  weight: number;
  /** Absent where weights were given, or there are none. */
  weightSource?: WeightSource;
  /** False for status and external-cause codes. */
  isDisease: boolean;
}

/** How a model was made. */
export interface Provenance {
  sequelaVersion: string;
  /** The options that were given and bear on the result, by their names in the library. A file or table is "(given)". */
  options: Record<string, string | number | boolean | string[] | number[]>;
  cohort: CohortSummary;
  /** The day of fitting, and the first and last month of the records. A model of format 1 tells neither. */
  fittedOn?: string;
  period?: [string, string];
  /** Whether the records said whose each visit was. A model of format 1 does not tell. */
  hasPatientIds?: boolean;
  /** Whether the records came from Sequela's own generator. */
  synthetic: boolean;
}

/** All that `fit` learns. Plain data, and aggregates only: never a patient's row or id. */
export interface Model {
  provenance: Provenance;
  coding: Coding;
  /** In the order of the ICD list: each item of 11 or more patients that is not excluded, and any other that a rule holds. */
  diseases: Disease[];
  /** Empty where the data has neither sexes nor ages. */
  profiles: Profile[];
  weights: Pick<ItemWeights, "mode" | "network">;
  rules: RuleSet;
  /** By rule, where the baskets are visits: the patients who had such a visit. */
  rulePatients?: Int32Array;
  /** What the rules' baskets are, and the thresholds that the rules passed. */
  ruleOptions: AppliedThresholds & { basket: "patient" | "visit" };
  links: StoredLinks;
  predictor: PredictorParts;
  /** On held-out patients; only where `fit` was asked to evaluate. */
  evaluation?: Evaluation;
}
