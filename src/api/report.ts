import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import { isModelFile, loadModel } from "../model/file.ts";
import type { Model } from "../model/model.ts";
import { RESOURCE_OPTIONS, TASK_OPTIONS } from "../options/common.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions } from "../options/parse.ts";
import { text } from "../options/values.ts";
import { describeWithheld, type Withheld } from "../publish/public-model.ts";
import { publishModel } from "../publish/publish.ts";
import { renderExplorer } from "../publish/report.ts";
import { SequelaError } from "../support/errors.ts";
import { checkpoint } from "../support/task.ts";
import { checkWritable, writeAtomically } from "../support/temporary.ts";
import { listed } from "../support/wording.ts";
import { FIT_OPTIONS, type FitOptions, fit } from "./fit.ts";
import type { CohortInput } from "./load-cohort.ts";

/** The options of `fit` go with records only. There, `evaluate` is "if-possible" unless it is given. */
export const REPORT_OPTIONS = {
  output: { ...text("<file>"), short: "o", help: "the file to write, such as report.html" },
  ...FIT_OPTIONS,
  evaluate: { ...FIT_OPTIONS.evaluate, help: undefined },
};

export type ReportOptions = Given<typeof REPORT_OPTIONS>;

export interface Report {
  /** The whole explorer, which needs no other file. */
  html: string;
  /** What it was made from, with exact counts. */
  model: Model;
  withheld: Withheld;
}

async function checkOutput(output: string): Promise<void> {
  if (!/^(?:\.html?)?$/i.test(extname(output))) {
    throw new SequelaError(`A report is a web page, which ${output} would not open as. End its name in .html.`);
  }
  await checkWritable(output);
}

/** The model that the source is or names, if it is not records. */
async function givenModel(source: Model | CohortInput): Promise<Model | undefined> {
  if (typeof source === "object" && source !== null && "predictor" in source) return source;
  const paths = [source].flat().filter((each) => typeof each === "string");
  for (const path of paths) {
    if (!path.endsWith(".sequela") && !(await isModelFile(path))) continue;
    if (paths.length === 1) return loadModel(path);
    throw new SequelaError(`${path} is a model, and a report is made from one model or from records. Give it alone.`);
  }
  return undefined;
}

function refuseFitOptions(given: FitOptions): void {
  const keys = Object.keys(given).filter((key) => !(key in TASK_OPTIONS || key in RESOURCE_OPTIONS));
  if (keys.length === 0) return;
  throw new SequelaError(
    (option) =>
      `The model is fitted already, so ${listed(keys.map(option))} cannot change it. Give the records in its place, or no such option.`,
  );
}

async function modelOf(source: Model | CohortInput, options: FitOptions): Promise<Model> {
  const model = await givenModel(source);
  if (model) {
    refuseFitOptions(options);
    return model;
  }
  return fit(source as CohortInput, { ...options, evaluate: options.evaluate ?? "if-possible" });
}

/** The explorer as one offline file, from a model, its file, or records, which are fitted and evaluated first. */
export async function report(source: Model | CohortInput, given?: ReportOptions): Promise<Report> {
  const options = parseOptions("report", REPORT_OPTIONS, given);
  const { output, ...fitting } = options.given;
  if (output !== undefined) await checkOutput(output);
  const model = await modelOf(source, fitting);
  await checkpoint(options, "Writing the report");
  const published = publishModel(model);
  options.onNotice?.(describeWithheld(published.withheld));
  const { html } = await renderExplorer(published);
  if (output !== undefined)
    await writeAtomically(output, (draft) => writeFile(draft, html, { signal: options.signal }), { shared: true });
  return { html, model, withheld: published.withheld };
}
