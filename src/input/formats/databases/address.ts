import { unescape as decode } from "node:querystring";
import { SequelaError } from "../../../support/errors.ts";

export type Engine = "PostgreSQL" | "MySQL";

export interface Address {
  engine: Engine;
  /** Fit to print: without the user, the password or any parameter. */
  name: string;
  url: URL;
  /** Takes the password out of a driver's message. */
  censor(message: string): string;
}

const ENGINES = new Map<string, Engine>([
  ["postgres:", "PostgreSQL"],
  ["postgresql:", "PostgreSQL"],
  ["mysql:", "MySQL"],
  ["mariadb:", "MySQL"],
]);

/** Whether a source is, or was meant as, a database's address. Such text is never repeated in a message. */
export function looksLikeAddress(source: string): boolean {
  return /^[\w+:]{2,}:\/|\b(password|pwd)\s*=|:[^/\\].*@/i.test(source);
}

export function parseAddress(source: string): Address {
  const url = URL.canParse(source) ? new URL(source) : undefined;
  const engine = ENGINES.get(url?.protocol ?? "");
  // An @ further on means that a / ? or # in the password ended the address early, and left part of it for the host.
  if (!url || !engine || `${url.pathname}${url.search}${url.hash}`.includes("@") || /%(?![\da-f]{2})/i.test(source)) {
    throw new SequelaError(
      "The database's address should be postgres://USER@HOST:PORT/DATABASE or mysql://USER@HOST:PORT/DATABASE. " +
        "Give the password in PGPASSWORD or MYSQL_PWD, or percent-encode it in the address (/ is %2F, # is %23).",
    );
  }
  const { PGPASSWORD, MYSQL_PWD } = process.env;
  const secrets = [url.password, decode(url.password), url.searchParams.get("password"), PGPASSWORD, MYSQL_PWD];
  return {
    engine,
    name: `${url.protocol}//${url.host}${url.pathname}`,
    url,
    censor: (message) =>
      secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, "…") : text), message),
  };
}
