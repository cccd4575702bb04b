import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { loadModel } from "../../src/model/file.ts";
import { publishModel } from "../../src/publish/publish.ts";
import { ruleCount } from "../../src/rules/rule-set.ts";
import { withCommas } from "../../src/support/wording.ts";
import { launchBrowser } from "../browser.ts";
import {
  formatSeconds,
  printTable,
  publicFile,
  type Row,
  runCommand,
  scratch,
  sequela,
  timeCommand,
  wanted,
} from "../harness.ts";
import { hospitalFile } from "../inputs.ts";
import { SETTINGS } from "../settings.ts";

const MODELS: Record<string, { input: () => Promise<string | undefined>; options?: string[] }> = {
  Tiny: { input: () => hospitalFile(1e4) },
  // A few more than are wanted, since masking takes some away.
  Usual: { input: () => hospitalFile(35e4), options: ["--max-rules", "110000"] },
  NHDS: { input: async () => publicFile("nhds-2010/nhds2010.csv.gz") },
  "Ten times": { input: () => hospitalFile(35e5), options: ["--max-rules", "1100000"] },
};

// What follows runs in the page, and is text since this program is compiled without the browser's types.
const click = (selector: string): string => `document.querySelector('${selector}').click()`;
const go = (address: string): string => `location.hash = "${address}"`;
const type = (field: number, text: string): string => `
  const input = document.querySelectorAll(".field input")[${field}];
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, "${text}");
  input.dispatchEvent(new Event("input", { bubbles: true }))`;

/** The moment at which a frame has been drawn with `selector` on the page. */
const shown = (selector: string): string => `new Promise(function look(resolve) {
  requestAnimationFrame(() => document.querySelector('${selector}') ? setTimeout(() => resolve(performance.now())) : look(resolve));
})`;

/** In order, each for the first time in its page: what to do, and what is there when it is done. */
const STEPS: Record<string, [action: string, selector: string]> = {
  Predict: [click(".primary"), ".predictions"],
  "List diseases": [go("disease"), ".commonest"],
  Disease: [click(".commonest a"), ".facts"],
  Network: [go("network"), ".network svg, .empty"],
  Model: [go("model"), ".figures"],
  Rules: [go("rules"), ".rules"],
  "Its plot": ["", ".plot canvas"],
  "Filter by name": [type(0, "diabetes"), "main"],
  "Filter by lift": [type(5, "2"), "main"],
  "Clear the name": [type(0, ""), "main"],
  Sort: [click("th:nth-child(6) button"), "main"],
};

function timeStep(page: Page, [action, selector]: [string, string]): Promise<number> {
  return page.evaluate(`(async () => {
    const start = performance.now();
    ${action};
    return (await ${shown(selector)}) - start;
  })()`);
}

/** Milliseconds, by step, in a browser profile that has never seen the page. */
async function visit(browser: Browser, report: string): Promise<Record<string, number>> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(`window.opened = ${shown(".patient")}`);
  await page.goto(pathToFileURL(report).href);
  const times: Record<string, number> = { Open: await page.evaluate("window.opened") };
  for (const [name, step] of Object.entries(STEPS)) {
    times[name] = await timeStep(page, step);
    // A reader's pause, in which the plots catch up.
    if (name !== "Rules") await page.waitForTimeout(300);
  }
  await page.close();
  return times;
}

async function measure(browser: Browser, input: string, options: string[] = []): Promise<Record<string, string>> {
  const [model, report] = [scratch("explorer.sequela"), scratch("explorer.html")];
  await runCommand(sequela("fit", input, ...options, "-o", model));
  const { seconds } = await timeCommand(sequela("report", model, "-o", report));
  const visits: Record<string, number>[] = [];
  for (let run = 0; run < (SETTINGS.runs ?? 3); run++) visits.push(await visit(browser, report));
  const timeOf = (step: string): string =>
    formatSeconds(Float64Array.from(visits, (times) => times[step]).sort()[visits.length >> 1] / 1000);
  return {
    "Rules shown": withCommas(ruleCount(publishModel(await loadModel(model)).rules)),
    File: `${(statSync(report).size / 1e6).toFixed(1)} MB`,
    "sequela report": formatSeconds(seconds),
    ...Object.fromEntries(Object.keys(visits[0]).map((step) => [step, timeOf(step)])),
  };
}

export async function run(): Promise<void> {
  const browser = await launchBrowser();
  const rows: Record<string, Row> = {};
  try {
    for (const [name, { input, options }] of Object.entries(MODELS)) {
      const path = wanted(name) && (await input());
      if (!path) continue;
      for (const [step, figure] of Object.entries(await measure(browser, path, options))) {
        rows[step] = { Step: step, ...rows[step], [name]: figure };
      }
    }
  } finally {
    await browser.close();
  }
  printTable("Explorer, from file:// in Chromium: each step to its drawn frame", Object.values(rows));
}
