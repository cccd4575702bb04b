import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { links } from "../../src/api/links.ts";
import { packageFile } from "../../src/support/package-files.ts";
import { randomPatients, timesToEvent } from "../links/brute-force.ts";
import { cohortOf } from "../support/cohorts.ts";
import { sequela } from "../support/command.ts";
import { PUBLIC_DATA, publicFile, scratchFolder } from "../support/files.ts";
import { numbersFromR } from "../support/r.ts";

const scratch = scratchFolder();

/** The cells of each row of the reference tables that has this arrow. */
function referenceRows(arrow: string) {
  const lines = readFileSync(publicFile("../answers/statistics.md"), "utf8").split("\n");
  const rows = lines.filter((line) => /^\| \d/.test(line) && line.includes(arrow));
  expect(rows.length).toBeGreaterThan(0);
  return rows.map((line) =>
    line
      .replace(/(?<=\d),(?=\d)/g, "")
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
}

function expectToDigitsGiven(value: number, reference: string) {
  if (reference.startsWith("below")) expect(value).toBeLessThan(Number(reference.slice(6)));
  else if (reference.includes("e")) expect(value.toExponential(3)).toBe(reference);
  else expect(value.toFixed(reference.split(".")[1]?.length ?? 0)).toBe(reference);
}

describe.skipIf(!PUBLIC_DATA)("the reference statistics", () => {
  const nhds = publicFile("nhds-2010/nhds2010.csv.gz");

  test("NHDS pairs match to the digits given", () => {
    const rows = referenceRows("→");
    const sides = rows.map(([pair]) => pair.split(" → "));
    const { stdout } = sequela([
      ...["mine", nhds, "--weights", "none", "--pairs", "--statistics", "--format", "json"],
      ...["--antecedent", sides.map(([from]) => from).join(), "--consequent", sides.map(([, to]) => to).join()],
    ]);
    for (const [pair, count, , , confidence, lift, supportRatio, odds, riskRatio, chiSquare, p] of rows) {
      const rule = JSON.parse(stdout).find(({ antecedent, consequent }) => `${antecedent} → ${consequent}` === pair);
      const [odds_ratio, odds_ratio_low, odds_ratio_high] = odds.match(/[\d.]+/g);
      const references = {
        count,
        confidence,
        lift,
        odds_ratio,
        odds_ratio_low,
        odds_ratio_high,
        support_ratio: supportRatio,
        risk_ratio: riskRatio,
        chi_square: chiSquare,
        p_value: p,
      };
      for (const [column, reference] of Object.entries(references)) expectToDigitsGiven(rule[column], reference);
    }
  });

  test("rate ratios in the dated MEPS are within 15%", async () => {
    const lines = gunzipSync(readFileSync(publicFile("meps-dated/diagnoses.csv.gz")))
      .toString()
      .split("\n");
    const path = scratch.write("meps.csv", lines.filter((line) => !line.startsWith("20-")).join("\n"));
    const found = (await links(path, { from: "250", all: true })).links;
    const page = readFileSync(publicFile("../answers/statistics.md"), "utf8");
    const [codes, ratios] = [/^\| From diabetes \(250\) to(.*)/m, /^\| Adjusted(.*)/m].map((row) =>
      row.exec(page)[1].match(/[\d.]+/g),
    );
    expect(codes).toHaveLength(6);
    for (const [i, code] of codes.entries()) {
      // The reference is given to one decimal.
      const { riskRatio } = found.find(({ to }) => to === code);
      expect(riskRatio).toBeGreaterThan(0.85 * (Number(ratios[i]) - 0.05));
      expect(riskRatio).toBeLessThan(1.15 * (Number(ratios[i]) + 0.05));
    }
  });

  test("the tables of the Alzheimer's study are what its commands print", () => {
    const page = readFileSync(packageFile("docs/alzheimers-and-cancer.md"), "utf8");
    const [study, , controls] = page.match(/(?<=^sequela mine nhds2010.csv.gz ).*?(?= -o |$)/gm);
    const [cancers, others] = [study, controls].map((options) =>
      JSON.parse(sequela(["mine", nhds, ...options.split(" "), "--format", "json"]).stdout),
    );
    expect(page).toContain(`of the ${cancers.length} rows`);
    const lowered = others.filter((pair) => (pair.adjusted_odds_ratio_high ?? 1) < 1);
    expect(page).toContain(`For ${lowered.length} of these ${others.length} diseases`);

    const rows = page.match(/^\| \d{3} .*/gm);
    expect(rows).toHaveLength(10);
    for (const row of rows) {
      const [code, ...figures] = row.match(/\d[\d.]*/g);
      const pair = [...cancers, ...others].find(({ consequent }) => consequent[0] === code);
      const [crude, adjusted] = ["odds_ratio", "adjusted_odds_ratio"].map((name) =>
        ["", "_low", "_high"].flatMap((end) => pair[name + end] ?? []),
      );
      const values = cancers.includes(pair)
        ? [pair.count, pair.expected_count, 100 * pair.confidence, pair.lift, ...crude, ...adjusted, pair.q_value]
        : [pair.count, pair.lift, ...adjusted];
      expect(values).toHaveLength(figures.length);
      for (const [i, figure] of figures.entries()) expectToDigitsGiven(values[i], figure);
    }
  });

  test("NHDS has no order in time", () => expect(links(nhds)).rejects.toThrow("no order in time"));
});

test("person-years, cases and cumulative incidence with competing death equal those of R's survival", async () => {
  const patients = randomPatients(1, 3000, 12);
  const found = (await links(cohortOf(patients), { from: "A", to: "B,E", all: true })).links;
  expect(found).toHaveLength(2);
  for (const { to, personYears, count, risk } of found) {
    const script = `p <- pyears(Surv(days, event == 1) ~ 1, d); f <- survfit(Surv(days, factor(event, 0:2)) ~ 1, d)
      cat(p$pyears, p$event, summary(f, times = 365)$pstate[, 2])`;
    const expected = numbersFromR(script, timesToEvent(patients, "A", to));
    expect([personYears, count, risk]).toEqual(expected.map((value) => expect.closeTo(value, 9)));
  }
});
