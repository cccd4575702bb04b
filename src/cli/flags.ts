import { type Command, Option } from "commander";
import type { Options } from "../options/declare.ts";
import { asFlags, worded } from "../support/option-names.ts";

/** Gives each option that has help a flag. Commander only collects what was typed: the library checks it. */
export function addFlags(command: Command, declared: Options): Command {
  for (const [key, { help, short, placeholder, fromText, heading = "Options", ...option }] of Object.entries(
    declared,
  )) {
    if (help === undefined) continue;
    const spelling = [short && `-${short},`, asFlags(key), placeholder].filter(Boolean).join(" ");
    const otherwise = option.default === undefined ? "" : ` (default: ${option.default})`;
    const flag = new Option(spelling, worded(help, asFlags) + otherwise).helpGroup(`${heading}:`);
    if (fromText) flag.argParser(fromText);
    command.addOption(flag.makeOptionMandatory(option.isRequired ?? false));
  }
  return command;
}

export function addInputArgument(command: Command): Command {
  return command.argument("<input...>", "files or folders of diagnoses; - for standard input");
}
