import { html } from "hono/html";
import type { Call } from "./context.ts";

/** Whether a person asked, by way of a browser's address bar, and not a program. */
export function isPageRequest(call: Call): boolean {
  return call.req.method === "GET" && call.req.header("accept")?.startsWith("text/html") === true;
}

export function refusalPage(message: string): string {
  return String(html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sequela</title>
<link rel="icon" href="data:,">
<main style="font: 17px/1.5 system-ui, sans-serif; max-width: 34em; margin: 15vh auto; padding: 0 1em">
<h1>This page cannot be shown</h1>
<p>${message}</p>
</main>
</html>`);
}
