import type { CodeList } from "../codes/ranges.ts";
import { FOLLOW_UP_OPTIONS } from "../cohort/options.ts";
import type { Input } from "../input/read-records.ts";
import { SOURCE_OPTIONS } from "../input/source/options.ts";
import type { Model } from "../model/model.ts";
import { TASK_OPTIONS } from "../options/common.ts";
import type { Given, Parsed } from "../options/declare.ts";
import { parseOptions, type Settled } from "../options/parse.ts";
import { custom, DATE } from "../options/values.ts";
import { type CurrentPatients, currentPatients } from "../prediction/current-patients.ts";
import { createSelector, namesFor } from "../prediction/eligibility.ts";
import { PREDICTION_METHODS } from "../prediction/methods.ts";
import { PREDICT_OPTIONS } from "../prediction/options.ts";
import type {
  ListOptions,
  PatientHistory,
  Predict,
  Prediction,
  PredictionResult,
  RulePrediction,
} from "../prediction/types.ts";
import { Worklist } from "../prediction/worklist.ts";
import { probabilityOf } from "../statistics/logistic.ts";
import { SequelaError } from "../support/errors.ts";
import { checkpoint, type Task } from "../support/task.ts";
import { counted, firstFew } from "../support/wording.ts";
import { modelFrom } from "./models.ts";

/** How a file of patients is read, and from which day their risks run. */
export const PATIENT_FILE_OPTIONS = {
  asOf: {
    ...DATE,
    heading: "Predictions",
    help: "the day from which a file's risks run; later records are not used (default: the end of follow-up)",
  },
  ...FOLLOW_UP_OPTIONS,
  ...SOURCE_OPTIONS,
};

export const PREDICT_PATIENTS_OPTIONS = { ...PREDICT_OPTIONS, ...PATIENT_FILE_OPTIONS, ...TASK_OPTIONS };
type PatientsOptions = Settled<typeof PREDICT_PATIENTS_OPTIONS>;

export type Method = Parsed<typeof PREDICT_OPTIONS>["method"];

export interface MethodOptions<Chosen extends Method = Method> extends ListOptions {
  method?: Chosen;
}

/** Back-off gives a rule's confidence where the others give a probability. */
export type ResultOf<Chosen extends Method> = PredictionResult<Chosen extends "backoff" ? RulePrediction : Prediction>;

export type PatientResult<Chosen extends Method = Method> = ResultOf<Chosen> & { patientId: string };

/** The patients' codes are spelled and grouped as the model's were. */
export type PatientReadOptions = Given<typeof PATIENT_FILE_OPTIONS & typeof TASK_OPTIONS>;

const ANYTHING = custom<never>("", () => true);
/** Only the names are checked here. The values are checked as the history is resolved. */
const HISTORY_FIELDS = { visits: ANYTHING, age: ANYTHING, sex: ANYTHING, asOf: ANYTHING, observedSince: ANYTHING };

const PATIENTS_A_BATCH = 2048;

const madeMethods = new WeakMap<Model, Map<Method, Predict>>();

function methodFor<Chosen extends Method>(
  model: Model,
  options: Parsed<typeof PREDICT_OPTIONS>,
): (history: PatientHistory) => ResultOf<Chosen> {
  const predict = madeMethods
    .getOrInsertComputed(model, () => new Map())
    .getOrInsertComputed(options.method, (name) => PREDICTION_METHODS[name](model));
  return (history) => predict(history, options as ListOptions) as ResultOf<Chosen>;
}

/** One patient's likely complications, from a model or its file. Calls with the same model share its index. */
export async function predict<Chosen extends Method = "combined">(
  model: Model | string,
  history: PatientHistory,
  options?: MethodOptions<Chosen>,
): Promise<ResultOf<Chosen>> {
  const parsed = parseOptions("predict", PREDICT_OPTIONS, options);
  const { given } = parseOptions("A history", HISTORY_FIELDS, history as object);
  const top = parsed.for === undefined ? parsed.top : (parsed.given.top ?? Number.POSITIVE_INFINITY);
  return methodFor<Chosen>(await modelFrom("predict", model), { ...parsed, top })(given as unknown as PatientHistory);
}

async function readPatients(model: Model, input: Input, options: PatientsOptions): Promise<CurrentPatients> {
  const { readCohort } = await import("../cleaning/read-cohort.ts");
  const cohort = await readCohort(input, { ...options, coding: model.coding, patientIds: true });
  const usesMain = options.method === "backoff" || (options.method !== "frequency" && model.predictor.ranked);
  if (usesMain && !cohort.ranked) {
    options.onNotice?.(
      (option) =>
        `The input does not rank diagnoses, so each visit's first is taken as its main one. To say which is, add ${option({ map: { rank: "COLUMN" } })}.`,
    );
  }
  return currentPatients(cohort, model.predictor.question, options);
}

/** Each patient's result in turn, in batches. Tells at the end what qualifies them. */
async function* eachPatient<Chosen extends Method>(
  patients: CurrentPatients,
  method: (history: PatientHistory) => ResultOf<Chosen>,
  task: Task,
): AsyncGenerator<PatientResult<Chosen>[]> {
  const unknownCodes = new Set<string>();
  const patientsByNote = new Map<string, number>();
  for (let first = 0; first < patients.count; first += PATIENTS_A_BATCH) {
    await checkpoint(task, "Predicting", first / patients.count);
    const batch: PatientResult<Chosen>[] = [];
    for (let patient = first; patient < Math.min(patients.count, first + PATIENTS_A_BATCH); patient++) {
      const result = method(patients.historyOf(patient));
      for (const code of result.unknownCodes) unknownCodes.add(code);
      for (const note of result.notes) patientsByNote.set(note, (patientsByNote.get(note) ?? 0) + 1);
      batch.push(Object.assign(result, { patientId: patients.idOf(patient) }));
    }
    yield batch;
  }
  if (patients.count === 0) yield [];
  task.onNotice?.(`Listed new diagnoses for ${counted(patients.count, "patient")}, ${method({ visits: [] }).meaning}.`);
  if (unknownCodes.size > 0) task.onNotice?.(describeUnknownCodes([...unknownCodes]));
  for (const [note, count] of patientsByNote) task.onNotice?.(`For ${counted(count, "patient")}: ${note}`);
}

/** For each disease in turn, the patients free of it from the most at risk down, each with that one prediction. */
async function* eachWorklist(
  model: Model,
  patients: CurrentPatients,
  wanted: CodeList,
  options: PatientsOptions,
): AsyncGenerator<PatientResult<"combined">[]> {
  const { top = Number.POSITIVE_INFINITY, explain = options.given.top !== undefined } = options.given;
  const codes = createSelector(model.predictor.codes, model)(wanted).map((disease) => model.predictor.codes[disease]);
  const lists = new Map(codes.map((code) => [code, new Worklist(top)]));
  const everyDisease = { ...options, top: Number.POSITIVE_INFINITY };
  const score = methodFor<"combined">(model, { ...everyDisease, explain: false });
  let patient = 0;
  for await (const batch of eachPatient<"combined">(patients, score, options)) {
    for (const { predictions } of batch) {
      for (const each of predictions) lists.get(each.code)?.offer(patient, each.score, each.baseline);
      patient++;
    }
  }
  const { meaning } = score({ visits: [] });
  const names = namesFor(codes, model);
  for (const [place, code] of codes.entries()) {
    const explained = methodFor<"combined">(model, { ...everyDisease, for: [code], explain: true });
    const results = (lists.get(code) as Worklist).entries().map(({ patient, score, baseline }) => {
      const patientId = patients.idOf(patient);
      if (explain) return { ...explained(patients.historyOf(patient)), patientId };
      const prediction = { code, name: names[place], probability: probabilityOf(score), baseline, score, because: [] };
      return { predictions: [prediction], unknownCodes: [], meaning, notes: [], patientId };
    });
    let batch: PatientResult<"combined">[] = [];
    for (const result of results) {
      if (batch.push(result) < PATIENTS_A_BATCH) continue;
      yield batch;
      batch = [];
    }
    yield batch;
  }
}

/**
 * Predicts for each living patient of the input, from all that it records of them, and gives the results in batches.
 * With `for`, they are a worklist for each of those diseases, and `top` is its number of patients.
 */
export async function* predictPatients<Chosen extends Method = "combined">(
  source: Model | string,
  input: Input,
  given?: MethodOptions<Chosen> & PatientReadOptions,
): AsyncGenerator<PatientResult<Chosen>[]> {
  const options = parseOptions("predictPatients", PREDICT_PATIENTS_OPTIONS, given);
  const model = await modelFrom("predictPatients", source);
  const method = methodFor<Chosen>(model, options);
  // A mistake in the options shows before the input is read.
  method({ visits: [] });
  if (options.for !== undefined && (options.method === "backoff" || options.rankBy === "excess")) {
    const other = options.rankBy ? { rankBy: options.rankBy } : { method: options.method };
    throw new SequelaError((option) => `${option("for")} lists patients by their probability. Drop ${option(other)}.`);
  }
  const patients = await readPatients(model, input, options);
  if (options.for === undefined) yield* eachPatient(patients, method, options);
  else yield* eachWorklist(model, patients, options.for, options) as AsyncGenerator<PatientResult<Chosen>[]>;
}

export function describeUnknownCodes(codes: readonly string[]): string {
  return `Unknown to the model, or too rare in its data to use: ${firstFew(codes, 200)}.`;
}
