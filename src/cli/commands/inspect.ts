import type { Command } from "commander";
import { INSPECT_OPTIONS, inspect, type ReadOptions } from "../../api/inspect.ts";
import { emit } from "../emit.ts";
import { addFlags, addInputArgument } from "../flags.ts";
import { addOutputFlags, type OutputOptions } from "../output.ts";
import { terminalTask } from "../terminal.ts";
import { inspectionTable, inspectionText } from "../views/inspection.ts";

async function run(input: string[], { output, format, ...options }: ReadOptions & OutputOptions): Promise<void> {
  const found = await inspect(input, { ...options, ...terminalTask() });
  await emit({ output, format }, { table: inspectionTable(found), json: found, text: () => inspectionText(found) });
}

export function define(command: Command): void {
  addInputArgument(command.description("Show how the input was understood, and each exclusion"));
  addFlags(addOutputFlags(command), INSPECT_OPTIONS).action(run);
}
