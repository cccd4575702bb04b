import type { Command } from "commander";
import { REPORT_OPTIONS, type ReportOptions, report } from "../../api/report.ts";
import { addFlags } from "../flags.ts";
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
    .argument("<source...>", "a model; or records, which are fitted and evaluated first, with the options of fit");
  addFlags(command, { ...REPORT_OPTIONS, output: { ...REPORT_OPTIONS.output, isRequired: true } }).action(run);
}
