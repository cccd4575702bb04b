import type { Command } from "commander";
import {
  describeUnknownCodes,
  type MethodOptions,
  type PatientReadOptions,
  predict,
  predictPatients,
} from "../../api/predict.ts";
import { nameOfSex } from "../../codes/sexes.ts";
import { parseSex } from "../../input/values/sex.ts";
import { loadModel } from "../../model/file.ts";
import type { Model } from "../../model/model.ts";
import type { Table } from "../../output/table.ts";
import type { PatientHistory } from "../../prediction/types.ts";
import { SequelaError } from "../../support/errors.ts";
import { emit } from "../emit.ts";
import { addOutputOptions, type OutputOptions } from "../options/output.ts";
import { addSourceOptions } from "../options/read.ts";
import { toNumber } from "../options/values.ts";
import { notify, terminalTask } from "../terminal.ts";
import { predictionTable, predictionText, type View } from "../views/predictions.ts";

type Options = MethodOptions &
  PatientReadOptions &
  OutputOptions &
  Omit<PatientHistory, "visits"> & { input?: string[] };

/** Any usual spelling of a sex; what is none of them is left for the library to refuse. */
function toSex(text: string): string {
  return nameOfSex(parseSex(text)) ?? text;
}

/** ICD codes may also be run together, as `E11,I10/N18`. A name or a group's label is never taken apart. */
function visitsOf(words: string[], { coding }: Model): PatientHistory["visits"] {
  const holdsOnlyCodes = coding.system !== "none" && coding.group !== "file";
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
  const result = await predict(model, history, { ...options, explain: true });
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
  for await (const batch of predictPatients(model, input, { ...options, explain: view.explain, ...terminalTask() })) {
    yield predictionTable(batch, view);
  }
}

async function run(path: string, words: string[], options: Options): Promise<void> {
  const { input, age, sex, method = "combined", explain = false } = options;
  if (input && (words.length > 0 || age !== undefined || sex !== undefined)) {
    throw new SequelaError("With --input, each patient's codes, age and sex come from the file. Leave them out here.");
  }
  if (!input && words.length === 0 && age === undefined && sex === undefined && method !== "frequency") {
    throw new SequelaError("Give a patient's codes, as in: sequela predict MODEL E11 I10, or a file with --input.");
  }
  const { map, table, dateOrder, encoding, skipBadRows } = options;
  if (!input && (map || table || dateOrder || encoding || skipBadRows)) {
    throw new SequelaError(
      "--map, --table, --date-order, --encoding and --skip-bad-rows say how to read a file. Add --input FILE, or drop them.",
    );
  }
  const model = await loadModel(path);
  const view = { method, explain, question: model.predictor.question };
  await (input
    ? emit(options, { table: tablesOf(model, input, options, view) })
    : predictOne(model, words, options, view));
}

export function define(command: Command): void {
  command
    .description("List a patient's likely complications")
    .argument("<model>", "a file made by sequela fit")
    .argument("[codes...]", "one visit's codes, the main diagnosis first; / starts the next visit")
    .option("--age <years>", "at the latest visit", toNumber)
    .option("--sex <sex>", "female or male", toSex)
    .option("--input <files...>", "predict for each patient in these records instead")
    .option("--method <method>", "combined (the default), backoff or frequency")
    .option("--top <count>", "the length of the list (default: 10)", toNumber)
    .option("--rank-by <order>", "probability (the default), or excess over the baseline")
    .option("--linked-only", "only diseases with an established link from one of the patient's")
    .option("--diseases-only", "leave status and external-cause codes out of the list")
    .option("--explain", "give every term of each score");
  addSourceOptions(addOutputOptions(command)).action(run);
}
