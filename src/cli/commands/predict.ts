import type { Command } from "commander";
import {
  describeUnknownCodes,
  type MethodOptions,
  PATIENT_FILE_OPTIONS,
  type PatientReadOptions,
  PREDICT_PATIENTS_OPTIONS,
  predict,
  predictPatients,
} from "../../api/predict.ts";
import { predictionTable, type View, worklistTable } from "../../api/prediction-tables.ts";
import { nameOfSex } from "../../codes/sexes.ts";
import { isGrouped } from "../../codes/vocabulary.ts";
import { parseSex } from "../../input/values/sex.ts";
import { loadModel } from "../../model/file.ts";
import type { Model } from "../../model/model.ts";
import { keysGiven, pick } from "../../options/declare.ts";
import { text, toNumber } from "../../options/values.ts";
import type { Table } from "../../output/table.ts";
import { PREDICT_OPTIONS } from "../../prediction/options.ts";
import { answerFor } from "../../prediction/periods.ts";
import type { PatientHistory } from "../../prediction/types.ts";
import { SequelaError } from "../../support/errors.ts";
import { asFlags } from "../../support/option-names.ts";
import { emit } from "../emit.ts";
import { addFlags } from "../flags.ts";
import { addOutputFlags, type OutputOptions } from "../output.ts";
import { notify, terminalTask } from "../terminal.ts";
import { predictionText } from "../views/predictions.ts";

type Options = MethodOptions &
  PatientReadOptions &
  OutputOptions &
  Pick<PatientHistory, "age" | "sex"> & { input?: string[] };

/** Any usual spelling of a sex; what is none of them is left for the library to refuse. */
function toSex(typed: string): string {
  return nameOfSex(parseSex(typed)) ?? typed;
}

const PATIENT_FLAGS = {
  age: { ...text("<years>"), fromText: toNumber, help: "today, in years" },
  sex: { ...text("<sex>"), fromText: toSex, help: "female or male" },
  input: { ...text("<files...>"), help: "predict for each patient in these records instead" },
};

/** Those that also mean something for codes that are typed. */
const { codeSystem, threads, memoryLimit, ...FILE_FLAGS } = PATIENT_FILE_OPTIONS;

/** ICD codes may also be run together, as `E11,I10/N18`. A name or a group's label is never taken apart. */
function visitsOf(words: string[], { coding }: Model): PatientHistory["visits"] {
  const holdsOnlyCodes = coding.system !== "none" && !isGrouped(coding) && !coding.defined;
  const visits = [{ codes: [] as string[] }];
  for (const word of words.flatMap((each) => (holdsOnlyCodes ? each.split(/(\/)|[\s,;|]+/) : [each]))) {
    if (word === "/") visits.push({ codes: [] });
    else if (word) visits[visits.length - 1].codes.push(word);
  }
  return visits;
}

async function predictOne(model: Model, words: string[], options: Options, view: View): Promise<void> {
  const version = options.codeSystem === "icd9" ? 9 : options.codeSystem === "icd10" ? 10 : undefined;
  const visits = visitsOf(words, model).map(({ codes }) => ({ codes, version }) as const);
  const history = { visits, age: options.age, sex: options.sex };
  const result = await predict(model, history, { ...pick(PREDICT_OPTIONS, options), explain: true });
  const { predictions, unknownCodes, meaning, notes } = result;
  if (unknownCodes.length > 0) notify(describeUnknownCodes(unknownCodes));
  notes.forEach(notify);
  await emit(options, {
    table: () => predictionTable([{ ...result, patientId: "1" }], { ...view, explain: true }),
    json: { predictions, unknown_codes: unknownCodes, meaning, notes },
    text: () => predictionText(result, view),
  });
}

async function* tablesOf(model: Model, input: string[], options: Options, view: View): AsyncGenerator<Table> {
  const isWorklist = options.for !== undefined;
  const explain = view.explain || (isWorklist && options.top !== undefined);
  const given = { ...pick(PREDICT_PATIENTS_OPTIONS, options), explain, ...terminalTask() };
  for await (const batch of predictPatients(model, input, given)) {
    yield isWorklist ? worklistTable(batch, view, explain) : predictionTable(batch, view);
  }
}

async function run(path: string, words: string[], options: Options): Promise<void> {
  const { input, age, sex, method = PREDICT_OPTIONS.method.default, explain = false } = options;
  if (input && (words.length > 0 || age !== undefined || sex !== undefined)) {
    throw new SequelaError(`With --input, each patient's codes, age and sex come from the file. Leave them out here.`);
  }
  if (!input && words.length === 0 && age === undefined && sex === undefined && method !== "frequency") {
    throw new SequelaError(`Give a patient's codes, as in: sequela predict MODEL E11 I10, or a file with --input.`);
  }
  const [forFiles] = keysGiven(FILE_FLAGS, options);
  if (!input && forFiles)
    throw new SequelaError(`${asFlags(forFiles)} is for a file of patients. Add --input FILE, or drop it.`);
  const model = await loadModel(path);
  const view = { method, explain, question: answerFor(model.predictor, options.horizon).question };
  await (input
    ? emit(options, { table: tablesOf(model, input, options, view) })
    : predictOne(model, words, options, view));
}

export function define(command: Command): void {
  command
    .description("List a patient's likely complications")
    .argument("<model>", "a file made by sequela fit")
    .argument("[codes...]", "one visit's codes, the main diagnosis first; / starts the next visit");
  addFlags(addOutputFlags(command), { ...PATIENT_FLAGS, ...PREDICT_PATIENTS_OPTIONS }).action(run);
}
