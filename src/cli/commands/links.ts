import type { Command } from "commander";
import { type LinksOptions, links } from "../../api/links.ts";
import { linkTable, trajectoryTable } from "../../links/link-table.ts";
import { checkWholeNumber } from "../../support/option-checks.ts";
import { counted } from "../../support/wording.ts";
import { emit } from "../emit.ts";
import { addCohortOptions } from "../options/cohort.ts";
import { addLinkWindowOptions } from "../options/links.ts";
import { addOutputOptions, type OutputOptions } from "../options/output.ts";
import { toList, toNumber } from "../options/values.ts";
import { notify, terminalTask } from "../terminal.ts";
import { linksText, trajectoriesText } from "../views/links.ts";

const ROWS_SHOWN = 20;

async function run(inputs: string[], options: LinksOptions & OutputOptions & { show?: number }): Promise<void> {
  const show = checkWholeNumber("--show", options.show ?? ROWS_SHOWN);
  const result = await links(inputs, { ...options, ...terminalTask() });
  const { trajectories, names } = result;
  await emit(options, {
    table: () => (trajectories ? trajectoryTable(trajectories, names) : linkTable(result.links, names)),
    text: () => (trajectories ? trajectoriesText(trajectories, result, show) : linksText(result, show)),
  });
  if (options.output === undefined) return;
  const written = trajectories
    ? counted(trajectories.length, "trajectory", "trajectories")
    : counted(result.links.length, options.all ? "pair" : "link");
  notify(`Wrote ${written} to ${options.output}.`);
}

export function define(command: Command): void {
  command
    .description("Find directed, adjusted complication links")
    .argument("<input...>", "files or folders of diagnoses; - for standard input");
  addLinkWindowOptions(command)
    .option("--from <codes>", "only links from these codes, such as E10-E14,I10", toList)
    .option("--to <codes>", "only links to these codes", toList)
    .option("--exclude <codes>", "leave these codes out of every link", toList)
    .option("--diseases-only", "leave out status and external-cause codes")
    .option("--min-count <n>", "cases that a pair needs to be tested (default 11)", toNumber)
    .option("--all", "list every pair tested, not only the established links")
    .option("--trajectories", "list chains A ⇒ B ⇒ C of established links instead; --from and --to choose A and C");
  addOutputOptions(command).option("--show <n>", `rows in the table on screen (default ${ROWS_SHOWN})`, toNumber);
  addCohortOptions(command).action(run);
}
