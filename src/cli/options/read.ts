import { type Command, InvalidArgumentError, Option } from "commander";
import { CODE_SYSTEMS } from "../../input/options.ts";
import type { ColumnMap } from "../../input/source/roles.ts";
import { toList, toNumber } from "./values.ts";

/** Parses ROLE=COLUMN[,COLUMN…], of which one option may hold several: `patient_id=pid,code=dx1,dx2`. */
function toColumnMap(text: string, earlier: ColumnMap = {}): ColumnMap {
  const entries = text.split(/,(?=[^,]*=)/).map((entry) => {
    const [, role, columns] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
    if (role === undefined) throw new InvalidArgumentError("Expected ROLE=COLUMN, such as code=dx1,dx2.");
    return [role.trim().toLowerCase().replaceAll("-", "_"), toList(columns)];
  });
  return { ...earlier, ...Object.fromEntries(entries) };
}

/** Adds the options that say how files are opened and their columns found. */
export function addSourceOptions(command: Command): Command {
  return command
    .optionsGroup("Input:")
    .option(
      "--map <role=columns>",
      "say which columns play a role, such as code=dx1,dx2; ROLE= ignores one",
      toColumnMap,
    )
    .option("--table <names>", "the sheets or tables to read", toList)
    .addOption(
      new Option("--code-system <system>", "default: auto, decided from the whole column").choices(CODE_SYSTEMS),
    )
    .addOption(
      new Option("--date-order <order>", "how to read 03/04/2020 where no other date tells").choices(["dmy", "mdy"]),
    )
    .option("--encoding <name>", "such as gbk or windows-1252 (default: found from the bytes)")
    .option("--skip-bad-rows", "count rows that cannot be parsed, rather than stop at the first")
    .option("--threads <count>", "default: one a core", toNumber)
    .option("--memory-limit <size>", "such as 4GB");
}

/** Adds the options of every command that reads diagnosis records. */
export function addReadOptions(command: Command): Command {
  return addSourceOptions(command)
    .option("--group <category|code|file>", "what an ICD code counts as (default: category); a file has code,group")
    .option("--names <file>", "your own names: a table of code,name, or the CMS order file")
    .optionsGroup("Cleaning:")
    .addOption(
      new Option("--cohort <which>", "strict: inpatient, not uncured, at least 2 visits").choices(["all", "strict"]),
    )
    .option("--exclude-outpatient", "keep only stays in hospital")
    .option("--exclude-uncured", "leave out stays whose outcome is uncured or unclear")
    .option("--min-visits <count>", "leave out patients who are left with fewer visits", toNumber)
    .option("--inpatient-values <values>", "your own spellings of the settings to keep", toList)
    .option("--cured-values <values>", "your own spellings of the outcomes to keep", toList);
}
