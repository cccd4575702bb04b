import type { Model } from "../model/model.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions, parseValue } from "../options/parse.ts";
import { SERVE_OPTIONS, type Service } from "../server/options.ts";
import { MODEL_OR_PATH } from "./models.ts";

export type ServeOptions = Given<typeof SERVE_OPTIONS>;

/**
 * Serves the explorer, the REST API and CDS Hooks, and resolves once they can be reached. Given a path, it loads
 * the model again whenever the file is replaced.
 */
export async function serve(model: Model | string, given?: ServeOptions): Promise<Service> {
  parseValue("serve", MODEL_OR_PATH, model);
  const options = parseOptions("serve", SERVE_OPTIONS, given);
  const { settingsOf } = await import("../server/settings.ts");
  const settings = settingsOf(options);
  const { startService } = await import("../server/service.ts");
  return startService(model, settings, options);
}
