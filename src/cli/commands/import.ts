import type { Command } from "commander";
import { IMPORT_OPTIONS, type ImportOptions, type ImportResult, importRecords } from "../../api/import.ts";
import { exclusionsInWords } from "../../cleaning/read-cohort.ts";
import { parseValue } from "../../options/parse.ts";
import { choice } from "../../options/values.ts";
import { counted, withCommas } from "../../support/wording.ts";
import { addFlags } from "../flags.ts";
import { print, terminalTask } from "../terminal.ts";

function inWords(
  { format, diagnoses, excluded, added, replaced, unchanged, absent }: ImportResult,
  into: string,
): string {
  const reasons = exclusionsInWords(excluded);
  return [
    `Copied ${counted(diagnoses, "diagnosis", "diagnoses")} (${format}).${reasons && ` Excluded: ${reasons}.`}`,
    `${into}: ${counted(added, "visit")} added, ${withCommas(replaced)} replaced, ${withCommas(unchanged)} unchanged.`,
    ...(absent > 0
      ? [`It keeps ${counted(absent, "visit")} that this import did not bring; --replace would drop them.`]
      : []),
  ].join("\n");
}

const FORMAT = { ...choice(["json"]), help: "for programs (default: words for people)" };

async function run(sources: string[], { format, ...options }: ImportOptions & { format?: string }): Promise<void> {
  const isJson = format !== undefined && parseValue("--format", FORMAT, format) === "json";
  const result = await importRecords(sources, { ...options, ...terminalTask() });
  print(isJson ? JSON.stringify(result, undefined, 2) : inWords(result, options.into));
}

export function define(command: Command): void {
  command
    .description("Copy a database or files into the warehouse")
    .argument("<source...>", "postgres://USER@HOST/DATABASE, mysql://…, an SQLite file, or any other input");
  addFlags(command, { ...IMPORT_OPTIONS, format: FORMAT }).action(run);
}
