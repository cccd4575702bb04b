import { Command } from "commander";
import { SequelaError } from "../support/errors.ts";
import { asFlags, worded } from "../support/option-names.ts";
import { packageVersion } from "../support/package-files.ts";
import { clearProgress, notify } from "./terminal.ts";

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

/** The system's own failures, such as a full disk, are for the user to fix and need no stack trace. */
function isForUser(error: unknown): error is Error {
  return error instanceof SequelaError || (error instanceof Error && "syscall" in error);
}

async function main(): Promise<void> {
  const program = new Command("sequela")
    .description("Disease association rules and explained complication predictions from diagnosis records.")
    .version(packageVersion());
  const asked = process.argv[2];
  for (const name of Object.hasOwn(COMMANDS, asked) ? [asked] : Object.keys(COMMANDS)) {
    (await COMMANDS[name]()).define(program.command(name));
  }
  await program.parseAsync();
}

// A reader such as `head` may close the pipe once it has seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") notify(`error: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

// The work goes on when nobody reads its notices.
process.stderr.on("error", () => {});

main().then(clearProgress, (error: unknown) => {
  if (!isForUser(error)) throw error;
  notify(`error: ${error instanceof SequelaError ? worded(error.wording, asFlags) : error.message}`);
  process.exitCode = 1;
});
