import { BlockList, isIP } from "node:net";
import { SequelaError } from "../support/errors.ts";

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

export function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, "$1");
}

/** A host as it stands in a URL. */
export function withBrackets(host: string): string {
  return isIP(host) === 6 ? `[${host}]` : host;
}

/** Decided from the text alone: what another name resolves to can change. */
export function isLoopback(host: string): boolean {
  const address = withoutBrackets(host).toLowerCase();
  const family = isIP(address);
  return family === 0 ? address === "localhost" : LOOPBACK.check(address, family === 6 ? "ipv6" : "ipv4");
}

/** An http or https URL that carries no password, else undefined. */
export function webUrl(text: string, base?: string): URL | undefined {
  if (!URL.canParse(text, base)) return undefined;
  const url = new URL(text, base);
  return /^https?:$/.test(url.protocol) && url.username === "" && url.password === "" ? url : undefined;
}

export function checkWebUrl(key: string, text: string): URL {
  const url = webUrl(text);
  if (url) return url;
  // The value is not repeated, since it may hold a password.
  throw new SequelaError(
    (option) => `${option(key)} takes a URL such as https://ehr.example.org, with no user name or password.`,
  );
}

/** For addresses that Sequela sends tokens to or takes keys from. */
export function checkSecureUrl(key: string, text: string): URL {
  const url = checkWebUrl(key, text);
  if (url.protocol === "https:" || isLoopback(url.hostname)) return url;
  throw new SequelaError(
    (option) => `${option(key)} needs an https URL: what travels to ${url.origin} could be read or changed.`,
  );
}

/** A URL as a base for others: no query and no final slash. */
export function baseOf(url: URL): string {
  return `${url.origin}${url.pathname.replace(/\/+$/, "")}`;
}
