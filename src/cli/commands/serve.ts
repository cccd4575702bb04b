import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { type ServeOptions, serve } from "../../api/serve.ts";
import { text } from "../../options/values.ts";
import { SERVE_OPTIONS } from "../../server/options.ts";
import { SequelaError } from "../../support/errors.ts";
import { addFlags } from "../flags.ts";
import { notify, print, terminalTask } from "../terminal.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

const TOKEN_FILE = { ...text("<file>"), help: "require the bearer token in this file (or in SEQUELA_TOKEN)" };

/** There is no option for the token itself, since other users of a machine can read a command line. */
async function tokenOf(tokenFile: string | undefined): Promise<string | undefined> {
  if (tokenFile === undefined) return process.env.SEQUELA_TOKEN?.trim();
  const token = await readFile(tokenFile, "utf8").catch(({ code }: NodeJS.ErrnoException) => {
    throw new SequelaError(`Cannot read the file given to --token-file (${code}). Give its path, not the token.`);
  });
  return token.trim();
}

async function run(model: string, { tokenFile, ...options }: ServeOptions & { tokenFile?: string }): Promise<void> {
  const service = await serve(model, { ...options, token: await tokenOf(tokenFile), ...terminalTask() });
  // Once the handlers are gone, a second signal ends the process without waiting.
  function stop(): void {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
    service.close();
  }
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  print(`Serving at ${service.url}`);
  notify("The explorer is at /, the API's description at /openapi.json and CDS Hooks at /cds-services. Ctrl-C stops.");
  await service.closed;
}

export function define(command: Command): void {
  command
    .description("Serve the explorer, the REST API and CDS Hooks")
    .argument("<model>", "a model from `sequela fit`; it is loaded again whenever the file is replaced");
  addFlags(command, { ...SERVE_OPTIONS, tokenFile: TOKEN_FILE }).action(run);
}
