import type { Command } from "commander";
import { WEIGHTS_OPTIONS, type WeightsOptions, weights } from "../../api/weights.ts";
import { emit } from "../emit.ts";
import { addFlags, addInputArgument } from "../flags.ts";
import { addOutputFlags, isForPeople, type OutputOptions } from "../output.ts";
import { notify, terminalTask } from "../terminal.ts";
import { accuracyText, weightsTable, weightsText } from "../views/weights.ts";

async function run(inputs: string[], { output, format, ...options }: WeightsOptions & OutputOptions): Promise<void> {
  const result = await weights(inputs, { ...options, ...terminalTask() });
  const validation = result.network?.crossValidation;
  if (validation && !isForPeople({ output, format })) notify(accuracyText(validation));
  await emit(
    { output, format },
    { table: weightsTable(result.weights), json: result, text: () => weightsText(result) },
  );
}

export function define(command: Command): void {
  addInputArgument(command.description("Show each disease's concurrent weight"));
  addFlags(addOutputFlags(command), WEIGHTS_OPTIONS).action(run);
}
