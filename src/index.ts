/// <reference types="node" preserve="true" />

export { type Comorbidity, type ComorbidityOptions, type ComorbidityResult, comorbidity } from "./api/comorbidity.ts";
export type { Demo, DemoOptions } from "./api/demo.ts";
export { demo } from "./api/demo.ts";
export type { EvaluateOptions } from "./api/evaluate.ts";
export { evaluate } from "./api/evaluate.ts";
export type { FitOptions } from "./api/fit.ts";
export { fit } from "./api/fit.ts";
export type { ImportOptions, ImportResult } from "./api/import.ts";
export { importRecords } from "./api/import.ts";
export type { Inspection } from "./api/inspect.ts";
export { inspect, type ReadOptions } from "./api/inspect.ts";
export type { LinksOptions, LinksResult } from "./api/links.ts";
export { links } from "./api/links.ts";
export type { CohortInput, CohortOptions } from "./api/load-cohort.ts";
export { loadCohort } from "./api/load-cohort.ts";
export type { MineOptions, MineResult, Rule } from "./api/mine.ts";
export { mine } from "./api/mine.ts";
export { loadModel, saveModel } from "./api/models.ts";
export type { MethodOptions, PatientResult } from "./api/predict.ts";
export { predict, predictPatients } from "./api/predict.ts";
export type { Report, ReportOptions } from "./api/report.ts";
export { report } from "./api/report.ts";
export { type ServeOptions, serve } from "./api/serve.ts";
export { type StudyOptions, type StudyResult, study, studyPage } from "./api/study.ts";
export { type HospitalOptions, syntheticRecords, writeSyntheticHospital } from "./api/synthetic.ts";
export type { DiseaseWeight, WeightsOptions, WeightsResult } from "./api/weights.ts";
export { weights } from "./api/weights.ts";
export { writeTable } from "./api/write-table.ts";
export { type OpenOptions, open } from "./app/open.ts";
export type { Kind } from "./codes/kinds.ts";
export type { CodeList } from "./codes/ranges.ts";
export type { Cohort } from "./cohort/cohort.ts";
export type { Evaluation, MethodResult } from "./evaluation/evaluation.ts";
export type { Input } from "./input/read-records.ts";
export type { Link, Trajectory } from "./links/link.ts";
export type { Model } from "./model/model.ts";
export type { Task } from "./options/common.ts";
export type { Table } from "./output/table.ts";
export type {
  PatientHistory,
  Prediction,
  PredictionResult,
  Question,
  Reason,
  RulePrediction,
} from "./prediction/types.ts";
export type { Withheld } from "./publish/public-model.ts";
export type { Service } from "./server/options.ts";
export type { SparkOptions } from "./spark/options.ts";
export type { OutcomeResult, Ratio, Study } from "./study/study.ts";
export { SequelaError } from "./support/errors.ts";
export type { Progress } from "./support/task.ts";
