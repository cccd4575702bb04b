import type { Setting } from "../codes/settings.ts";
import type { Coding, IcdVersion } from "../codes/vocabulary.ts";
import type { Given } from "../options/declare.ts";
import type { Coefficients } from "./coefficients.ts";
import type { PREDICT_OPTIONS } from "./options.ts";

export const TARGETS = ["period", "next-visit", "same-visit"] as const;
export type Target = (typeof TARGETS)[number];

export const DEFAULT_TOP = 10;

export const RANKINGS = ["probability", "excess"] as const;
export type Ranking = (typeof RANKINGS)[number];

/** What a predictor is fitted to answer. */
export interface Question {
  target: Target;
  /** The period, in days. With `next-visit` it marks a model of format 1, which counted only those who returned. */
  horizonDays?: number;
}

export interface HistoryVisit {
  /** The main diagnosis first. */
  codes: readonly string[];
  /** Decides codes that both ICDs have. */
  version?: IcdVersion;
  /** The day on which it ended, as 2024-12-31. */
  date?: string;
  setting?: Setting;
}

export interface PatientHistory {
  /** Oldest first. */
  visits: readonly HistoryVisit[];
  /** In years, on the day from which the risks run. */
  age?: number;
  sex?: "female" | "male";
  /** The day from which the risks run, as 2024-12-31. Later visits are not used. By default, that of the latest visit. */
  asOf?: string;
  /** The day since which any visit would have been recorded. */
  observedSince?: string;
}

/** Which diseases to list, and how. */
export type ListOptions = Omit<Given<typeof PREDICT_OPTIONS>, "method">;

export interface PredictOptions extends ListOptions {
  method?: "combined" | "frequency";
}

/** The rule "this disease of the patient's → the predicted one". */
export interface RuleReason {
  kind: "rule";
  code: string;
  name: string;
  /** Of `total` patients who had this disease and not yet the predicted one, `count` went on to get it, within any period. */
  count: number;
  total: number;
  /** What it added to the log-odds. */
  contribution: number;
}

/** All the rules whose counts are too small to show, as one term. */
export interface PooledReason {
  kind: "pooled";
  codes: string[];
  contribution: number;
}

/** The adjustment for a history of this size and timing at this age and sex, whichever its diseases are. */
export interface HistoryReason {
  kind: "history";
  diseases: number;
  contribution: number;
}

/** The log-odds of the baseline. */
export interface BaselineReason {
  kind: "baseline";
  /** Such as "women aged 65 to 74". */
  group: string;
  contribution: number;
}

/** What keeps the risk from falling below that of a shorter period, or rising above that of a longer one. */
export interface PeriodReason {
  kind: "period";
  contribution: number;
}

export type Reason = RuleReason | PooledReason | HistoryReason | PeriodReason | BaselineReason;

export interface Prediction {
  code: string;
  name: string;
  probability: number;
  /** The probability for any patient of this age and sex who does not have the disease yet. */
  baseline: number;
  /** The log-odds of `probability`: the sum of the contributions in `because`. */
  score: number;
  /** The rules, from the one that added most to the one that added least; then the other kinds. */
  because: Reason[];
}

/** A disease proposed by one mined rule. Its confidence is not a probability. */
export interface RulePrediction {
  code: string;
  name: string;
  confidence: number;
  rule: { antecedent: string[]; consequent: string[]; count: number };
}

export interface PredictionResult<Entry = Prediction> {
  predictions: Entry[];
  /** The codes, as given, that the model does not know or saw in too few patients to use. */
  unknownCodes: string[];
  /** What the figures mean, such as "within 1 year". */
  meaning: string;
  /** Sentences that qualify this answer, such as that no code was known. Show them with it. */
  notes: string[];
}

/** What prediction needs of a model, private or published. */
export interface PredictingModel {
  coding: Coding;
  diseases: readonly { code: string; name: string }[];
  links: { links: readonly { from: string; to: string }[]; unavailable?: string };
  predictor: PredictorParts;
  /** Its filters say whom it is for. */
  provenance?: { options: object };
}

/** The one shape of a method that is ready to list a patient's likely new diseases. */
export type Predict<Entry = Prediction | RulePrediction> = (
  history: PatientHistory,
  options?: Omit<PredictOptions, "method">,
) => PredictionResult<Entry>;

export interface Predictor {
  predict(history: PatientHistory, options?: PredictOptions): PredictionResult;
  /** Just the log-odds of some diseases, by their numbers. Both are NaN for one that the patient has had or cannot get. */
  score(
    history: PatientHistory,
    diseases: readonly number[],
    horizon?: number,
  ): { scores: number[]; baselines: number[] };
}

/** The rules A → B that have a coefficient of their own: A's run from `starts[A]` up to `starts[A + 1]`. */
export interface PairRules {
  starts: Int32Array;
  /** B, ascending within a run. */
  consequents: Uint16Array;
  /** Patients who went on to get B, of the `totals` who had A without it. Both are 0 where `counts` is under 11. */
  counts: Int32Array;
  totals: Int32Array;
}

/** What is fitted for one question. */
export interface Answer {
  question: Question;
  rules: PairRules;
  /** In fixed point. */
  coefficients: Coefficients<Int16Array>;
}

/** A fitted predictor as it is stored. Plain data, with no count of under 11 patients. */
export interface PredictorParts extends Answer {
  /** The diseases that it knows, as printed, commonest first. A disease's number is its index here. */
  codes: string[];
  /** Whether the data had ages and sexes; if not, a patient's are of no use to it. */
  usesAge: boolean;
  usesSex: boolean;
  /** The groups by age and sex of which the data had fewer than 11 patients to learn from. */
  sparseGroups: number[];
  /** Whether the order of a visit's diagnoses meant anything. */
  ranked: boolean;
  /** By disease: 9, 10, or 0 for either. Present only where no prediction may cross ICD versions. */
  versions?: Uint8Array;
  /** Beside its own question, which is the default: the other periods that it predicts. */
  otherPeriods?: Answer[];
  /** For the diseases that had enough present-on-admission flags: whether each arises during stays. */
  arisesInStay?: [code: string, arises: boolean][];
  /** Sentences to show with every prediction, such as that its calibration is poor. */
  cautions?: string[];
  /** Set in a model of format 1, whose baselines were fitted to exact counts and give them away. */
  exactBaselines?: boolean;
}
