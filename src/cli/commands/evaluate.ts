import type { Command } from "commander";
import { EVALUATE_OPTIONS, type EvaluateOptions, evaluate } from "../../api/evaluate.ts";
import { evaluationTable } from "../../evaluation/table.ts";
import { renderEvaluation } from "../../evaluation/text.ts";
import { emit } from "../emit.ts";
import { addFlags, addInputArgument } from "../flags.ts";
import { addOutputFlags, isForPeople, type OutputOptions } from "../output.ts";
import { refuseToOverwrite } from "../overwrite.ts";
import { terminalTask } from "../terminal.ts";

async function run(
  inputs: string[],
  { output, format, ...options }: EvaluateOptions & OutputOptions,
  command: Command,
): Promise<void> {
  if (options.casesOutput !== undefined) refuseToOverwrite(options.casesOutput, command, "casesOutput");
  // What programs read is the same bytes each time, unless times are asked for.
  const evaluation = await evaluate(inputs, {
    timings: isForPeople({ output, format }),
    ...options,
    ...terminalTask(),
  });
  await emit(
    { output, format },
    {
      table: () => evaluationTable(evaluation),
      json: evaluation,
      text: () => renderEvaluation(evaluation),
    },
  );
}

export function define(command: Command): void {
  addInputArgument(command.description("Compare the prediction methods on held-out patients"));
  addFlags(addOutputFlags(command), EVALUATE_OPTIONS).action(run);
}
