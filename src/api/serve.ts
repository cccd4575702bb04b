import type { Model } from "../model/model.ts";
import type { ServeOptions, Service } from "../server/options.ts";

/**
 * Serves the explorer, the REST API and CDS Hooks, and resolves once they can be reached. Given a path, it loads
 * the model again whenever the file is replaced.
 */
export async function serve(model: Model | string, options: ServeOptions = {}): Promise<Service> {
  const { settingsOf } = await import("../server/settings.ts");
  const settings = settingsOf(options);
  const { startService } = await import("../server/service.ts");
  return startService(model, settings, options);
}
