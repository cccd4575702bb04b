import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { tablesForItems } from "../codes/grouping.ts";
import { ICD_VERSIONS } from "../codes/icd.ts";
import { type CodeTables, packTables } from "../codes/shipped-tables.ts";
import type { Coding } from "../codes/vocabulary.ts";
import { pack } from "../model/pack.ts";
import { packageFile } from "../support/package-files.ts";
import type { PublicModel } from "./public-model.ts";
import { withTerms } from "./search/terms.ts";

export interface ExplorerPage {
  html: string;
  /** Also within the page, for when it is opened as a file. */
  contentSecurityPolicy: string;
}

/** What a page holds: its model, and the tables by which it reads and judges codes. */
export type PageData = PublicModel & { tables: CodeTables };

function tablesFor(coding: Coding): CodeTables {
  if (coding.system === "none") return {};
  return { ...tablesForItems(coding), ...packTables(["sex", "age", "course", "family", "notes"], ICD_VERSIONS) };
}

/** What a page unpacks. */
export function pageData(model: PublicModel): Promise<Buffer> {
  return promisify(gzip)(
    pack({ ...withTerms(model), tables: tablesFor(model.coding) } satisfies PageData),
    COMPRESSION,
  );
}

/** Higher levels take three times as long, to save a twentieth. */
const COMPRESSION = { level: 3 };
const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 8 8'%3E%3Ccircle cx='4' cy='4' r='3' fill='%230b6670'/%3E%3C/svg%3E";

/** One page that holds the built script and style of this name, and may load only what `allowed` adds. */
export async function renderPage(name: string, body: string, allowed: string[] = []): Promise<ExplorerPage> {
  const [script, style] = await Promise.all(
    ["js", "css"].map((ending) => readFile(packageFile(`dist/${name}.${ending}`), "utf8")),
  );
  const contentSecurityPolicy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
    // Each plot brings a style element of its own.
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    ...allowed,
  ].join("; ");
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sequela</title>
<link rel="icon" href="${ICON}">
<style>${style}</style>
</head>
<body>
${body}
<script>${script}</script>
</body>
</html>
`;
  return { html, contentSecurityPolicy };
}

/** The explorer as one page. No text of the model's is written into the markup: it all travels as base64. */
export async function renderExplorer(model: PublicModel): Promise<ExplorerPage> {
  return renderPage(
    "explorer",
    `<div id="explorer"><p class="opening">Opening the report… If this stays, JavaScript is turned off or the file is incomplete.</p></div>
<script id="model" type="text/plain">${(await pageData(model)).toString("base64")}</script>`,
  );
}
