import type { Command } from "commander";
import { LINKS_OPTIONS, type LinksOptions, links } from "../../api/links.ts";
import { linkTable, trajectoryTable } from "../../links/link-table.ts";
import { counted } from "../../support/wording.ts";
import { emit } from "../emit.ts";
import { addFlags, addInputArgument } from "../flags.ts";
import { addOutputFlags, isForPeople, type OutputOptions } from "../output.ts";
import { notify, terminalTask } from "../terminal.ts";
import { linksText, trajectoriesText } from "../views/links.ts";

async function run(inputs: string[], given: LinksOptions & OutputOptions): Promise<void> {
  const { output, format, ...options } = given;
  const { show = LINKS_OPTIONS.show.default, highlights = isForPeople(given) } = options;
  const result = await links(inputs, { ...options, highlights, ...terminalTask() });
  const { trajectories, names } = result;
  await emit(given, {
    table: () => (trajectories ? trajectoryTable(trajectories, names) : linkTable(result.links, names)),
    text: () => (trajectories ? trajectoriesText(trajectories, result, show) : linksText(result)),
  });
  if (output === undefined) return;
  const written = trajectories
    ? counted(trajectories.length, "trajectory", "trajectories")
    : counted(result.links.length, options.all ? "pair" : "link");
  notify(`Wrote ${written} to ${output}.`);
}

export function define(command: Command): void {
  addInputArgument(command.description("Find directed, adjusted complication links"));
  addFlags(addOutputFlags(command), LINKS_OPTIONS).action(run);
}
