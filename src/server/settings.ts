import { SequelaError } from "../support/errors.ts";
import { baseOf, checkSecureUrl, checkWebUrl, isLoopback, webUrl, withBrackets, withoutBrackets } from "./addresses.ts";
import type { ServeOptions } from "./options.ts";

/** The options that decide who is answered, checked and in one spelling. */
export interface Settings {
  host: string;
  port: number;
  /** Whether other machines can connect. */
  isExposed: boolean;
  publicUrl?: string;
  hostNames: Set<string>;
  origins: Set<string>;
  token?: string;
  issuers: Readonly<Record<string, string>>;
  fhirServers: Set<string>;
}

function checkHostName(key: string, name: string): string {
  const url = /[/*]/.test(name) ? undefined : webUrl(`http://${withBrackets(name)}`);
  if (url) return url.hostname;
  throw new SequelaError(
    (option) => `${option(key)} takes a name or an address, such as cds.example.org, not "${name}".`,
  );
}

function refuseUnauthenticated(place: string): never {
  throw new SequelaError(
    (option) =>
      `Refusing to serve ${place} without authentication, since other machines could then read the model. ` +
      `Give a token (the command reads SEQUELA_TOKEN) or ${option("trustIssuer")}, or keep to 127.0.0.1.`,
  );
}

/** Touches neither the network nor a file, so a refusal comes before anything is opened. */
export function settingsOf(options: ServeOptions): Settings {
  const host = withoutBrackets(options.host);
  const hostNames = new Set([checkHostName("host", host)]);
  const publicUrl = options.publicUrl === undefined ? undefined : checkWebUrl("publicUrl", options.publicUrl);
  if (publicUrl) hostNames.add(publicUrl.hostname);
  for (const name of options.allowHost ?? []) hostNames.add(checkHostName("allowHost", name));
  const origins = new Set(options.allowOrigin?.map((origin) => checkWebUrl("allowOrigin", origin).origin));
  if (publicUrl) origins.add(publicUrl.origin);

  const { port, token, trustIssuer: issuers = {} } = options;
  const isExposed = !isLoopback(host);
  if (token === undefined && Object.keys(issuers).length === 0) {
    if (isExposed) refuseUnauthenticated(`on ${host}`);
    if (publicUrl && !isLoopback(publicUrl.hostname)) refuseUnauthenticated(`at ${publicUrl.origin}`);
  }
  if (isExposed && !publicUrl && Object.keys(issuers).length > 0) {
    throw new SequelaError(
      (option) =>
        `${option("trustIssuer")} needs ${option("publicUrl")} here, to tell JWTs for this service from those for another.`,
    );
  }
  return {
    host,
    port,
    isExposed,
    publicUrl: publicUrl && baseOf(publicUrl),
    hostNames,
    origins,
    token,
    issuers,
    fhirServers: new Set(options.allowFhirServer?.map((url) => baseOf(checkSecureUrl("allowFhirServer", url)))),
  };
}
