import type { Command } from "commander";
import { DEMO_OPTIONS, type DemoOptions, demo } from "../../api/demo.ts";
import { addFlags } from "../flags.ts";
import { print, terminalTask } from "../terminal.ts";
import { demoText } from "../views/demo.ts";

async function run(options: DemoOptions): Promise<void> {
  print(await demoText(await demo({ ...options, ...terminalTask() })));
}

export function define(command: Command): void {
  command.description("Make a synthetic hospital and run the whole product on it");
  addFlags(command, DEMO_OPTIONS).action(run);
}
