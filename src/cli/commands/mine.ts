import type { Command } from "commander";
import { MINE_OPTIONS, type MineOptions, mine } from "../../api/mine.ts";
import { counted } from "../../support/wording.ts";
import { emit } from "../emit.ts";
import { addFlags, addInputArgument } from "../flags.ts";
import { addOutputFlags, isForPeople, type OutputOptions } from "../output.ts";
import { notify, terminalTask } from "../terminal.ts";
import { rulesText } from "../views/rules.ts";

async function run(inputs: string[], given: MineOptions & OutputOptions): Promise<void> {
  const { output, format, ...asked } = given;
  const highlights = isForPeople(given) || given.highlights;
  const options = { ...asked, highlights, show: highlights ? given.show : undefined, ...terminalTask() };
  const result = await mine(inputs, options);
  await emit(given, { table: result.table, text: () => rulesText(result, options) });
  if (output === undefined) return;
  notify(`Wrote ${counted(result.table.rowCount, given.pairs ? "pair" : "rule")} to ${output}.`);
}

export function define(command: Command): void {
  addInputArgument(command.description("Find association rules"));
  addFlags(addOutputFlags(command), MINE_OPTIONS).action(run);
}
