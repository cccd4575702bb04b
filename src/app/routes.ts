import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { openAsBlob } from "node:fs";
import { join } from "node:path";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import * as z from "zod/mini";
import { isBuiltIn } from "../codes/vocabulary.ts";
import { CLEANING_OPTIONS, ITEM_OPTIONS, SOURCE_OPTIONS } from "../input/source/options.ts";
import { parseOptions } from "../options/parse.ts";
import { renderPage } from "../publish/report.ts";
import { browserGuard } from "../server/browser-guard.ts";
import { type Call, type Env, Refusal, refuse } from "../server/context.ts";
import { isPageRequest, refusalPage } from "../server/refusal-page.ts";
import type { Settings as ServerSettings } from "../server/settings.ts";
import { SequelaError } from "../support/errors.ts";
import { asProperties, worded } from "../support/option-names.ts";
import { FILES } from "./files.ts";
import type { Settings } from "./state.ts";
import { Uploads } from "./uploads.ts";
import type { Workspace } from "./workspace.ts";

const MOST_JSON_BYTES = 2 ** 20;
const LONGEST_WORKLIST = 10_000;

const { settings: _file, onTable: _watcher, ...READING } = SOURCE_OPTIONS;
const { names: _names, ...ITEMS } = ITEM_OPTIONS;
/** None of these names a file, so the page can have nothing read but what it was given. */
const PAGE_OPTIONS = { ...READING, ...ITEMS, ...CLEANING_OPTIONS };

const JOB_REQUEST = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.enum(["inspect", "report"]) }),
  z.strictObject({ kind: z.literal("fit"), evaluate: z.boolean() }),
  z.strictObject({
    kind: z.literal("study"),
    exposure: z.string(),
    outcome: z.string(),
    within: z.optional(z.string()),
    washout: z.optional(z.string()),
  }),
  z.strictObject({
    kind: z.literal("worklist"),
    code: z.string(),
    top: z.int().check(z.minimum(1), z.maximum(LONGEST_WORKLIST)),
    horizon: z.optional(z.int()),
  }),
]);

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
const isSame = (a: string, b: string): boolean => timingSafeEqual(digest(a), digest(b));
const newSecret = (): string => randomBytes(24).toString("base64url");

const jsonOf = (call: Call): Promise<unknown> => call.req.json().catch(() => refuse(400, "That is not valid JSON."));

function checkedSettings(sent: unknown): Settings {
  const { given } = parseOptions("The app", PAGE_OPTIONS, sent as object);
  const { group = "code" } = given;
  if (group === "code" || group === "category" || isBuiltIn(group)) return given;
  throw new SequelaError("The app cannot group codes by a file. Use the command for that.");
}

function pageRoutes(workspace: Workspace): Hono<Env> {
  const app = new Hono<Env>();
  const uploads = new Uploads(workspace);
  const page = renderPage("app", '<div id="app"></div>', ["connect-src 'self'", "frame-src 'self'"]);
  /** What the reader has typed and opened, which only the page understands. */
  let kept: unknown = {};
  const idOf = (call: Call): number => Number(call.req.param("id"));

  app.get("/", async (call) => {
    const { html, contentSecurityPolicy } = await page;
    return call.html(html, 200, { "Content-Security-Policy": contentSecurityPolicy, "X-Frame-Options": "DENY" });
  });
  app.get("/results/:id/:name", async (call) => {
    const name = call.req.param("name");
    if (!workspace.results.some(({ id, files }) => id === idOf(call) && files.includes(name)))
      refuse(404, "This result has been replaced.");
    const isShown = name === FILES.exactStudy;
    return call.body((await openAsBlob(join(workspace.folderOf(idOf(call)), name))).stream(), 200, {
      "Content-Type": isShown ? "text/html; charset=utf-8" : "application/octet-stream",
      "Content-Disposition": isShown ? "inline" : `attachment; filename="${name}"`,
    });
  });
  app.put("/drops/:id", async (call) => {
    await uploads.receive(idOf(call), call.req.query("path") ?? "", call.env.incoming);
    return call.json({});
  });

  app.use(
    bodyLimit({ maxSize: MOST_JSON_BYTES, onError: () => refuse(413, "That is over 1 MB, and so not settings.") }),
  );
  app.post("/drops", async (call) => call.json({ id: await uploads.begin() }));
  app.get("/kept", (call) => call.json(kept as object));
  app.put("/kept", async (call) => {
    kept = await jsonOf(call);
    return call.json({});
  });

  /** Answers with the state that the action leaves. */
  const acting = (act: (call: Call) => unknown) => async (call: Call) => {
    await act(call);
    return call.body(JSON.stringify(workspace.state), 200, { "Content-Type": "application/json" });
  };
  app.get(
    "/state",
    acting(() => {}),
  );
  app.post(
    "/drops/:id",
    acting((call) => uploads.finish(idOf(call))),
  );
  app.post(
    "/demo",
    acting(() => workspace.takeDemo()),
  );
  app.post(
    "/settings",
    acting(async (call) => workspace.changeSettings(checkedSettings(await jsonOf(call)))),
  );
  app.post(
    "/cancel",
    acting(() => workspace.cancel()),
  );
  app.post(
    "/jobs",
    acting(async (call) =>
      workspace.run(JOB_REQUEST.safeParse(await jsonOf(call)).data ?? refuse(400, "That is no job of the app's.")),
    ),
  );
  return app;
}

export interface Routes {
  app: Hono<Env>;
  /** The page's path, which holds the secret. */
  path: string;
  /** Leads there once. Other users of a machine can read the address with which a browser was started. */
  launchPath: string;
}

export function createRoutes(workspace: Workspace, settings: ServerSettings): Routes {
  const app = new Hono<Env>();
  const [secret, ticket] = [newSecret(), newSecret()];
  let isLaunched = false;
  app.use(browserGuard(settings));
  app.use(async (call, next) => {
    const [, first, ...rest] = call.req.path.split("/");
    const isLaunch = !isLaunched && isSame(first, ticket);
    if (!isLaunch && !isSame(first, secret)) refuse(403, "Open the whole address that sequela open printed.");
    isLaunched ||= isLaunch;
    return isLaunch || rest.length === 0 ? call.redirect(`/${secret}/`) : next();
  });
  app.route(`/${secret}/`, pageRoutes(workspace));
  app.onError((error, call) => {
    const status = error instanceof HTTPException ? error.status : error instanceof SequelaError ? 400 : 500;
    // The service's guard would advise options that the app does not have.
    const isForeign = error instanceof Refusal && typeof error.wording !== "string";
    const message = isForeign
      ? "The app answers only its own page, on this computer."
      : error instanceof Refusal
        ? worded(error.wording, asProperties)
        : error.message;
    return isPageRequest(call) ? call.html(refusalPage(message), status) : call.json({ error: message }, status);
  });
  return { app, path: `/${secret}/`, launchPath: `/${ticket}` };
}
