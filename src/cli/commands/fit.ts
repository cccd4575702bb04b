import type { Command } from "commander";
import { FIT_OPTIONS, type FitOptions, fit } from "../../api/fit.ts";
import { renderEvaluation } from "../../evaluation/text.ts";
import { saveModel } from "../../model/file.ts";
import { text } from "../../options/values.ts";
import { checkWritable } from "../../support/temporary.ts";
import { addFlags, addInputArgument } from "../flags.ts";
import { refuseToOverwrite } from "../overwrite.ts";
import { notify, print, terminalTask } from "../terminal.ts";
import { modelSummary } from "../views/model.ts";

const OUTPUT = {
  ...text("<model>"),
  short: "o",
  isRequired: true,
  help: "the file to write, such as hospital.sequela",
};

async function run(
  inputs: string[],
  { output, ...options }: FitOptions & { output: string },
  command: Command,
): Promise<void> {
  await checkWritable(output);
  refuseToOverwrite(output, command);
  const model = await fit(inputs, { ...options, ...terminalTask() });
  await saveModel(model, output);
  if (model.evaluation) print(await renderEvaluation(model.evaluation));
  notify(`Wrote ${output}: ${modelSummary(model)}.`);
}

export function define(command: Command): void {
  addInputArgument(command.description("Learn weights, rules, links and a predictor, and save them as a model"));
  addFlags(command, { output: OUTPUT, ...FIT_OPTIONS }).action(run);
}
