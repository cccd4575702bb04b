import { SequelaError } from "../support/errors.ts";
import { asFlags, worded } from "../support/option-names.ts";
import { createProgram } from "./program.ts";
import { clearProgress, notify } from "./terminal.ts";

/** The system's own failures, such as a full disk, are for the user to fix and need no stack trace. */
function isForUser(error: unknown): error is Error {
  return error instanceof SequelaError || (error instanceof Error && "syscall" in error);
}

async function main(): Promise<void> {
  const program = await createProgram(process.argv[2]);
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
