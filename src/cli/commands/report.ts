import type { Command } from "commander";
import { type ReportOptions, report } from "../../api/report.ts";
import { addFitOptions } from "../options/fit.ts";
import { refuseToOverwrite } from "../overwrite.ts";
import { notify, terminalTask } from "../terminal.ts";

async function run(sources: string[], options: ReportOptions & { output: string }, command: Command): Promise<void> {
  refuseToOverwrite(options.output, command);
  const { html } = await report(sources, { ...options, ...terminalTask() });
  const megabytes = (Buffer.byteLength(html) / 1e6).toFixed(1);
  notify(`Wrote ${options.output} (${megabytes} MB). Open it in a browser: it needs no server and no network.`);
}

export function define(command: Command): void {
  command
    .description("Write the explorer as one offline HTML file")
    .argument("<source...>", "a model; or records, which are fitted and evaluated first, with the options of fit")
    .requiredOption("-o, --output <file>", "the file to write, such as report.html");
  addFitOptions(command).action(run);
}
