import type { ReadOptions } from "../../input/options.ts";
import type { PatientHistory } from "../../prediction/types.ts";
import type { ServeOptions } from "../../server/options.ts";
import type { Task } from "../../support/task.ts";
import type { DemoOptions } from "../demo.ts";
import type { EvaluateOptions } from "../evaluate.ts";
import type { FitOptions } from "../fit.ts";
import type { ImportOptions } from "../import.ts";
import type { LinksOptions } from "../links.ts";
import type { MineOptions } from "../mine.ts";
import type { MethodOptions, PatientReadOptions } from "../predict.ts";
import type { ReportOptions } from "../report.ts";
import type { WeightsOptions } from "../weights.ts";
import { arrayOf, either, FLAG, FUNCTION, holding, type Kinds, NUMBER, OBJECT, TEXT } from "./kinds.ts";

const TEXTS = arrayOf(TEXT, "strings");
const CODES = either(TEXT, TEXTS);
const AMOUNT = either(NUMBER, TEXT);

export const MODEL = holding("predictor", "a model from fit or loadModel");
export const MODEL_OR_PATH = either(MODEL, { ...TEXT, described: "the path of one" });

const TASK = {
  signal: holding("aborted", "an AbortSignal"),
  onProgress: FUNCTION,
  onNotice: FUNCTION,
} satisfies Kinds<Task>;

const RESOURCES = { threads: NUMBER, memoryLimit: AMOUNT };
const SOURCE = { map: OBJECT, table: TEXTS, codeSystem: TEXT, dateOrder: TEXT, encoding: TEXT, skipBadRows: FLAG };

export const INSPECT = {
  ...SOURCE,
  cohort: TEXT,
  excludeOutpatient: FLAG,
  excludeUncured: FLAG,
  minVisits: NUMBER,
  inpatientValues: TEXTS,
  curedValues: TEXTS,
  group: TEXT,
  names: TEXT,
  stratum: TEXT,
  keepApart: TEXTS,
  patientIds: FLAG,
  coding: OBJECT,
  ...RESOURCES,
  ...TASK,
} satisfies Kinds<ReadOptions & Task>;

const FILTERS = { minAge: NUMBER, maxAge: NUMBER, sex: TEXT, since: TEXT, until: TEXT, indexDisease: CODES };
const COHORT = { ...FILTERS, ...INSPECT };
const CODE_LISTS = { antecedent: CODES, consequent: CODES, exclude: CODES };
export const LOAD_COHORT = { ...CODE_LISTS, ...COHORT };

export const WEIGHTS = {
  weights: either(TEXT, OBJECT),
  knowledge: either(TEXT, OBJECT),
  hiddenSize: AMOUNT,
  networkSeed: NUMBER,
  ...COHORT,
} satisfies Kinds<WeightsOptions>;

const MINING = {
  basket: TEXT,
  minCount: NUMBER,
  minSupport: AMOUNT,
  minWeightedCount: AMOUNT,
  minWeightedSupport: AMOUNT,
  minConfidence: AMOUNT,
  maxRules: NUMBER,
  maxLength: NUMBER,
  maxConsequent: NUMBER,
  ...CODE_LISTS,
  diseasesOnly: FLAG,
  pairs: FLAG,
  minExpected: AMOUNT,
  prune: either(FLAG, CODES),
  algorithm: TEXT,
  ...WEIGHTS,
};

export const MINE = {
  columns: TEXTS,
  statistics: FLAG,
  adjust: FLAG,
  sort: TEXT,
  show: NUMBER,
  by: TEXT,
  ageBands: arrayOf(NUMBER, "numbers"),
  ...MINING,
  engine: TEXT,
  master: TEXT,
  sparkConf: TEXTS,
} satisfies Kinds<MineOptions>;

const LINK_SCOPE = { within: AMOUNT, washout: AMOUNT, exclude: CODES, diseasesOnly: FLAG };

export const LINKS = {
  from: CODES,
  to: CODES,
  minCount: NUMBER,
  all: FLAG,
  trajectories: FLAG,
  ...LINK_SCOPE,
  ...COHORT,
} satisfies Kinds<LinksOptions>;

const EVALUATION = {
  target: TEXT,
  horizon: AMOUNT,
  testShare: AMOUNT,
  splitDate: TEXT,
  folds: NUMBER,
  seed: NUMBER,
  maxTestVisits: NUMBER,
  timings: FLAG,
  ...MINING,
};

export const EVALUATE = { model: MODEL_OR_PATH, ...EVALUATION } satisfies Kinds<EvaluateOptions>;

export const FIT = {
  evaluate: either(FLAG, TEXT),
  synthetic: FLAG,
  ...LINK_SCOPE,
  ...EVALUATION,
} satisfies Kinds<FitOptions>;

export const REPORT = { output: TEXT, ...FIT } satisfies Kinds<ReportOptions>;

export const HISTORY = {
  visits: arrayOf(OBJECT, 'visits, such as [{ codes: ["E11.9"] }]'),
  age: NUMBER,
  sex: TEXT,
} satisfies Kinds<PatientHistory>;

export const PREDICT = {
  method: TEXT,
  top: NUMBER,
  rankBy: TEXT,
  linkedOnly: FLAG,
  diseasesOnly: FLAG,
  explain: FLAG,
} satisfies Kinds<MethodOptions>;

export const PREDICT_PATIENTS = { ...PREDICT, ...SOURCE, ...RESOURCES, ...TASK } satisfies Kinds<
  MethodOptions & PatientReadOptions & Task
>;

export const SERVE = {
  port: NUMBER,
  host: TEXT,
  publicUrl: TEXT,
  allowHost: TEXTS,
  allowOrigin: TEXTS,
  token: TEXT,
  trustIssuer: OBJECT,
  allowFhirServer: TEXTS,
  tlsCert: TEXT,
  tlsKey: TEXT,
  feedbackFile: TEXT,
  logRequests: FLAG,
  ...TASK,
} satisfies Kinds<ServeOptions>;

export const IMPORT = {
  into: TEXT,
  replace: FLAG,
  keep: TEXT,
  schema: TEXT,
  query: TEXT,
  ...SOURCE,
  ...RESOURCES,
  ...TASK,
} satisfies Kinds<ImportOptions>;

export const WRITE_TABLE = { format: TEXT, ...TASK };
export const HOSPITAL = { patients: NUMBER, rows: NUMBER, seed: NUMBER, ...TASK };
export const DEMO = { output: TEXT, ...HOSPITAL } satisfies Kinds<DemoOptions>;
