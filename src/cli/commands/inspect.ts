import type { Command } from "commander";
import { inspect } from "../../api/inspect.ts";
import type { ReadOptions } from "../../cleaning/read-cohort.ts";
import { emit } from "../emit.ts";
import { addOutputOptions, type OutputOptions } from "../options/output.ts";
import { addReadOptions } from "../options/read.ts";
import { terminalTask } from "../terminal.ts";
import { inspectionTable, inspectionText } from "../views/inspection.ts";

export function define(command: Command): void {
  command
    .description("Show how the input was understood, and each exclusion")
    .argument("<input...>", "files or a folder of diagnosis records; - for standard input");
  addOutputOptions(addReadOptions(command)).action(async (input: string[], options: ReadOptions & OutputOptions) => {
    const found = await inspect(input, { ...options, ...terminalTask() });
    await emit(options, { table: inspectionTable(found), json: found, text: () => inspectionText(found) });
  });
}
