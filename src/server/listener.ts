import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { SequelaError } from "../support/errors.ts";
import { withBrackets } from "./addresses.ts";
import type { ServeOptions } from "./options.ts";
import type { Settings } from "./settings.ts";

const MOST_CONNECTIONS = 2048;
const SHUTDOWN_MILLISECONDS = 10_000;
const IDLE_CHECK_MILLISECONDS = 50;

/** A connection outlives a proxy's usual minute, or the proxy could send a request just as it closes. */
const TIME_LIMITS = {
  headersTimeout: 10_000,
  requestTimeout: 30_000,
  keepAliveTimeout: 65_000,
  connectionsCheckingInterval: 2000,
};

export interface Listener {
  url: string;
  close(): Promise<void>;
}

async function serverFor({ tlsCert, tlsKey }: ServeOptions, answer: RequestListener): Promise<Server> {
  if (tlsCert === undefined || tlsKey === undefined) return createServer(TIME_LIMITS, answer);
  const https = await import("node:https");
  try {
    return https.createServer({ ...TIME_LIMITS, cert: await readFile(tlsCert), key: await readFile(tlsKey) }, answer);
  } catch (error) {
    const cause = (error as Error).message;
    throw new SequelaError(`Cannot use ${tlsCert} with ${tlsKey} (${cause}). Give a PEM certificate and its key.`);
  }
}

/** Takes no new connection, answers the requests under way, and cuts off what is left after a while. */
async function shutDown(server: Server): Promise<void> {
  const closed = once(server, "close");
  server.prependListener("request", (_, response) => response.setHeader("Connection", "close"));
  server.close();
  const closeIdle = setInterval(() => server.closeIdleConnections(), IDLE_CHECK_MILLISECONDS);
  const closeAll = setTimeout(() => server.closeAllConnections(), SHUTDOWN_MILLISECONDS);
  await closed;
  clearInterval(closeIdle);
  clearTimeout(closeAll);
}

export async function listen(
  answer: RequestListener,
  { host, port }: Settings,
  options: ServeOptions,
  { takesUploads = false } = {},
): Promise<Listener> {
  const server = await serverFor(options, answer);
  if (takesUploads) server.requestTimeout = 0;
  server.maxConnections = MOST_CONNECTIONS;
  await once(server.listen(port, host), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    throw new SequelaError((option) =>
      code === "EADDRINUSE"
        ? `Port ${port} is in use. Choose another with ${option("port")}, or ${option({ port: 0 })} for any that is free.`
        : `Cannot listen on ${host}, port ${port} (${code}). Check ${option("host")} and ${option("port")}.`,
    );
  });
  server.on("error", ({ code }: NodeJS.ErrnoException) => options.onNotice?.(`A connection failed (${code}).`));
  const scheme = options.tlsCert === undefined ? "http" : "https";
  return {
    url: `${scheme}://${withBrackets(host)}:${(server.address() as AddressInfo).port}`,
    close: () => shutDown(server),
  };
}
