// Makes docs/options.md from the declarations of the options.
import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import type { Command, Option } from "commander";
import { createProgram } from "../src/cli/program.ts";
import { listed } from "../src/support/wording.ts";

const INTRODUCTION = `# Options

This page lists every option of [the commands](commands.md), and \`npm run options\` makes it from their declarations.
[The library](library.md) spells an option in camel case, so \`--min-count\` is \`minCount\`.`;

const headingOf = (option: Option): string => (option.helpGroupHeading ?? "Options:").slice(0, -1);
const rowOf = ({ flags, description }: Option): string =>
  `| \`${flags.replaceAll("|", "\\|")}\` | ${description.replace(/[|<*_]/g, "\\$&")} |`;
const tableOf = (options: Option[]): string =>
  ["| Option | Meaning |", "| --- | --- |", ...options.map(rowOf)].join("\n");
const namesOf = (commands: Command[]): string => listed(commands.map((command) => `\`${command.name()}\``));

export async function optionsPage(): Promise<string> {
  const { commands } = await createProgram();
  const takersOf = (option: Option): Command[] =>
    commands.filter(({ options }) => options.some((each) => rowOf(each) === rowOf(option)));
  const isShared = (option: Option): boolean => takersOf(option).length > 1;

  const own = commands.flatMap((command) => {
    const options = command.options.filter((option) => !isShared(option));
    return options.length > 0 ? [`### ${command.name()}`, `${command.description()}.`, tableOf(options)] : [];
  });
  const shared = new Map(
    commands.flatMap(({ options }) => options.filter(isShared).map((each) => [rowOf(each), each])),
  );
  const sections = [...Map.groupBy(shared.values(), headingOf)].flatMap(([heading, options]) => [
    `### ${heading === "Options" ? "Others" : heading}`,
    ...[...Map.groupBy(options, (option) => namesOf(takersOf(option)))].flatMap(([takers, alike]) => [
      `${takers} take ${alike.length > 1 ? "these" : "this"}.`,
      tableOf(alike),
    ]),
  ]);
  return `${[INTRODUCTION, "## Options of one command", ...own, "## Options of several commands", ...sections].join("\n\n")}\n`;
}

if (import.meta.main) {
  writeFileSync("docs/options.md", await optionsPage());
  execSync("npx biome format --write docs/options.md");
}
