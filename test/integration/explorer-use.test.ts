import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { fit, report, syntheticRecords } from "../../src/index.ts";
import { BROWSERS, eventually, launch, visit } from "../support/browsers.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const address = pathToFileURL(scratch.path("report.html")).href;
let model: Awaited<ReturnType<typeof fit>>;

// In ICD-9, which has codes with a leading zero.
beforeAll(async () => {
  model = await fit(syntheticRecords({ patients: 4000 }), {
    convert: "icd9",
    synthetic: true,
    maxRules: 4000,
    horizon: "1y",
  });
  await report(model, { output: scratch.path("report.html") });
});

describe.each(BROWSERS)("the explorer in %s", (name) => {
  const downloads = scratch.path(name);
  let browser: Awaited<ReturnType<typeof launch>>;
  let user: Awaited<ReturnType<typeof visit>>;
  const openAt = async (hash) => {
    user = await visit(browser, address + hash, downloads);
  };
  const scrolled = () => user.page.evaluate(() => Math.round(scrollY));
  beforeAll(async () => {
    browser = await launch(name, downloads);
  });
  afterEach(async () => {
    await user.page.close();
    expect(user.problems).toEqual([]);
  });
  afterAll(() => browser?.close());

  test("a list adds what it names, keeps the rest in sight, and can be undone", async () => {
    await openAt("#patient");
    await user.type("Add a diagnosis", "1. 250.00 2. 4O1.9 3. 428.0 4. 001.0\n");
    await user.sees("Not understood, so not used: 4O1.9");
    expect((await user.text(".chip .disease-name")).match(/\d{3}/g)).toEqual(["250", "428", "001"]);
    expect(await user.text(".chip.unknown")).toContain("001");
    await user.click("Add a later visit");
    await user.page.keyboard.type("ckd\n");
    await user.click("Add a later visit");
    await user.page.keyboard.type("copd\n");
    await user.page.click(".predictions summary");
    await user.expectAccessible();

    await user.click("Remove Visit 1", { count: 2 });
    expect(await user.text(".visit legend")).toBe("Visit 1\nVisit 2 (latest)");
    await user.click("Undo");
    await user.click("Most above baseline");
    const before = await user.text(".predictions");
    await user.click("Model");
    await user.sees("Its patients by sex and age");
    await user.expectAccessible();
    await user.click("Patient");
    await user.sees("Visit 3");
    expect(await user.text(".predictions")).toBe(before);
  });

  test("filters show what they matched, say why nothing does, and outlast a look elsewhere", async () => {
    await openAt("#rules");
    await user.type("Also had", "kidney disease");
    await user.sees("584", ".matches");
    await user.click("Leave out Acute kidney failure");
    await eventually(() => user.text("td[data-heading='Also had']")).not.toContain("584");
    await user.type("Lift at least", "2,5");
    await user.sees("×", "td[data-heading=Lift]");
    const lifts = (await user.text("td[data-heading=Lift]")).match(/[\d.]+(?=×)/g).map(Number);
    expect([Math.min(...lifts) >= 2.5, Math.min(...lifts) < 25]).toEqual([true, true]);
    await user.expectAccessible();

    await user.click("Next");
    await user.sees("Page 2 of");
    expect(await user.page.$eval(".rules", (table) => table.getBoundingClientRect().top)).toBeGreaterThan(0);
    const [rows, place] = [await user.text(".rules"), await scrolled()];
    await user.page.click(".rules a");
    await user.sees("What goes with it");
    expect(await user.page.title()).toContain((await user.text("h1 bdi")).trim());
    expect(
      new Set((await user.text(".forest-head .track")).split("\n1\n").map((ticks) => ticks.replace(/^1\n/, ""))).size,
    ).toBe(1);
    await user.page.evaluate(() => history.back());
    await eventually(scrolled).toBe(place);
    await user.click("Model");
    await user.click("Rules");
    await eventually(() => user.text(".rules")).toBe(rows);

    await user.type("Lift at least", "9999");
    await user.sees("“Lift at least” hides");
    await user.type("With", "flibber");
    await user.sees("The filter was not understood");
  });

  test("a dot of the plot is reached by keyboard, and followed to its row", async () => {
    await openAt("#rules");
    await user.page.waitForSelector(".plot canvas");
    await (await user.control("The plot’s rules")).focus();
    await user.page.keyboard.press("ArrowRight");
    const [, count] = /, ([\d,]+) \(/.exec(await user.text(".caption"));
    await user.page.keyboard.press("Enter");
    await eventually(() => user.text(".followed:focus td[data-heading=Patients]")).toMatch(new RegExp(`^${count}\\s`));
  });

  test("the network fits a phone, zooms, cuts no name, and its files say where they came from", async () => {
    await openAt("#network?search=diabetes");
    await user.page.waitForSelector(".network svg");
    await user.expectAccessible();
    await user.page.setViewport({ width: 390, height: 700 });
    const overflow = () => user.page.$eval(".network .scroller", (room) => room.scrollWidth - room.clientWidth);
    await eventually(overflow).toBe(0);
    await user.expectAccessible();
    await user.click("Zoom in");
    await eventually(overflow).toBeGreaterThan(50);
    const labels = await user.page.$$eval(".network a", (all) =>
      all.map((box) => [
        box.querySelector("title").textContent,
        [...box.querySelectorAll("text")].map((line) => line.textContent).join(""),
      ]),
    );
    for (const [title, label] of labels) expect(label.replaceAll(" ", "")).toContain(title.replaceAll(" ", ""));
    const svg = (await user.save("Save as SVG")).bytes.toString().replace(/<\/text><text[^>]*>/g, " ");
    expect(svg).toMatch(/Around a disease diabetes.*Synthetic data/);
    const graph = await user.save("Save as GraphML");
    expect(graph.name).toMatch(/^synthetic-network-Around-a-disease-diabetes/);
    expect(graph.bytes.toString()).toMatch(
      /key="filter">Around a disease diabetes.*key="synthetic">true.*key="direction">forward/,
    );
  });

  test("a saved workbook keeps 038 as a code in LibreOffice", async () => {
    await openAt("#rules?also=038");
    const path = scratch.write(`${name}.xlsx`, (await user.save("Save these as a workbook")).bytes);
    const profile = `-env:UserInstallation=${pathToFileURL(scratch.path("office"))}`;
    execFileSync("soffice", [profile, "--headless", "--convert-to", "csv", "--outdir", scratch.folder, path], {
      stdio: "pipe",
    });
    const rules = parse(readFileSync(scratch.path(`${name}.csv`)), { columns: true });
    expect(new Set(rules.map(({ consequent }) => consequent))).toEqual(new Set(["038"]));
  });
});
