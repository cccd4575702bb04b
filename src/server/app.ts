import { OpenAPIHono, z } from "@hono/zod-openapi";
import { HTTPException } from "hono/http-exception";
import { ROUNDING_NOTE } from "../publish/public-model.ts";
import { SequelaError } from "../support/errors.ts";
import { asFields, asProperties, worded } from "../support/option-names.ts";
import { packageVersion } from "../support/package-files.ts";
import { addDiseases } from "./api/diseases.ts";
import { addLinks } from "./api/links.ts";
import { addModel } from "./api/model.ts";
import { addPredictions } from "./api/predictions.ts";
import { addRules } from "./api/rules.ts";
import { authentication, challengeFor } from "./authentication.ts";
import { browserGuard } from "./browser-guard.ts";
import { feedbackRecorder } from "./cds/feedback.ts";
import { addCdsHooks } from "./cds/routes.ts";
import { type App, type Env, Refusal, serviceUrl } from "./context.ts";
import { addGet } from "./endpoint.ts";
import { faultReport, requestLog } from "./log.ts";
import type { ModelSource } from "./model-source.ts";
import type { ServeOptions } from "./options.ts";
import { isPageRequest, refusalPage } from "./refusal-page.ts";
import type { Settings } from "./settings.ts";

const SIGN_IN = "Signing in failed. Reload this page, and give the token as the password. Any user name will do.";

function addHealth(app: App, source: ModelSource): void {
  addGet(app, {
    path: "/healthz",
    id: "checkHealth",
    summary: "Whether the service is up; needs no authentication",
    isOpen: true,
    input: z.object({}),
    output: z.object({
      status: z.literal("ok"),
      stale: z.boolean().describe("The model's file was replaced by one that could not be loaded"),
    }),
    answer: () => ({ status: "ok" as const, stale: source.isStale }),
  });
}

function addExplorer(app: App, source: ModelSource): void {
  app.get("/", async (call) => {
    const { bytes, contentSecurityPolicy } = await source.current.page(source.isStale);
    return call.body(bytes, 200, {
      "Content-Type": "text/html; charset=utf-8",
      "Content-Security-Policy": contentSecurityPolicy,
      "X-Frame-Options": "DENY",
    });
  });
}

function addOpenApi(app: App, { publicUrl }: Settings, needsToken: boolean): void {
  app.openAPIRegistry.registerComponent("securitySchemes", "bearer", {
    type: "http",
    scheme: "bearer",
    description: "The operator's token, or a CDS Hooks JWT whose aud is the URL that is called",
  });
  const info = {
    title: "Sequela",
    version: packageVersion(),
    description: `Explained complication predictions, and the rules and links of one model. ${ROUNDING_NOTE}`,
  };
  let document: object | undefined;
  app.get("/openapi.json", (call) => {
    document ??= app.getOpenAPI31Document({ openapi: "3.1.0", info, security: needsToken ? [{ bearer: [] }] : [] });
    return call.json({ ...document, servers: [{ url: serviceUrl(call, publicUrl) }] });
  });
}

/** The order matters: a route is guarded only by what is added before it. */
export async function createApp(source: ModelSource, settings: Settings, options: ServeOptions): Promise<App> {
  const app = new OpenAPIHono<Env>();
  if (options.logRequests && options.onNotice) app.use(requestLog(options.onNotice));
  app.use(browserGuard(settings));
  addHealth(app, source);
  const authenticate = await authentication(settings);
  if (authenticate) app.use(authenticate);
  addExplorer(app, source);
  addPredictions(app, source);
  addRules(app, source);
  addLinks(app, source);
  addDiseases(app, source);
  addModel(app, source);
  addCdsHooks(app, source, settings, await feedbackRecorder(options));
  addOpenApi(app, settings, authenticate !== undefined);

  app.notFound((call) =>
    call.json({ error: "There is nothing at this path. /openapi.json lists what there is." }, 404),
  );
  app.onError((error, call) => {
    if (error instanceof SequelaError) return call.json({ error: worded(error.wording, asFields) }, 400);
    if (error instanceof HTTPException) {
      if (error.status === 401) call.header("WWW-Authenticate", challengeFor(call, settings));
      const wording = error instanceof Refusal ? error.wording : error.message;
      const message = worded(wording, options.nameOption ?? asProperties);
      if (isPageRequest(call)) return call.html(refusalPage(error.status === 401 ? SIGN_IN : message), error.status);
      return call.json({ error: message }, error.status);
    }
    // A caller that hung up in the middle of its request is no fault of the service.
    if (!call.env.incoming.errored) options.onNotice?.(faultReport(call, error));
    return call.json({ error: "The service failed. Its log says where." }, 500);
  });
  return app;
}
