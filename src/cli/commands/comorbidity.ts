import type { Command } from "commander";
import { COMORBIDITY_OPTIONS, type ComorbidityOptions, comorbidity } from "../../api/comorbidity.ts";
import { counted } from "../../support/wording.ts";
import { emit } from "../emit.ts";
import { addFlags, addInputArgument } from "../flags.ts";
import { addOutputFlags, type OutputOptions } from "../output.ts";
import { notify, terminalTask } from "../terminal.ts";

async function run(
  inputs: string[],
  { output, format, ...options }: ComorbidityOptions & OutputOptions,
): Promise<void> {
  const { table } = await comorbidity(inputs, { ...options, ...terminalTask() });
  const noun = options.basket ?? "patient";
  const text = async (): Promise<string> => (await import("../views/comorbidity.ts")).comorbidityText(table, noun);
  await emit({ output, format }, { table, text });
  if (output !== undefined) notify(`Wrote the scores of ${counted(table.rowCount, noun)} to ${output}.`);
}

export function define(command: Command): void {
  addInputArgument(command.description("Score Charlson's and Elixhauser's comorbidities"));
  addFlags(addOutputFlags(command), COMORBIDITY_OPTIONS).action(run);
}
