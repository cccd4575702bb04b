import { readFile } from "node:fs/promises";
import { type Command, InvalidArgumentError } from "commander";
import { serve } from "../../api/serve.ts";
import { DEFAULT_PORT, type ServeOptions } from "../../server/options.ts";
import { SequelaError } from "../../support/errors.ts";
import { toList, toNumber } from "../options/values.ts";
import { notify, print, terminalTask } from "../terminal.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

function toIssuers(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, issuer, keys] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (issuer === undefined) throw new InvalidArgumentError("Expected ISSUER=KEYS, with a JWK Set's URL or file.");
  return { ...earlier, [issuer]: keys };
}

/** There is no option for the token itself, since other users of a machine can read a command line. */
async function tokenOf(tokenFile: string | undefined): Promise<string | undefined> {
  if (tokenFile === undefined) return process.env.SEQUELA_TOKEN?.trim();
  const text = await readFile(tokenFile, "utf8").catch(({ code }: NodeJS.ErrnoException) => {
    throw new SequelaError(`Cannot read the file given to --token-file (${code}). Give its path, not the token.`);
  });
  return text.trim();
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
    .argument("<model>", "a model from `sequela fit`; it is loaded again whenever the file is replaced")
    .option("--port <number>", `0 takes any free port (default: ${DEFAULT_PORT})`, toNumber)
    .option("--host <address>", "any but loopback needs authentication (default: 127.0.0.1)")
    .option("--public-url <url>", "the address that clients use, behind a proxy or a name")
    .option("--allow-host <names>", "further names that the Host header may hold", toList)
    .option("--allow-origin <origins>", "web pages that may call the service", toList)
    .option("--token-file <file>", "require the bearer token in this file (or in SEQUELA_TOKEN)")
    .option("--trust-issuer <issuer=keys>", "accept an issuer's JWTs, given its JWK Set's URL or file", toIssuers)
    .option("--allow-fhir-server <urls>", "FHIR servers from which a missing prefetch may be fetched", toList)
    .option("--tls-cert <file>", "speak HTTPS, with this PEM certificate chain")
    .option("--tls-key <file>", "the certificate's PEM key")
    .option("--feedback-file <file>", "append feedback on cards to this file")
    .option("--log-requests", "log each request's method, route, status and duration")
    .action(run);
}
