import type { Command } from "commander";
import { type WeightsOptions, weights } from "../../api/weights.ts";
import { emit } from "../emit.ts";
import { addCohortOptions } from "../options/cohort.ts";
import { addOutputOptions, isForPeople, type OutputOptions } from "../options/output.ts";
import { addWeightOptions } from "../options/weights.ts";
import { notify, terminalTask } from "../terminal.ts";
import { accuracyText, weightsTable, weightsText } from "../views/weights.ts";

export function define(command: Command): void {
  command
    .description("Show each disease's concurrent weight")
    .argument("<input...>", "files or a folder of diagnosis records; - for standard input");
  addWeightOptions(command);
  addCohortOptions(command);
  addOutputOptions(command);
  command.action(async (inputs: string[], options: WeightsOptions & OutputOptions) => {
    const result = await weights(inputs, { ...options, ...terminalTask() });
    const validation = result.network?.crossValidation;
    if (validation && !isForPeople(options)) notify(accuracyText(validation));
    await emit(options, { table: weightsTable(result.weights), json: result, text: () => weightsText(result) });
  });
}
