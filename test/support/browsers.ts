import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import puppeteer from "puppeteer-core";
import { expect } from "vitest";
import { browserPath } from "../../bench/browser.ts";

// Playwright drives only its own build of Firefox, so what must work in both browsers is driven by Puppeteer.

export const BROWSERS = ["chromium", "firefox"] as const;

export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 40 });

export function launch(name, downloads) {
  mkdirSync(downloads, { recursive: true });
  const common = { executablePath: browserPath(name), defaultViewport: { width: 1280, height: 800 } };
  if (name === "firefox") {
    const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": downloads };
    return puppeteer.launch({ ...common, browser: "firefox", extraPrefsFirefox });
  }
  const args = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({ ...common, args, downloadBehavior: { policy: "allow", downloadPath: downloads } });
}

/** A page, used as a person would: by the words on its controls. */
export async function visit(browser, address, downloads) {
  const page = await browser.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.setDefaultTimeout(60_000);
  await page.goto(address);
  await page.waitForSelector("main");

  /** The first control that is enabled and whose label starts so. */
  const control = (words) =>
    page.waitForFunction(
      (start) =>
        [...document.querySelectorAll("button, a, input, select, summary, [role=slider]")].find((each) => {
          const label = each.getAttribute("aria-label") ?? (each.labels?.[0] ?? each).textContent;
          return label.trim().startsWith(start) && !each.disabled;
        }),
      {},
      words,
    );
  const text = (selector = "body") => page.$$eval(selector, (all) => all.map((each) => each.innerText).join("\n"));

  async function click(words, options = {}) {
    const target = await control(words);
    await target.evaluate((each) => each.scrollIntoView({ block: "center" }));
    await target.click(options);
  }

  return {
    page,
    problems,
    control,
    click,
    text,
    sees: (words, selector = "body") => eventually(() => text(selector)).toContain(words),
    async type(label, typed) {
      await click(label, { count: 3 });
      await page.keyboard.press("Backspace");
      await page.keyboard.type(typed);
    },
    choose: async (label, value) => (await control(label)).select(value),
    upload: async (label, ...paths) => (await control(label)).uploadFile(...paths),
    async save(label) {
      for (const name of readdirSync(downloads)) rmSync(join(downloads, name));
      await click(label);
      const finished = () => readdirSync(downloads).filter((name) => !/\.(?:crdownload|part)$|^\./.test(name));
      const isWhole = () => {
        const [name] = finished();
        return (
          readdirSync(downloads).length === 1 &&
          name !== undefined &&
          existsSync(join(downloads, name)) &&
          statSync(join(downloads, name)).size > 0
        );
      };
      await eventually(isWhole).toBe(true);
      const [name] = finished();
      return { name, bytes: readFileSync(join(downloads, name)) };
    },
    async expectAccessible() {
      await page.evaluate(`window.axe || (() => { ${axe.source} })(); 0`);
      const { violations } = await page.evaluate(() => window.axe.run({ iframes: false, resultTypes: ["violations"] }));
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const found = serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
      expect(found, found.join()).toEqual([]);
    },
  };
}
