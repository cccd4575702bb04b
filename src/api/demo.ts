import { mkdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { saveModel } from "../model/file.ts";
import type { Model } from "../model/model.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions } from "../options/parse.ts";
import { text } from "../options/values.ts";
import type { PatientHistory, PredictionResult } from "../prediction/types.ts";
import { SequelaError } from "../support/errors.ts";
import { writeHospital } from "../synthetic/hospital.ts";
import { fit } from "./fit.ts";
import { type LinksResult, links } from "./links.ts";
import { loadCohort } from "./load-cohort.ts";
import { type MineResult, mine } from "./mine.ts";
import { predict } from "./predict.ts";
import { report } from "./report.ts";
import { SYNTHETIC_OPTIONS } from "./synthetic.ts";

export const DEMO_OPTIONS = {
  output: { ...text("<folder>"), short: "o", default: "sequela-demo", help: "where its records, model and report go" },
  ...SYNTHETIC_OPTIONS,
};

export type DemoOptions = Given<typeof DEMO_OPTIONS>;

export interface Demo {
  files: { records: string; model: string; report: string };
  model: Model;
  /** The few most worth seeing. */
  rules: MineResult;
  links: LinksResult;
  patient: PatientHistory;
  prediction: PredictionResult;
}

const RULES_SHOWN = 8;
const PATIENT: PatientHistory = { visits: [{ codes: ["E11.9"] }, { codes: ["I10", "E11.9"] }], age: 67, sex: "female" };

/** Makes a synthetic hospital, and takes it from its records to a model and a report. */
export async function demo(given?: DemoOptions): Promise<Demo> {
  const options = parseOptions("demo", DEMO_OPTIONS, given);
  const { output, signal, onProgress } = options;
  const pathOf = (extension: string): string => join(output, `synthetic-hospital.${extension}`);
  const files = { records: pathOf("csv"), model: pathOf("sequela"), report: pathOf("html") };
  if ((await stat(output).catch(() => undefined))?.isFile()) {
    throw new SequelaError(
      (option) =>
        `${output} is a file, and the demo writes three files into a folder. Give ${option("output")} a folder.`,
    );
  }
  await mkdir(output, { recursive: true });
  await writeHospital(files.records, options);

  const task = { signal, onProgress };
  const cohort = await loadCohort(files.records, task);
  const model = await fit(cohort, { ...task, evaluate: "if-possible", synthetic: true });
  await saveModel(model, files.model);
  await report(model, { ...task, output: files.report });
  return {
    files,
    model,
    rules: await mine(cohort, { ...task, show: RULES_SHOWN, diseasesOnly: true }),
    links: await links(cohort, { ...task, diseasesOnly: true, highlights: true, show: 6 }),
    patient: PATIENT,
    prediction: await predict(model, PATIENT, { top: 5, rankBy: "excess", diseasesOnly: true, explain: true }),
  };
}
