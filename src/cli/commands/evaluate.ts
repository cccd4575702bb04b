import type { Command } from "commander";
import { type EvaluateOptions, evaluate } from "../../api/evaluate.ts";
import { evaluationTable } from "../../evaluation/table.ts";
import { renderEvaluation } from "../../evaluation/text.ts";
import { emit } from "../emit.ts";
import { addCohortOptions } from "../options/cohort.ts";
import { addMiningOptions } from "../options/mining.ts";
import { addOutputOptions, isForPeople, type OutputOptions } from "../options/output.ts";
import { addPredictorOptions } from "../options/predictor.ts";
import { addSplitOptions } from "../options/split.ts";
import { addWeightOptions } from "../options/weights.ts";
import { terminalTask } from "../terminal.ts";

async function run(inputs: string[], options: EvaluateOptions & OutputOptions): Promise<void> {
  // What programs read is the same bytes each time, unless times are asked for.

  const evaluation = await evaluate(inputs, { timings: isForPeople(options), ...options, ...terminalTask() });
  await emit(options, {
    table: () => evaluationTable(evaluation),
    json: evaluation,
    text: () => renderEvaluation(evaluation),
  });
}

export function define(command: Command): void {
  command
    .description("Compare the prediction methods on held-out patients")
    .argument("<input...>", "files or folders of diagnoses; - for standard input")
    .option("--model <file>", "test this model on all of the input, such as another hospital's");
  addOutputOptions(addSplitOptions(command)).option(
    "--timings",
    "also put each method's time in CSV, JSON or Parquet; it differs from run to run",
  );
  addCohortOptions(addWeightOptions(addMiningOptions(addPredictorOptions(command)))).action(run);
}
