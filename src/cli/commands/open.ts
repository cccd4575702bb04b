import type { Command } from "commander";
import { OPEN_OPTIONS, type OpenOptions, open } from "../../app/open.ts";
import { addFlags } from "../flags.ts";
import { notify, print, terminalTask } from "../terminal.ts";

async function run(inputs: string[], options: OpenOptions): Promise<void> {
  const app = await open(inputs, { ...options, ...terminalTask() });
  print(app.url);
  notify("The app is at that address, on this computer alone. Ctrl-C ends it, and removes what was not saved.");
  await app.closed;
}

export function define(command: Command): void {
  command
    .description("Start the app, which does all of this in a browser")
    .argument("[input...]", "records, a model or both; or drop them on the page");
  addFlags(command, OPEN_OPTIONS).option("--no-browser", "only print the address").action(run);
}
