import type { Command } from "commander";
import { type FitOptions, fit } from "../../api/fit.ts";
import { renderEvaluation } from "../../evaluation/text.ts";
import { saveModel } from "../../model/file.ts";
import { checkWritable } from "../../support/temporary.ts";
import { addFitOptions } from "../options/fit.ts";
import { refuseToOverwrite } from "../overwrite.ts";
import { notify, print, terminalTask } from "../terminal.ts";
import { modelSummary } from "../views/model.ts";

async function run(inputs: string[], options: FitOptions & { output: string }, command: Command): Promise<void> {
  await checkWritable(options.output);
  refuseToOverwrite(options.output, command);
  const model = await fit(inputs, { ...options, ...terminalTask() });
  await saveModel(model, options.output);
  if (model.evaluation) print(await renderEvaluation(model.evaluation));
  notify(`Wrote ${options.output}: ${modelSummary(model)}.`);
}

export function define(command: Command): void {
  command
    .description("Learn weights, rules, links and a predictor, and save them as a model")
    .argument("<input...>", "files or folders of diagnoses; - for standard input")
    .requiredOption("-o, --output <model>", "the file to write, such as hospital.sequela")
    .option("--evaluate", "also test on held-out patients, and store the accuracy for the explorer");
  addFitOptions(command).action(run);
}
