import type { Input, ReadOptions } from "../cleaning/read-cohort.ts";
import { type Cohort, patientCount } from "../cohort/cohort.ts";
import { loadModel } from "../model/file.ts";
import type { Model } from "../model/model.ts";
import { PREDICTION_METHODS } from "../prediction/methods.ts";
import { historyOf } from "../prediction/recorded-histories.ts";
import type {
  PatientHistory,
  Predict,
  Prediction,
  PredictionResult,
  PredictOptions,
  RulePrediction,
} from "../prediction/types.ts";
import { SequelaError } from "../support/errors.ts";
import { checkChoice } from "../support/option-checks.ts";
import { checkpoint, type Task } from "../support/task.ts";
import { counted, firstFew } from "../support/wording.ts";

const METHODS = ["combined", "backoff", "frequency"] as const;
export type Method = (typeof METHODS)[number];

export interface MethodOptions<Chosen extends Method = Method> extends Omit<PredictOptions, "method"> {
  /** `combined` (the default) adds up rules, `backoff` is the published matching, `frequency` goes by age and sex. */
  method?: Chosen;
}

/** Back-off gives a rule's confidence where the others give a probability. */
export type ResultOf<Chosen extends Method> = PredictionResult<Chosen extends "backoff" ? RulePrediction : Prediction>;

export type PatientResult<Chosen extends Method = Method> = ResultOf<Chosen> & { patientId: string };

/** How to read the patients. Their codes are spelled and grouped as the model's were. */
export type PatientReadOptions = Pick<
  ReadOptions,
  "map" | "table" | "codeSystem" | "dateOrder" | "encoding" | "skipBadRows" | "threads" | "memoryLimit"
>;

const PATIENTS_A_BATCH = 2048;

const madeMethods = new WeakMap<Model, Map<Method, Predict>>();

function methodFor<Chosen extends Method>(
  model: Model,
  options: MethodOptions<Chosen>,
): (history: PatientHistory) => ResultOf<Chosen> {
  const method = checkChoice<Method | undefined>("--method", options.method, METHODS);
  if (method === "backoff" && options.rankBy !== undefined)
    throw new SequelaError("--method backoff ranks by confidence. Drop --rank-by.");
  const predict = madeMethods
    .getOrInsertComputed(model, () => new Map())
    .getOrInsertComputed(method ?? "combined", (name) => PREDICTION_METHODS[name](model));
  return (history) => predict(history, options) as ResultOf<Chosen>;
}

/** One patient's likely complications, from a model or its file. Calls with the same model share its index. */
export async function predict<Chosen extends Method = "combined">(
  model: Model | string,
  history: PatientHistory,
  options: MethodOptions<Chosen> = {},
): Promise<ResultOf<Chosen>> {
  return methodFor(typeof model === "string" ? await loadModel(model) : model, options)(history);
}

async function readPatients(
  model: Model,
  input: Input,
  options: PatientReadOptions & MethodOptions & Task,
): Promise<Cohort> {
  const { readCohort } = await import("../cleaning/read-cohort.ts");
  const cohort = await readCohort(input, { ...options, coding: model.coding, patientIds: true });
  const usesMain = options.method === "backoff" || (options.method !== "frequency" && model.predictor.ranked);
  if (usesMain && !cohort.ranked) {
    options.onNotice?.(
      "The input does not rank diagnoses, so each visit's first is taken as its main one. To say which is, add --map rank=COLUMN.",
    );
  }
  return cohort;
}

/** Predicts for each patient of the input, from all that it records of them, and gives the results in batches. */
export async function* predictPatients<Chosen extends Method = "combined">(
  source: Model | string,
  input: Input,
  options: MethodOptions<Chosen> & PatientReadOptions & Task = {},
): AsyncGenerator<PatientResult<Chosen>[]> {
  const model = typeof source === "string" ? await loadModel(source) : source;
  const method = methodFor(model, options);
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
