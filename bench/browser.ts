import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = { chromium: ["chromium", "chromium-browser", "google-chrome"], firefox: ["firefox-esr", "firefox"] };

/** The browser that SEQUELA_CHROMIUM or SEQUELA_FIREFOX names, or else one on the PATH. */
export function browserPath(browser: keyof typeof NAMES): string {
  const variable = `SEQUELA_${browser.toUpperCase()}`;
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES[browser].map((name) => join(folder, name)));
  const path = process.env[variable] ?? onPath.find(existsSync);
  if (!path) throw new Error(`There is no ${browser} on the PATH. Install it, or set ${variable} to its path.`);
  return path;
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: browserPath("chromium") });
}
