import { type Cohort, patientCount } from "../cohort/cohort.ts";
import type { Input } from "../input/read-records.ts";
import { SOURCE_OPTIONS } from "../input/source/options.ts";
import type { Model } from "../model/model.ts";
import { TASK_OPTIONS } from "../options/common.ts";
import type { Given, Parsed } from "../options/declare.ts";
import { parseOptions, type Settled } from "../options/parse.ts";
import { custom } from "../options/values.ts";
import { PREDICTION_METHODS } from "../prediction/methods.ts";
import { PREDICT_OPTIONS } from "../prediction/options.ts";
import { historyOf } from "../prediction/recorded-histories.ts";
import type {
  ListOptions,
  PatientHistory,
  Predict,
  Prediction,
  PredictionResult,
  RulePrediction,
} from "../prediction/types.ts";
import { checkpoint } from "../support/task.ts";
import { counted, firstFew } from "../support/wording.ts";
import { modelFrom } from "./models.ts";

export const PREDICT_PATIENTS_OPTIONS = { ...PREDICT_OPTIONS, ...SOURCE_OPTIONS, ...TASK_OPTIONS };

export type Method = Parsed<typeof PREDICT_OPTIONS>["method"];

export interface MethodOptions<Chosen extends Method = Method> extends ListOptions {
  method?: Chosen;
}

/** Back-off gives a rule's confidence where the others give a probability. */
export type ResultOf<Chosen extends Method> = PredictionResult<Chosen extends "backoff" ? RulePrediction : Prediction>;

export type PatientResult<Chosen extends Method = Method> = ResultOf<Chosen> & { patientId: string };

/** The patients' codes are spelled and grouped as the model's were. */
export type PatientReadOptions = Given<typeof SOURCE_OPTIONS & typeof TASK_OPTIONS>;

const ANYTHING = custom<never>("", () => true);
/** Only the names are checked here. The values are checked as the history is resolved. */
const HISTORY_FIELDS = { visits: ANYTHING, age: ANYTHING, sex: ANYTHING };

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
  return methodFor<Chosen>(await modelFrom("predict", model), parsed)(given as unknown as PatientHistory);
}

async function readPatients(
  model: Model,
  input: Input,
  options: Settled<typeof PREDICT_PATIENTS_OPTIONS>,
): Promise<Cohort> {
  const { readCohort } = await import("../cleaning/read-cohort.ts");
  const cohort = await readCohort(input, { ...options, coding: model.coding, patientIds: true });
  const usesMain = options.method === "backoff" || (options.method !== "frequency" && model.predictor.ranked);
  if (usesMain && !cohort.ranked) {
    options.onNotice?.(
      (option) =>
        `The input does not rank diagnoses, so each visit's first is taken as its main one. To say which is, add ${option({ map: { rank: "COLUMN" } })}.`,
    );
  }
  return cohort;
}

/** Predicts for each patient of the input, from all that it records of them, and gives the results in batches. */
export async function* predictPatients<Chosen extends Method = "combined">(
  source: Model | string,
  input: Input,
  given?: MethodOptions<Chosen> & PatientReadOptions,
): AsyncGenerator<PatientResult<Chosen>[]> {
  const options = parseOptions("predictPatients", PREDICT_PATIENTS_OPTIONS, given);
  const model = await modelFrom("predictPatients", source);
  const method = methodFor<Chosen>(model, options);
  // A mistake in the options shows before the input is read.
  const { meaning } = method({ visits: [] });
  const cohort = await readPatients(model, input, options);
  const patients = patientCount(cohort);
  const unknownCodes = new Set<string>();
  const patientsByNote = new Map<string, number>();
  for (let first = 0; first < patients; first += PATIENTS_A_BATCH) {
    await checkpoint(options, "Predicting", first / patients);
    const batch: PatientResult<Chosen>[] = [];
    for (let patient = first; patient < Math.min(patients, first + PATIENTS_A_BATCH); patient++) {
      const result = method(historyOf(cohort, patient));
      for (const code of result.unknownCodes) unknownCodes.add(code);
      for (const note of result.notes) patientsByNote.set(note, (patientsByNote.get(note) ?? 0) + 1);
      batch.push(Object.assign(result, { patientId: cohort.patientIds?.[patient] ?? String(patient + 1) }));
    }
    yield batch;
  }
  options.onNotice?.(`Listed new diagnoses for ${counted(patients, "patient")}, ${meaning}.`);
  if (unknownCodes.size > 0) options.onNotice?.(describeUnknownCodes([...unknownCodes]));
  for (const [note, count] of patientsByNote) options.onNotice?.(`For ${counted(count, "patient")}: ${note}`);
}

export function describeUnknownCodes(codes: readonly string[]): string {
  return `Unknown to the model, or too rare in its data to use: ${firstFew(codes, 200)}.`;
}
