import type { Command } from "commander";
import { optionGroup, type Parsed } from "../options/declare.ts";
import { parseOptions } from "../options/parse.ts";
import { choice, text } from "../options/values.ts";
import { FILE_FORMATS, formatOfFile } from "../output/write.ts";
import { SequelaError } from "../support/errors.ts";
import { checkWritable } from "../support/temporary.ts";
import { addFlags } from "./flags.ts";
import { refuseToOverwrite } from "./overwrite.ts";

const OUTPUT_OPTIONS = optionGroup(
  { heading: "Output" },
  {
    output: { ...text("<file>"), short: "o", help: "write to a .csv, .json or .parquet file" },
    format: { ...choice(["table", ...FILE_FORMATS]), help: "the form of the result (default: a table for people)" },
  },
);

export type OutputOptions = Parsed<typeof OUTPUT_OPTIONS>;

export function isForPeople({ output, format = "table" }: OutputOptions): boolean {
  return output === undefined && format === "table";
}

async function checkOutput(command: Command): Promise<void> {
  const { output, format, show, highlights } = command.opts<OutputOptions & { show?: number; highlights?: boolean }>();
  parseOptions(command.name(), OUTPUT_OPTIONS, { output, format });
  if (show !== undefined && !highlights && !isForPeople({ output, format })) {
    throw new SequelaError(
      "--show is for the table on screen; -o and --format give every row. Leave one out, or add --highlights.",
    );
  }
  if (output === "-") throw new SequelaError("For standard output, leave out -o and give --format csv or json.");
  if (output === undefined) {
    if (format === "parquet") throw new SequelaError("Parquet needs a file: add -o FILE.parquet.");
    return;
  }
  if (format === "table") throw new SequelaError("--format table is for the screen: leave out -o, or --format.");
  formatOfFile(output, format);
  await checkWritable(output);
  refuseToOverwrite(output, command);
}

/** Adds -o and --format, and checks them before any long work begins. */
export function addOutputFlags(command: Command): Command {
  return addFlags(command, OUTPUT_OPTIONS).hook("preAction", checkOutput);
}
