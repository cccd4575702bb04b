import { loadModel as readModel, saveModel as writeModel } from "../../model/file.ts";
import type { Table } from "../../output/table.ts";
import { type WriteOptions, writeTable as writeTables } from "../../output/write.ts";
import {
  syntheticRecords as inventRecords,
  writeSyntheticHospital as writeHospital,
} from "../../synthetic/hospital.ts";
import { demo as demoJob } from "../demo.ts";
import { evaluate as evaluateJob } from "../evaluate.ts";
import { fit as fitJob } from "../fit.ts";
import { importRecords as importJob } from "../import.ts";
import { inspect as inspectJob } from "../inspect.ts";
import { links as linksJob } from "../links.ts";
import { loadCohort as loadCohortJob } from "../load-cohort.ts";
import { mine as mineJob } from "../mine.ts";
import { predict as predictJob, predictPatients as predictPatientsJob } from "../predict.ts";
import { report as reportJob } from "../report.ts";
import { serve as serveJob } from "../serve.ts";
import { weights as weightsJob } from "../weights.ts";
import { checkFields, checkKind, holding, type Kind, TEXT } from "./kinds.ts";
import * as kinds from "./option-kinds.ts";

// The package's functions are the jobs, behind the checks that a compiler would make.

function optionsOf<T extends object>(name: string, given: T | undefined, allowed: Record<string, Kind>): T {
  return checkFields(`The options of ${name}`, given ?? ({} as T), allowed);
}

function takingInput<Input, Given extends object, Result>(
  name: string,
  job: (input: Input, options: Given) => Promise<Result>,
  allowed: Record<string, Kind>,
): (input: Input, options?: Given) => Promise<Result> {
  return async (input, options) => job(input, optionsOf(name, options, allowed));
}

export const inspect: typeof inspectJob = takingInput("inspect", inspectJob, kinds.INSPECT);
export const loadCohort: typeof loadCohortJob = takingInput("loadCohort", loadCohortJob, kinds.LOAD_COHORT);
export const mine: typeof mineJob = takingInput("mine", mineJob, kinds.MINE);
export const weights: typeof weightsJob = takingInput("weights", weightsJob, kinds.WEIGHTS);
export const links: typeof linksJob = takingInput("links", linksJob, kinds.LINKS);
export const fit: typeof fitJob = takingInput("fit", fitJob, kinds.FIT);
export const evaluate: typeof evaluateJob = takingInput("evaluate", evaluateJob, kinds.EVALUATE);
export const report: typeof reportJob = takingInput("report", reportJob, kinds.REPORT);
export const importRecords: typeof importJob = takingInput("importRecords", importJob, kinds.IMPORT);

export const predict: typeof predictJob = async (model, history, options) =>
  predictJob(
    checkKind("The model", model, kinds.MODEL_OR_PATH),
    checkFields("A history", history, kinds.HISTORY),
    optionsOf("predict", options, kinds.PREDICT),
  );

export const predictPatients: typeof predictPatientsJob = (model, input, options) =>
  predictPatientsJob(
    checkKind("The model", model, kinds.MODEL_OR_PATH),
    input,
    optionsOf("predictPatients", options, kinds.PREDICT_PATIENTS),
  );

export const serve: typeof serveJob = async (model, options) =>
  serveJob(checkKind("The model", model, kinds.MODEL_OR_PATH), optionsOf("serve", options, kinds.SERVE));

export const loadModel: typeof readModel = async (path) => readModel(checkKind("The path", path, TEXT));

export const saveModel: typeof writeModel = async (model, path) =>
  writeModel(checkKind("The first argument of saveModel", model, kinds.MODEL), checkKind("The path", path, TEXT));

/** Writes a table as CSV, JSON or Parquet, as the file's extension says, whole or not at all. */
export async function writeTable(table: Table, path: string, options?: WriteOptions): Promise<void> {
  return writeTables(
    checkKind("The first argument of writeTable", table, holding("columns", "the table of a result: result.table")),
    checkKind("The path", path, TEXT),
    optionsOf("writeTable", options, kinds.WRITE_TABLE),
  );
}

export const demo: typeof demoJob = async (options) => demoJob(optionsOf("demo", options, kinds.DEMO));

export const syntheticRecords: typeof inventRecords = (options) =>
  inventRecords(optionsOf("syntheticRecords", options, kinds.HOSPITAL));

export const writeSyntheticHospital: typeof writeHospital = async (path, options, patientsOf) =>
  writeHospital(
    checkKind("The path", path, TEXT),
    optionsOf("writeSyntheticHospital", options, kinds.HOSPITAL),
    patientsOf,
  );
