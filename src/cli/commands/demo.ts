import type { Command } from "commander";
import { type DemoOptions, demo } from "../../api/demo.ts";
import { toNumber } from "../options/values.ts";
import { print, terminalTask } from "../terminal.ts";
import { demoText } from "../views/demo.ts";

async function run(options: DemoOptions): Promise<void> {
  print(await demoText(await demo({ ...options, ...terminalTask() })));
}

export function define(command: Command): void {
  command
    .description("Make a synthetic hospital and run the whole product on it")
    .option("-o, --output <folder>", "where its records, model and report go (default: sequela-demo)")
    .option("--patients <n>", "default: 20000", toNumber)
    .option("--rows <n>", "its size in diagnoses instead", toNumber)
    .option("--seed <n>", "another seed gives another hospital (default: 1)", toNumber)
    .action(run);
}
