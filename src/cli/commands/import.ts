import { type Command, Option } from "commander";
import { type ImportOptions, type ImportResult, importRecords } from "../../api/import.ts";
import { exclusionsInWords } from "../../cleaning/read-cohort.ts";
import { counted, withCommas } from "../../support/wording.ts";
import { addSourceOptions } from "../options/read.ts";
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

export function define(command: Command): void {
  command
    .description("Copy a database or files into the warehouse")
    .argument("<source...>", "postgres://USER@HOST/DATABASE, mysql://…, an SQLite file, or any other input")
    .requiredOption("--into <file>", "the warehouse, which is made or brought up to date")
    .option("--replace", "start afresh, dropping the visits that the source no longer has")
    .option("--keep <column>", "also store this column, for --by")
    .addOption(new Option("--format <format>", "default: words for people").choices(["json"]))
    .optionsGroup("Database:")
    .option("--schema <name>", "where to look, if several schemas could hold the diagnoses")
    .option("--query <sql>", "read the rows of one SELECT, in place of the tables");
  addSourceOptions(command).action(async (sources: string[], options: ImportOptions & { format?: "json" }) => {
    const result = await importRecords(sources, { ...options, ...terminalTask() });
    print(options.format === "json" ? JSON.stringify(result, undefined, 2) : inWords(result, options.into));
  });
}
