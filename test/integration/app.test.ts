import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { open, syntheticRecords } from "../../src/index.ts";
import { withCommas } from "../../src/support/wording.ts";
import { BROWSERS, eventually, launch, visit } from "../support/browsers.ts";
import { COMMAND } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const workbook = scratch.path("ward export.xlsx");

/** A title above the header, empty rows, dates that read either way, sexes as 0 and 1, and ids with leading zeros. */
beforeAll(async () => {
  const rows = syntheticRecords({ patients: 2500 }).map(({ patient_id, date, age, sex, code }) => {
    const [year, month, day] = date.split("-");
    const early = String(1 + Math.floor((day - 1) / 2.6)).padStart(2, "0");
    return [patient_id.slice(1).padStart(6, "0"), `${early}/${month}/${year}`, Number(age), sex === "F" ? 0 : 1, code];
  });
  const header = ["MRN", "Admitted", "Years", "Gender", "ICD code"];
  await writeWorkbook([["Ward export, all years"], [], header, ...rows.slice(0, 50), [], ...rows.slice(50)]).toFile(
    workbook,
  );
});

/** Runs the command that the page shows, beside the workbook. */
async function repeat({ text }) {
  const line = await text(".command pre");
  const define = `sequela() { "${process.execPath}" "${COMMAND}" "$@"; }`;
  execFileSync("bash", ["-c", `${define}; ${line}`], { cwd: dirname(workbook), stdio: "pipe" });
  return readFileSync(scratch.path(/ -o (\S+)/.exec(line)[1]));
}

describe.each(BROWSERS)("the app in %s", (name) => {
  const downloads = scratch.path(name);
  let browser: Awaited<ReturnType<typeof launch>>;
  beforeAll(async () => {
    browser = await launch(name, downloads);
  });
  afterAll(() => browser?.close());

  test("takes a messy workbook to a report, a study and a worklist, by choosing, with the command's figures", async () => {
    const app = await open([], { browser: false });
    await using _closing = { [Symbol.asyncDispose]: app.close };
    const user = await visit(browser, app.url, downloads);
    await user.expectAccessible();
    await user.upload("Choose files", workbook);
    await user.sees("could have the day or the month first");
    await user.expectAccessible();
    await user.click("Order in dates: Day first");
    await user.sees("The sex is taken as unknown");
    await user.choose("“0” means", "female");
    await user.choose("“1” means", "male");
    await user.click("Use these meanings");
    await user.sees("0 unknown");
    await user.choose("Role of Years", "age");
    await user.sees("--map age=Years");
    await user.sees("Ages");
    await user.expectAccessible();
    expect(JSON.parse((await user.save("Save these settings")).bytes)).toMatchObject({
      dateOrder: "dmy",
      map: { age: ["Years"] },
    });

    await user.click("Run the analysis");
    await user.click("Cancel");
    await user.click("Run the analysis");
    await user.sees("Which diseases follow which");
    await user.expectAccessible();
    await user.click("Model");
    const model = await user.save("Save the model");
    expect(model.bytes.equals(await repeat(user))).toBe(true);
    await user.expectAccessible();
    await user.click("Make the report");
    expect((await user.save("Save the report")).bytes.equals(await repeat(user))).toBe(true);

    await user.click("Disease");
    await user.type("Find a disease", "ckd\n");
    await user.sees("What leads to it");
    await user.expectAccessible();
    await user.click("Run its study: N18 after E11");
    expect((await user.save("Save a page to share")).bytes.equals(await repeat(user))).toBe(true);
    const { sides } = JSON.parse((await user.save("Save exact figures")).bytes);
    await eventually(() => user.page.$eval("iframe", (frame) => frame.contentDocument.body?.innerText)).toContain(
      `among ${withCommas(sides.exposed.size.entries)} exposed`,
    );
    await user.expectAccessible();

    await user.click("Disease");
    await user.click("Get its worklist");
    const worklist = (await user.save("Save as CSV")).bytes;
    expect(worklist.equals(await repeat(user))).toBe(true);
    const [first] = parse(worklist, { columns: true });
    await user.click("Patient");
    await user.type("Add a diagnosis", "t2dm\n");
    await user.click("Results");
    await user.page.reload();
    await user.sees(first.patient_id, "tbody");
    await user.expectAccessible();
    await user.click("Patient");
    await user.sees("Type 2 diabetes", ".chip");

    await user.click("Data");
    await user.upload("Choose files", scratch.write("damaged.sequela", model.bytes.subarray(0, 999)));
    await user.sees("damaged or incomplete", "[role=alert]");
    await user.upload("Choose files", scratch.write("saved.sequela", model.bytes));
    await user.sees("Which diseases follow which");
    expect(user.problems).toEqual([]);
  });
});
