import { getRequestListener } from "@hono/node-server";
import { checkExists } from "../input/files/file-kind.ts";
import type { Settled } from "../options/parse.ts";
import { listen } from "../server/listener.ts";
import type { ServeOptions, Service } from "../server/options.ts";
import { settingsOf } from "../server/settings.ts";
import { privateFolder } from "../support/temporary.ts";
import type { OPEN_OPTIONS } from "./open.ts";
import { createRoutes } from "./routes.ts";
import { Workspace } from "./workspace.ts";

export async function startApp(
  paths: string[],
  { port, browser, signal, onNotice }: Settled<typeof OPEN_OPTIONS>,
): Promise<Service> {
  for (const path of paths) checkExists(path);
  signal?.throwIfAborted();
  await using stack = new AsyncDisposableStack();
  const workspace = new Workspace(stack.use(privateFolder()).path);
  stack.defer(() => workspace.cancel());
  const serving = { host: "127.0.0.1", port, onNotice } as ServeOptions;
  const settings = settingsOf(serving);
  const { app, path, launchPath } = createRoutes(workspace, settings);
  const listener = await listen(getRequestListener(app.fetch), settings, serving, { takesUploads: true });
  stack.defer(listener.close);
  if (paths.length > 0) await workspace.take(process.cwd(), paths);
  if (browser) {
    const { default: openInBrowser } = await import("open");
    await openInBrowser(listener.url + launchPath).catch(() =>
      onNotice?.("No browser could be started. Open the address in one."),
    );
  }

  const running = stack.move();
  const stopping = Promise.withResolvers<void>();
  const closed = stopping.promise.then(() => running.disposeAsync());
  signal?.addEventListener("abort", () => stopping.resolve());
  if (signal?.aborted) stopping.resolve();
  return {
    url: listener.url + path,
    closed,
    close() {
      stopping.resolve();
      return closed;
    },
  };
}
