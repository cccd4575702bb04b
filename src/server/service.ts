import { getRequestListener } from "@hono/node-server";
import type { Model } from "../model/model.ts";
import { createApp } from "./app.ts";
import { listen } from "./listener.ts";
import { modelSource } from "./model-source.ts";
import type { ServeOptions, Service } from "./options.ts";
import type { Settings } from "./settings.ts";

export async function startService(model: Model | string, settings: Settings, options: ServeOptions): Promise<Service> {
  const source = await modelSource(model, options);
  const app = await createApp(source, settings, options);
  options.signal?.throwIfAborted();
  const listener = await listen(getRequestListener(app.fetch), settings, options);
  options.onNotice?.(source.current.description);
  if (settings.isExposed && options.tlsCert === undefined && !settings.publicUrl?.startsWith("https:")) {
    options.onNotice?.(
      (option) =>
        `Tokens and patients' diagnoses travel unencrypted. Give ${option("tlsCert")}, or use an HTTPS proxy.`,
    );
  }

  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  const closed = source.watch(stopping.signal).then(() => {
    options.signal?.removeEventListener("abort", stop);
    return listener.close();
  });
  options.signal?.addEventListener("abort", stop);
  if (options.signal?.aborted) stop();
  return {
    url: listener.url,
    closed,
    close() {
      stop();
      return closed;
    },
  };
}
