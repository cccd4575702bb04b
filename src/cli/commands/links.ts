import type { Command } from "commander";
import { LINKS_OPTIONS, type LinksOptions, links } from "../../api/links.ts";
import { linkTable, trajectoryTable } from "../../links/link-table.ts";
import { parseValue } from "../../options/parse.ts";
import { wholeNumber } from "../../options/values.ts";
import { counted } from "../../support/wording.ts";
import { emit } from "../emit.ts";
import { addFlags, addInputArgument } from "../flags.ts";
import { addOutputFlags, type OutputOptions } from "../output.ts";
import { notify, terminalTask } from "../terminal.ts";
import { linksText, trajectoriesText } from "../views/links.ts";

const SHOW = { ...wholeNumber(), default: 20, heading: "Output", help: "rows in the table on screen" };

async function run(inputs: string[], given: LinksOptions & OutputOptions & { show?: number }): Promise<void> {
  const { output, format, show = SHOW.default, ...options } = given;
  parseValue("--show", SHOW, show);
  const result = await links(inputs, { ...options, ...terminalTask() });
  const { trajectories, names } = result;
  await emit(given, {
    table: () => (trajectories ? trajectoryTable(trajectories, names) : linkTable(result.links, names)),
    text: () => (trajectories ? trajectoriesText(trajectories, result, show) : linksText(result, show)),
  });
  if (output === undefined) return;
  const written = trajectories
    ? counted(trajectories.length, "trajectory", "trajectories")
    : counted(result.links.length, options.all ? "pair" : "link");
  notify(`Wrote ${written} to ${output}.`);
}

export function define(command: Command): void {
  addInputArgument(command.description("Find directed, adjusted complication links"));
  addFlags(addOutputFlags(command), { ...LINKS_OPTIONS, show: SHOW }).action(run);
}
