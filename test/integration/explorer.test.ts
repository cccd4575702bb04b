import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { launchBrowser } from "../../bench/browser.ts";
import { fit } from "../../src/api/fit.ts";
import { report } from "../../src/api/report.ts";
import { serve } from "../../src/api/serve.ts";
import { syntheticRecords } from "../../src/api/synthetic.ts";
import { saveModel } from "../../src/model/file.ts";
import { publishModel } from "../../src/publish/publish.ts";
import { ruleCount } from "../../src/rules/rule-set.ts";
import { withCommas } from "../../src/support/wording.ts";
import { clinicModel } from "../server/support.ts";
import { cohortOfBaskets } from "../support/cohorts.ts";
import { sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const VIEWS = ["Patient", "Disease", "Network", "Rules", "Model"];
const scratch = scratchFolder();
const modelPath = scratch.path("hospital.sequela");
const records = syntheticRecords({ patients: 5000 });
const addresses = { file: "", served: "" };
const pages = [];
const problems = [];
let browser: Awaited<ReturnType<typeof launchBrowser>>;
let service: Awaited<ReturnType<typeof serve>>;
let published: ReturnType<typeof publishModel>;

async function reportOf(model, name) {
  await report(model, { output: scratch.path(`${name}.html`) });
  return pathToFileURL(scratch.path(`${name}.html`)).href;
}

beforeAll(async () => {
  const model = await fit(records, { evaluate: true, synthetic: true, maxRules: 5000 });
  await saveModel(model, modelPath);
  published = publishModel(model);
  [browser, service] = await Promise.all([launchBrowser(), serve(modelPath, { port: 0 })]);
  addresses.file = await reportOf(modelPath, "hospital");
  addresses.served = `${service.url}/`;
});

afterAll(() => Promise.all([browser?.close(), service?.close()]));

// In every test: no console message, no failure, and no request but for the page itself.
afterEach(async () => {
  await Promise.all(pages.splice(0).map((page) => page.close()));
  expect(problems.splice(0)).toEqual([]);
});

async function open(address, hash = "", width = 1280) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  pages.push(page);
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => {
    if (request.url().split("#")[0] !== address && !/^(?:data|blob):/.test(request.url())) problems.push(request.url());
  });
  await page.goto(address + hash);
  await page.locator("main").waitFor();
  return page;
}

const rounded = (count) => 5 * Math.round(count / 5);
const card = (page, name) => page.getByRole("region", { name });
const eventually = (read) => expect.poll(read, { timeout: 20_000 });

async function show(page, view) {
  await page.getByRole("link", { name: view, exact: true }).click();
  await page.locator(`nav [aria-current]:text-is("${view}")`).waitFor();
  return page.locator("main").innerText();
}

async function enter(page, text) {
  await page.getByRole("combobox").last().fill(text);
  await page.keyboard.press("Enter");
}

async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return readFileSync(await download.path());
}

const predictionsOn = (page) =>
  page.$$eval("[data-code]", (rows) => rows.map((row) => [row.dataset.code, Number(row.querySelector("data").value)]));

function expectAsCommand(onPage, args) {
  const { predictions } = JSON.parse(sequela(["predict", modelPath, ...args, "--format", "json"]).stdout);
  expect(predictions).toHaveLength(10);
  expect(onPage).toEqual(predictions.map(({ code, probability }) => [code, expect.closeTo(probability, 12)]));
}

const graphIn = (page, xml) =>
  page.evaluate((text) => {
    const graph = new DOMParser().parseFromString(text, "application/xml");
    const dataOf = (element) =>
      Object.fromEntries([...element.children].map((data) => [data.getAttribute("key"), data.textContent]));
    const nodeAt = (edge, end) => dataOf(graph.getElementById(edge.getAttribute(end)));
    return [...graph.querySelectorAll("edge")].map((edge) => ({
      from: nodeAt(edge, "source"),
      to: nodeAt(edge, "target"),
      ...dataOf(edge),
    }));
  }, xml.toString());

describe.each(["file", "served"])("%s", (way) => {
  test("Patient: a history typed by keyboard gives the command's predictions, and stays out of the address", async () => {
    const page = await open(addresses[way]);
    await page.getByLabel("Age").focus();
    for (const keys of ["67", "Tab", "ArrowRight", "Tab", "t2dm", "Enter", "i10", "Enter", "Tab", "Enter"]) {
      await (/^[A-Z]/.test(keys) ? page.keyboard.press(keys) : page.keyboard.type(keys));
    }
    await page.keyboard.type("I50.9, Z79.4 A00");
    await page.keyboard.press("Enter");
    const patient = ["E11", "I10", "/", "I50.9", "Z79.4", "A00", "--age", "67", "--sex", "female"];
    expectAsCommand(await predictionsOn(page), [...patient, "--diseases-only", "--complications"]);
    expect(await page.locator(".warning").innerText()).toContain("A00");

    await page.locator("[data-code=N18] summary").press("Enter");
    expect(await page.locator("[data-code=N18]").innerText()).toMatch(
      /\(E11\) raises the odds.* \d+ of [\d,]+ patients/,
    );

    await page.getByLabel("Diseases only").uncheck();
    await page.getByLabel("Only what can arise").uncheck();
    await page.getByLabel("Most above baseline").check();
    expectAsCommand(await predictionsOn(page), [...patient, "--rank-by", "excess"]);
    await show(page, "Model");
    expect(await show(page, "Patient")).toContain("Type 2 diabetes mellitus");
    expect(page.url()).toBe(`${addresses[way]}#patient?codes=all`);
    expect(await page.evaluate(() => [localStorage.length, sessionStorage.length, history.state])).toEqual([
      0,
      0,
      null,
    ]);

    await page.getByLabel("Age").fill("6 7");
    expect([await predictionsOn(page), await page.locator(".empty").innerText()]).toEqual([
      [],
      expect.stringContaining("age"),
    ]);
  });

  test("Disease: links and groups have the records' figures, at an address that can be shared", async () => {
    const page = await open(addresses[way], "#disease");
    await enter(page, "ckd");
    await eventually(() => page.url()).toBe(`${addresses[way]}#disease?code=N18`);
    await page.reload();
    const link = published.links.links.find(({ from, to }) => from === "E11" && to === "N18");
    const row = await card(page, "What leads to it").locator("li", { hasText: "E11" }).innerText();
    expect(row).toContain(`${link.count} cases`);
    expect(row).toContain(`${link.riskRatio.toPrecision(3)}×`);
    expect(await card(page, "What follows it").innerText()).toContain("Acute kidney failure");
    expect(await card(page, "What goes with it").innerText()).toContain("patients with both");

    const women = records.filter(({ sex }) => sex === "F");
    const [cases, all] = [women.filter(({ code }) => code.startsWith("N18")), women].map((rows) =>
      withCommas(rounded(new Set(rows.map(({ patient_id }) => patient_id)).size)),
    );
    expect(await page.locator(".bars li", { hasText: "Female" }).innerText()).toContain(`${cases} of ${all}`);
  });

  test("Network: no label overlaps another, and every link is exported", async () => {
    const page = await open(addresses[way], "#network?codes=all&order=ratio");
    const { links } = published.links;
    await eventually(() => page.locator(".network polyline").count()).toBe(Math.min(30, links.length));
    const boxes = await page.$$eval(".network a", (all) => all.map((box) => box.getBoundingClientRect().toJSON()));
    const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    expect(boxes.filter((a) => boxes.some((b) => overlap(a, b)))).toEqual([]);

    const edges = await graphIn(page, await saved(page, "GraphML"));
    expect(edges.map(({ from, to, risk_ratio }) => [from.code, to.code, Number(risk_ratio)])).toEqual(
      links.map(({ from, to, riskRatio }) => [from, to, riskRatio]),
    );
    const png = await saved(page, "PNG");
    const width = Number(await page.locator(".network svg").getAttribute("width"));
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 2 * width]);
    expect((await saved(page, "SVG")).toString()).toContain("Synthetic data");

    await page.getByLabel("Around a disease").fill("N18");
    const around = links.filter(({ from, to }) => [from, to].includes("N18"));
    await eventually(() => page.locator(".network polyline").count()).toBe(around.length);
    await page.locator(".network a[href*=E11]").press("Enter");
    await page.getByRole("heading", { name: "Type 2 diabetes" }).waitFor();
  });

  test("Rules: filters and order agree with the complete export, and survive in the address", async () => {
    const page = await open(addresses[way], "#rules?redundant=shown");
    const all = parse(await saved(page, "Save all as CSV"), { columns: true, bom: true });
    expect(all).toHaveLength(ruleCount(published.rules));
    expect(all.length).toBeGreaterThan(1000);

    await page.getByLabel("Also had").fill("N18");
    await page.getByLabel("Lift at least").fill("3");
    await page.getByRole("button", { name: "Patients" }).click();
    await eventually(() => page.url()).toContain("also=N18&lift=3&sort=count");
    await page.reload();
    const isStatus = (code) => !published.diseases.find((disease) => disease.code === code).isDisease;
    const matching = all.filter(({ consequent, lift }) => consequent === "N18" && lift >= 3);
    const expected = matching
      .filter(({ antecedent }) => !antecedent.split("|").some(isStatus))
      .sort((a, b) => b.count - a.count);
    expect(expected.length).toBeLessThan(matching.length);
    expect(parse(await saved(page, "Save these as CSV"), { columns: true, bom: true })).toEqual(expected);
    await page.getByRole("button", { name: "Next" }).click();
    expect(await page.locator("td[data-heading=Patients]").first().innerText()).toMatch(
      new RegExp(`^${expected[15].count}\\s`),
    );

    await page.getByLabel("Patients at least").fill(expected[0].count);
    await page.getByLabel("Confidence % at least").fill("1");
    await eventually(() =>
      page
        .$eval(".plot canvas", (canvas) =>
          canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
        )
        .catch(() => false),
    ).toBe(true);
    await page.getByLabel("On either side").fill("no such disease");
    await page.getByText("The filter was not understood").waitFor();
  });

  test("Model: the cohort, accuracy, calibration and what was withheld; the caution is said once", async () => {
    const page = await open(addresses[way], "#model");
    await page.locator(".plot circle").first().waitFor();
    await page.getByRole("radio", { name: "3", exact: true }).check();
    const { hitRate } = published.evaluation.methods.find(({ name }) => name === "combined");
    expect(await page.locator(".bars li", { hasText: "used here" }).innerText()).toContain(
      `${(100 * hitRate[3].value).toFixed(1)}%`,
    );
    const text = await page.locator("body").innerText();
    for (const part of [
      "5,000",
      withCommas(rounded(records.length)),
      "Synthetic data",
      "Withheld so as",
      "Weights",
      "Rules by size",
    ]) {
      expect(text).toContain(part);
    }
    expect(text.match(/professional judgement|are rounded/g)).toHaveLength(2);
  });
});

test("no view is wider than a phone", async () => {
  const page = await open(addresses.file, "", 360);
  await page.getByRole("button", { name: "Try an example" }).click();
  for (const view of VIEWS) {
    await show(page, view);
    if (view === "Disease") await page.locator(".commonest a").first().click();
    const widths = await page.$$eval("html, .card", (parts) =>
      parts.map((part) => part.scrollWidth - part.clientWidth),
    );
    expect([view, Math.max(...widths)]).toEqual([view, 0]);
  }
});

test("hostile names stay text in every view and every export", async () => {
  const codes = [
    '<img src=x onerror="console.log(1)">',
    "</script><script>console.log(2)</script>",
    '=HYPERLINK("x")',
    "a&b#c?d=%zz\u0001]]>",
    "糖尿病",
    "__proto__",
    "constructor",
  ];
  const page = await open(await reportOf(await clinicModel({ codes, system: "none" }), "hostile"));
  await enter(page, "onerror");
  expect(await page.locator(".predictions").innerText()).toContain(codes[1]);
  for (const view of ["Disease", "Rules", "Network"]) expect(await show(page, view)).toContain(codes[0]);
  const edges = await graphIn(page, await saved(page, "GraphML"));
  expect(edges.map(({ from, to }) => [from.label, to.label])).toContainEqual([codes[0], codes[1]]);
  expect((await saved(page, "SVG")).toString()).not.toMatch(/<(?:script|img)/);
  expect((await saved(page, "PNG")).length).toBeGreaterThan(1000);
  await page.locator(".forest a", { hasText: "a&b" }).first().click();
  await page.getByRole("heading", { name: "a&b#c?d=%zz" }).waitFor();

  await show(page, "Rules");
  const cells = parse(await saved(page, "Save all as CSV"), { bom: true }).flat();
  expect(cells).toEqual(expect.arrayContaining([`'${codes[2]}`, "糖尿病"]));
  expect(cells.filter((cell) => cell.startsWith("="))).toEqual([]);
  expect([await page.locator("img").count(), await page.locator("script").count()]).toEqual([0, 2]);
});

const times = (count, codes) => Array.from({ length: count }, () => codes);

test.each([
  [
    "no links, names or accuracy",
    [...times(60, ["A", "B"]), ...times(40, ["A"]), ...times(40, ["B"]), ...times(200, ["C"])],
    ["Likely further", "commonest", "no arrows", "2 rules", "Not measured"],
  ],
  [
    "no rules",
    [...times(30, ["A"]), ...times(30, ["B"]), ["A", "B"]],
    ["Likely further", "commonest", "No pairs", "no rules", "No rules"],
  ],
  ["under 11 patients", times(7, ["A", "B"]), ["cannot predict", "No diseases", "No pairs", "no rules", "hidden"]],
])("a model with %s says so", async (name, baskets, sayings) => {
  const page = await open(await reportOf(await fit(cohortOfBaskets(baskets), { weights: "none" }), name));
  for (const [i, view] of VIEWS.entries()) {
    const text = await show(page, view);
    expect(text).toContain(sayings[i]);
    expect(text).not.toMatch(/NaN|undefined|null|could not be shown/);
  }
  expect(await page.locator("header").innerText()).not.toContain("Synthetic");
});

test("mixed ICD versions, and a subgroup that is withheld, are explained", async () => {
  // Too few patients of no known sex to show as a group.
  const rows = records.map((row) => (/^P[1-3]$/.test(row.patient_id) ? { ...row, sex: "" } : row));
  const older = records.slice(0, 2000).map((row) => ({ ...row, patient_id: `old ${row.patient_id}`, code: "401.9" }));
  const model = await fit([...rows, ...older], {
    evaluate: true,
    folds: 2,
    weights: "none",
    maxLength: 2,
    convert: "none",
    target: "next-visit",
  });
  const page = await open(await reportOf(model, "mixed"));
  expect(await page.locator("header").innerText()).toContain("raises lifts");
  expect(await show(page, "Model")).toContain("Any group of fewer than 11 cases is left out");
  expect(await (await open(addresses.file)).locator("header").innerText()).not.toContain("raises lifts");
});

test("a mistyped address and a damaged file are explained", async () => {
  const page = await open(addresses.file, "#disease?code=%zz");
  await page.getByText("This model shows no disease “%zz”").waitFor();
  await page.goto(`${addresses.file}#rules?sort=constructor&page=-3&lift=much`);
  await page.getByText(/^Page 1 of/).waitFor();

  const html = readFileSync(scratch.path("hospital.html"), "utf8").replace(/(?<=text\/plain">.{5000}).{4}/, "");
  const damaged = await open(pathToFileURL(scratch.write("damaged.html", html)).href);
  expect(await damaged.getByRole("alert").innerText()).toContain("cannot be opened");
});
