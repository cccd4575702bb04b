import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { convertIcd } from "../../src/codes/conversion.ts";
import { compareCodes, parseIcd } from "../../src/codes/icd.ts";
import { titleOf } from "../../src/codes/titles.ts";
import { comorbidity, loadCohort } from "../../src/index.ts";
import { PUBLIC_DATA, publicFile } from "../support/files.ts";

describe.skipIf(!PUBLIC_DATA)("against the official ICD-10-CM list", () => {
  const official = () =>
    String(gunzipSync(readFileSync(publicFile("terminology/icd10cm-2026.tsv.gz"))))
      .trimEnd()
      .split("\n")
      .slice(1)
      .map((line) => line.split("\t"))
      .map(([, code, billable, title]) => ({ code, billable: billable === "1", title }));

  it("has a title for every category, and lists them in the same order", () => {
    const categories = official().flatMap(({ code }) => (code.length === 3 ? [code] : []));
    expect(categories.filter((code) => !titleOf({ version: 10, code }))).toEqual([]);
    expect(categories.toSorted().sort(compareCodes({ system: "icd10", group: "category" }))).toEqual(categories);
  });

  it("calls no category unspecified that the official title does not", () => {
    const isVague = (title) => /unspecified/i.test(title);
    const gained = official().filter(
      ({ code, title }) => code.length === 3 && isVague(titleOf({ version: 10, code })) && !isVague(title),
    );
    expect(gained).toEqual([]);
  });

  it("reads every billable code, and has the very title of 95% of them", () => {
    const billable = official().filter((row) => row.billable);
    expect(billable.filter(({ code }) => parseIcd(code, 10)?.code !== code)).toEqual([]);
    const same = billable.filter(({ code, title }) => titleOf({ version: 10, code }) === title);
    expect(same.length / billable.length).toBeGreaterThan(0.95);
  });
});

describe.skipIf(!PUBLIC_DATA)("on public data", () => {
  it("NHDS's comorbidity scores are those of R", async () => {
    const rows = [...(await comorbidity(publicFile("nhds-2010/nhds2010.csv.gz")))];
    const answers = readFileSync(publicFile("../answers/statistics.md"), "utf8").matchAll(
      /^\| (?:Charlson|Elixhauser),.*?\| ([\d,]+) \| ([\d,]+)/gm,
    );
    const sums = ["charlson", "charlson_quan", "elixhauser"].map((score) =>
      [1, 2].map((power) => rows.reduce((sum, row) => sum + row[score] ** power, 0)),
    );
    expect(sums).toEqual(
      Array.from(answers, (row) => row.slice(1).map((figure) => Number(figure.replaceAll(",", "")))),
    );
  });

  it("bare categories are converted as AHRQ's coders did in at least 65% of MEPS's conditions", () => {
    const [, ...lines] = readFileSync(publicFile("terminology/gem/meps-same-condition.csv"), "utf8").trim().split("\n");
    const rows = lines.map((line) => line.split(","));
    const total = (some) => some.reduce((sum, [, , conditions]) => sum + Number(conditions), 0);
    const agreed = rows.filter(
      ([code, expected]) => convertIcd({ version: 9, code })?.icd.code.slice(0, 3) === expected,
    );
    expect(total(agreed) / total(rows)).toBeGreaterThan(0.65);
  });

  it("MIMIC-IV has one heart failure, and phecodes give a code several groups", async () => {
    const input = publicFile("mimic-iv-demo");
    const plain = await loadCohort(input);
    expect(plain.vocabulary.codes.filter((code) => /428|I50/.test(code))).toEqual(["I50"]);
    const grouped = await loadCohort(input, { group: publicFile("terminology/phecodes/phecodeX_R_map.csv.gz") });
    expect(grouped.summary.rows).toBe(plain.summary.rows);
    expect(grouped.items.length).toBeGreaterThan(1.1 * plain.items.length);
  });
});
