import { Command } from "commander";
import { packageVersion } from "../support/package-files.ts";

/** Only the command that is run gets loaded, since start-up is most of a small job. */
const COMMANDS: Record<string, () => Promise<{ define(command: Command): void }>> = {
  open: () => import("./commands/open.ts"),
  demo: () => import("./commands/demo.ts"),
  inspect: () => import("./commands/inspect.ts"),
  mine: () => import("./commands/mine.ts"),
  weights: () => import("./commands/weights.ts"),
  links: () => import("./commands/links.ts"),
  study: () => import("./commands/study.ts"),
  comorbidity: () => import("./commands/comorbidity.ts"),
  fit: () => import("./commands/fit.ts"),
  predict: () => import("./commands/predict.ts"),
  evaluate: () => import("./commands/evaluate.ts"),
  report: () => import("./commands/report.ts"),
  serve: () => import("./commands/serve.ts"),
  import: () => import("./commands/import.ts"),
};

/** With the one command that is `asked` for, or else with all. */
export async function createProgram(asked = ""): Promise<Command> {
  const program = new Command("sequela")
    .description("Disease association rules and explained complication predictions from diagnosis records.")
    .version(packageVersion());
  for (const name of Object.hasOwn(COMMANDS, asked) ? [asked] : Object.keys(COMMANDS)) {
    (await COMMANDS[name]()).define(program.command(name));
  }
  return program;
}
