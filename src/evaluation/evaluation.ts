import type { Question } from "../prediction/types.ts";
import type { Estimate } from "../statistics/normal.ts";
import type { ItemWeights } from "../weights/item-weights.ts";

export const METHOD_LABELS = {
  frequency: "Age-and-sex frequency",
  arm: "Plain rules (ARM)",
  rar: "Rare rules (RAR)",
  backoff: "Weighted back-off",
  combined: "Combined prediction",
  "backoff-unweighted": "Back-off, no weights",
  "arm-weighted": "Plain matching, weighted",
} as const;
export type MethodName = keyof typeof METHOD_LABELS;

export const LIST_LENGTHS = ["1", "3", "5", "10", "any"] as const;
/** "any" is the whole of a method's list. Frequency and combined could list every disease, so theirs end at ten. */
export type ListLength = (typeof LIST_LENGTHS)[number];

/** Shares are from 0 to 1, of the cases in which something new followed. */
export interface Accuracy {
  /** The share whose list held a true new disease, with a 95% interval that allows for several cases a patient. */
  hitRate: Record<ListLength, Estimate>;
  /** The mean share of a case's new diseases that were listed. */
  recall: Record<"10" | "any", number>;
  meanListLength: number;
  /** The share that got any list at all. */
  coverage: number;
}

/** Mean stated probability (or confidence) against the share that came true. */
export interface CalibrationPoint {
  predicted: number;
  observed: number;
  /** Predictions in the bin. */
  size: number;
  /** Of the gap between the two, taking each patient as one draw. Absent in a model of format 1. */
  standardError?: number;
}

/** Over the first ten of every list, whether or not anything new followed. */
export interface Calibration {
  /** The mean gap between the two over `bins`, from 0 to 1. */
  error: number;
  /** Ten bins of equal size, from the least likely to the most; fewer where there are few predictions. */
  bins: CalibrationPoint[];
}

export interface SubgroupResult extends Accuracy {
  by: "sex" | "age";
  /** Such as "female" or "65-79". */
  group: string;
  cases: number;
  calibration?: Calibration;
}

export interface MethodResult extends Accuracy {
  name: MethodName;
  /** For people. */
  label: string;
  /** For a mined-rule method: the hit rate of the frequency baseline when given lists of just the same lengths. */
  baselineAtSameLength?: number;
  /** Absent where nothing was listed. */
  calibration?: Calibration;
  /** Mined rules; absent for frequency and combined. */
  rules?: number;
  /** Entry 3 counts the rules of three items. */
  ruleSizes?: number[];
  /** Only with the option `timings`. `learn` is absent for a given model. */
  seconds?: { learn?: number; predict: number };
  /** Only groups with cases from at least 11 patients. */
  subgroups: SubgroupResult[];
}

/** Hit rate with weights minus hit rate without, on the same cases and as many rules. */
export interface WeightEffect {
  weighted: MethodName;
  unweighted: MethodName;
  difference: Record<ListLength, Estimate>;
}

export interface Split {
  /** With "model", a fitted model was tested on all of the data. */
  by: "patient" | "date" | "model";
  /** Where each of several parts of the patients was held out in turn. Rules and training patients are the first's. */
  folds?: number;
  /** The first day of the test side, as it was given. */
  date?: string;
  trainPatients: number;
  /** Patients who gave at least one case. */
  testPatients: number;
}

/** How well one disease's chances ranked and matched what happened. A figure that cannot be had is NaN. */
export interface RiskMeasures {
  auroc: number;
  aurocLow: number;
  aurocHigh: number;
  /** The mean chance, and the share that got it. */
  predicted: number;
  observed: number;
  brier: number;
  /** Of the outcome's log-odds on the predicted ones: below 1, the chances are too extreme. */
  calibrationSlope: number;
  calibration: CalibrationPoint[];
  /** True cases found for each history, less the false alarms at the threshold's odds; and that of acting on all. */
  netBenefit: { threshold: number; value: number; ofAll: number }[];
  /** Of the highest 1, 5 and 10% of the histories: how many they are, and how many got it. */
  top: { share: number; size: number; events: number }[];
}

export interface RiskResult extends RiskMeasures {
  /** Those free of the disease, and those after which it was recorded. */
  histories: number;
  events: number;
  ageAndSex: RiskMeasures;
}

export interface OutcomeEvaluation extends RiskResult {
  code: string;
  name: string;
  /** Only groups in which at least 11 patients got it. */
  subgroups: (RiskResult & Pick<SubgroupResult, "by" | "group">)[];
}

/** In brief, for any disease that at least 11 of the test patients got. */
export interface DiseaseAccuracy {
  code: string;
  auroc: number;
  ageAndSexAuroc: number;
}

/** All the methods on the same held-out cases. Plain data, with nothing about any one patient. */
export interface Evaluation {
  question: Question;
  split: Split;
  weights: ItemWeights["mode"];
  /** Histories for which a prediction was made. */
  histories: number;
  /** Those after which a new disease was recorded: the denominator of every hit rate. */
  cases: number;
  /** Empty with `for`. A hit rate is NaN where its list is long enough for every disease, and so cannot miss. */
  methods: MethodResult[];
  /** With `for`, or a few consequents. */
  outcomes?: OutcomeEvaluation[];
  /** In a model that was fitted with `evaluate`, from format 2 on. */
  byDisease?: DiseaseAccuracy[];
  /** Empty where the weights did not change which rules were kept. */
  weightEffects: WeightEffect[];
  /** Sentences that qualify these results. Show them with it. */
  notes: string[];
}
