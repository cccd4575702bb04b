import type { ServerResponse } from "node:http";
import { isIP } from "node:net";
import { isLoopback, webUrl, withoutBrackets } from "./addresses.ts";
import { type Middleware, refuse } from "./context.ts";
import type { Settings } from "./settings.ts";

const SAFE_HEADERS = Object.entries({
  "Cache-Control": "no-store",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "no-referrer",
  "Cross-Origin-Resource-Policy": "same-origin",
});

const PREFLIGHT_HEADERS = {
  "Access-Control-Allow-Methods": "GET, POST",
  "Access-Control-Allow-Headers": "Authorization, Content-Type",
  "Access-Control-Max-Age": "600",
};

/** Any site can point a name of its own at this machine, but not an address: those pass where a container maps them. */
export function isListedHost(header: string, { hostNames, isExposed }: Settings): boolean {
  const name = webUrl(`http://${header}`)?.hostname;
  if (name === undefined) return false;
  return hostNames.has(name) || isLoopback(name) || (isExposed && isIP(withoutBrackets(name)) !== 0);
}

function shareWith(origin: string, response: ServerResponse): void {
  response.setHeader("Access-Control-Allow-Origin", origin);
  response.setHeader("Vary", "Origin");
}

/** Keeps other sites from using a visitor's browser to reach the service. */
export function browserGuard(settings: Settings): Middleware {
  // Nearly every request has the same Host, so it is parsed once.
  let acceptedHost: string | undefined;
  return async (call, next) => {
    const { incoming, outgoing } = call.env;
    for (const [name, value] of SAFE_HEADERS) outgoing.setHeader(name, value);
    const { host = "", origin } = incoming.headers;
    // A request line with a whole URL would give the request a second host, which nothing here has checked.
    if (!incoming.url?.startsWith("/")) refuse(400, "The request's target must be a path.");
    if (host !== acceptedHost && !isListedHost(host, settings)) {
      refuse(
        403,
        (option) =>
          `This Host is not listed. The operator can add it with ${option("publicUrl")} or ${option("allowHost")}.`,
      );
    }
    acceptedHost = host;
    if (origin === undefined || origin === new URL(call.req.url).origin) return next();
    if (!settings.origins.has(origin)) {
      refuse(403, (option) => `This Origin is not listed. The operator can add it with ${option("allowOrigin")}.`);
    }
    shareWith(origin, outgoing);
    return call.req.method === "OPTIONS" ? call.body(null, 204, PREFLIGHT_HEADERS) : next();
  };
}
