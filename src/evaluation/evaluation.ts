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

/** All the methods on the same held-out cases. Plain data, with nothing about any one patient. */
export interface Evaluation {
  question: Question;
  split: Split;
  weights: ItemWeights["mode"];
  /** Histories for which a prediction was made. */
  histories: number;
  /** Those after which a new disease was recorded: the denominator of every hit rate. */
  cases: number;
  methods: MethodResult[];
  /** Empty where the weights did not change which rules were kept. */
  weightEffects: WeightEffect[];
  /** Sentences that qualify these results. Show them with it. */
  notes: string[];
}
