import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fit } from "../api/fit.ts";
import { inspect } from "../api/inspect.ts";
import { type PatientResult, PREDICT_PATIENTS_OPTIONS, predictPatients } from "../api/predict.ts";
import { worklistTable } from "../api/prediction-tables.ts";
import { report } from "../api/report.ts";
import { study, studyPage } from "../api/study.ts";
import { writeSyntheticHospital } from "../api/synthetic.ts";
import type { SeenTable } from "../input/source/roles.ts";
import { loadModel, saveModel } from "../model/file.ts";
import type { Model } from "../model/model.ts";
import type { Task } from "../options/common.ts";
import { pick } from "../options/declare.ts";
import { workbookOf } from "../output/workbook.ts";
import { writeTable } from "../output/write.ts";
import { answerFor } from "../prediction/periods.ts";
import { describeMainReasons, describeQuestion } from "../prediction/wording.ts";
import { pageData } from "../publish/report.ts";
import { renderStudy } from "../publish/study/page.ts";
import { inSentence } from "../study/wording.ts";
import { SequelaError } from "../support/errors.ts";
import { asFlags, shellWord } from "../support/option-names.ts";
import { exactView } from "./exact-view.ts";
import { FILES } from "./files.ts";
import { messageOf } from "./messages.ts";
import { sampledTables } from "./samples.ts";
import {
  type FitRequest,
  type JobRequest,
  PATIENTS_SHOWN,
  type Result,
  type Settings,
  type StudyRequest,
  type WorklistRequest,
} from "./state.ts";

// Each job is the library's function of the same name, called as its command would call it.

export interface Job<Request = JobRequest> {
  request: Request;
  /** Paths from the folder in which the job runs. */
  inputs: string[];
  isSynthetic: boolean;
  settings: Settings;
  /** The path of the model that is open, or is to be opened. */
  model: string;
  /** Where its files go. */
  folder: string;
}

export type Outcome = Pick<Result, "title" | "commands" | "reading" | "patients">;

const pathWords = (paths: string[]): string => paths.map((path) => shellWord(path.replace(/^-/, "./-"))).join(" ");

function command(name: string, paths: string[], options: Settings, output?: string): string {
  return ["sequela", name, pathWords(paths), asFlags(options), output && `-o ${output}`].filter(Boolean).join(" ");
}

async function inspectRecords({ inputs, settings, folder }: Job, task: Task): Promise<Outcome> {
  const seen: SeenTable[] = [];
  const answer = await inspect(inputs, {
    ...settings,
    ...task,
    saveSettings: join(folder, FILES.settings),
    onTable: (table) => seen.push(table),
  }).then(
    (inspection) => ({ inspection }),
    (error) => (error instanceof SequelaError ? { question: messageOf(error.wording) } : Promise.reject(error)),
  );
  return {
    title: "Records",
    commands: [command("inspect", inputs, settings)],
    reading: { tables: sampledTables(seen), ...answer },
  };
}

async function makeDemo(job: Job, task: Task): Promise<Outcome> {
  await writeSyntheticHospital(job.inputs[0], task);
  const outcome = await inspectRecords(job, task);
  return { ...outcome, commands: ["sequela demo && cd sequela-demo", ...outcome.commands] };
}

async function writeExplorer(model: Model, folder: string): Promise<void> {
  await writeFile(join(folder, FILES.explorer), await pageData(exactView(model)));
}

async function fitModel(
  { request, inputs, isSynthetic, settings, folder }: Job<FitRequest>,
  task: Task,
): Promise<Outcome> {
  const model = await fit(inputs, {
    ...settings,
    ...task,
    evaluate: request.evaluate ? "if-possible" : undefined,
    synthetic: isSynthetic,
  });
  await saveModel(model, join(folder, FILES.model));
  await writeExplorer(model, folder);
  return {
    title: "Model",
    commands: [command("fit", inputs, { ...settings, evaluate: Boolean(model.evaluation) }, FILES.model)],
  };
}

async function openModel({ model, folder }: Job): Promise<Outcome> {
  await writeExplorer(await loadModel(model), folder);
  await copyFile(model, join(folder, FILES.model));
  return { title: "Model", commands: [] };
}

async function writeReport({ model, folder }: Job, task: Task): Promise<Outcome> {
  await report(model, { ...task, output: join(folder, FILES.report) });
  return { title: "Report to share", commands: [command("report", [FILES.model], {}, FILES.report)] };
}

/** How a model's records were grouped and narrowed, which a study of one of its links must repeat. */
async function itemsAndPatientsOf(path: string): Promise<Settings> {
  const kept = ["group", "convert", "define", "minAge", "maxAge", "sex", "since", "until", "indexDisease"];
  const { options } = (await loadModel(path)).provenance;
  if (options.group === "(given)")
    throw new SequelaError("This model groups its codes by a file of its own, so its study needs the command.");
  return Object.fromEntries(Object.entries(options).filter(([key]) => kept.includes(key)));
}

async function runStudy({ request, inputs, settings, model, folder }: Job<StudyRequest>, task: Task): Promise<Outcome> {
  const { kind, ...design } = request;
  const options = { ...design, ...(await itemsAndPatientsOf(model)), ...settings };
  const result = await study(inputs, { ...options, ...task, cohortOutput: join(folder, FILES.studyRows) });
  await studyPage(result, join(folder, FILES.studyPage));
  await writeFile(join(folder, FILES.exactStudy), renderStudy(result, { isExact: true }));
  await writeFile(join(folder, FILES.studyFigures), `${JSON.stringify(result, undefined, 2)}\n`);
  return {
    title: `Study: ${inSentence(result.label)} after ${inSentence(result.design.exposureLabel)}`,
    commands: [command("study", inputs, options, FILES.studyPage)],
  };
}

async function makeWorklist(
  { request, inputs, settings, folder, ...job }: Job<WorklistRequest>,
  task: Task,
): Promise<Outcome> {
  const model = await loadModel(job.model);
  const { code, top, horizon } = request;
  const reading = pick(PREDICT_PATIENTS_OPTIONS, settings);
  const cleaning = ["cohort", "excludeOutpatient", "excludeUncured", "minVisits"].filter((key) => settings[key]);
  if (cleaning.length > 0) task.onNotice?.("A worklist is made from every visit, also those that the model left out.");
  const options = { for: [code], top, horizon: horizon && `${horizon}d`, ...reading } as const;
  const results = (await Array.fromAsync(predictPatients(model, inputs, { ...options, ...task } as object))).flat();
  const { question } = answerFor(model.predictor, horizon);
  const table = worklistTable(results, { method: "combined", question, explain: false }, true);
  const name = model.diseases.find((disease) => disease.code === code)?.name || code;
  const title = `Worklist: ${inSentence(name)} ${describeQuestion(question)}`;
  await writeTable(table, join(folder, FILES.worklist));
  const about = [title, ...(job.isSynthetic ? ["Synthetic data: no real patients."] : [])];
  await writeFile(join(folder, FILES.worklistWorkbook), (await workbookOf(table, about)).stream());
  return {
    title,
    commands: [`${command("predict", [FILES.model], options, FILES.worklist)} --input ${pathWords(inputs)}`],
    patients: (results as PatientResult<"combined">[])
      .slice(0, PATIENTS_SHOWN)
      .map(({ patientId, predictions: [prediction] }) => ({
        id: patientId,
        probability: prediction.probability,
        baseline: prediction.baseline,
        reasons: describeMainReasons(prediction),
      })),
  };
}

const JOBS = {
  demo: makeDemo,
  inspect: inspectRecords,
  fit: fitModel,
  open: openModel,
  report: writeReport,
  study: runStudy,
  worklist: makeWorklist,
};

export function runJob(job: Job, task: Task): Promise<Outcome> {
  return JOBS[job.request.kind](job as Job<never>, task);
}
