import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "csv-parse/sync";
import { beforeAll, describe, expect, it } from "vitest";
import { mine, syntheticRecords, writeSyntheticHospital } from "../../src/index.ts";
import { COMMAND, sequela } from "../support/command.ts";
import { scratchFolder } from "../support/files.ts";

const scratch = scratchFolder();
const hospital = scratch.path("hospital.csv");
const records = syntheticRecords({ patients: 3000 });
beforeAll(() => writeSyntheticHospital(hospital, { patients: 3000 }));

describe("sequela mine", () => {
  it("shows a few rules by name, says how many there are, and writes that many", () => {
    const { stdout, stderr } = sequela(["mine", hospital]);
    expect(stdout).toContain("E11 Type 2 diabetes mellitus");
    expect(stderr).toContain("Chose the threshold --min-count 11");
    const total = Number(/([\d,]+) rules among 3,000 patients/.exec(stdout)[1].replace(",", ""));
    const rows = parse(sequela(["mine", hospital, "--format", "csv"]).stdout, { columns: true });
    expect(rows).toHaveLength(total);
    expect(Object.keys(rows[0]).slice(0, 3)).toEqual(["antecedent", "consequent", "count"]);
    expect(Object.keys(rows[0])).toEqual(
      expect.arrayContaining(["odds_ratio", "odds_ratio_low", "odds_ratio_high", "p_value", "q_value"]),
    );
  });

  it("gives the rules that the library finds in the same records in memory", async () => {
    const { stdout } = sequela(["mine", hospital, "--min-count", "30", "--sort", "lift", "--format", "json"]);
    const rules = [...(await mine(records, { minCount: 30, sort: "lift" }))];
    expect(JSON.parse(stdout)).toEqual(rules);
    expect(rules[0].lift).toBe(Math.max(...rules.map(({ lift }) => lift)));
  });

  it.each([
    [["--min-support", "5"], /fraction/],
    [["--columns", "count,lyft"], /no column "lyft"/],
    [["-o", "rules.txt"], /\.csv/],
    [["-o", hospital], /hospital\.csv/],
    [["--master", "local"], /needs --engine spark/],
  ])("refuses %j in one message", (args, message) => {
    const { status, stdout, stderr } = sequela(["mine", hospital, ...args], { cwd: scratch.folder });
    expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at /);
  });

  it("leaves no draft and no temporary data on Ctrl-C, and the earlier file as it was", async () => {
    const [output, temporary] = [scratch.write("out/rules.json", "earlier"), scratch.path("temporary")];
    mkdirSync(temporary);
    const args = [COMMAND, "mine", hospital, "--weights", "none", "--min-count", "4", "-o", output];
    const child = spawn(process.execPath, args, { env: { ...process.env, TMPDIR: temporary }, stdio: "ignore" });
    const exit = once(child, "exit");
    while (child.exitCode === null && readdirSync(scratch.path("out")).length === 1) await sleep(5);
    child.kill("SIGINT");
    expect((await exit)[1]).toBe("SIGINT");
    expect([readdirSync(scratch.path("out")), readdirSync(temporary)]).toEqual([["rules.json"], []]);
    expect(readFileSync(output, "utf8")).toBe("earlier");
  });
});

describe("the library's mine", () => {
  it("reports progress and stops on a signal", async () => {
    const stopping = new AbortController();
    const onProgress = ({ stage }) => stage === "Mining" && stopping.abort(new Error("enough"));
    await expect(mine(records, { minCount: 1, signal: stopping.signal, onProgress })).rejects.toThrow("enough");
  });

  it("counts each rule in every stratum as mining that stratum alone does", async () => {
    const options = { weights: "none", minCount: 25, maxLength: 2 } as const;
    const key = ({ antecedent, consequent }) => `${antecedent}>${consequent}`;
    const together = new Map([...(await mine(records, { ...options, by: "sex" }))].map((rule) => [key(rule), rule]));
    for (const sex of ["female", "male"] as const) {
      const alone = [...(await mine(records, { ...options, sex }))];
      expect(alone.length).toBeGreaterThan(50);
      for (const rule of alone) {
        expect(together.get(key(rule))).toMatchObject({ [`count_${sex}`]: rule.count, [`lift_${sex}`]: rule.lift });
      }
    }
    for (const rule of together.values()) expect(rule.count_female + rule.count_male).toBe(rule.count);
  });

  it("gives a rule of any stratum the same q-values with pruning as without", async () => {
    const columns = ["antecedent", "consequent", "q_value"];
    const options = { weights: "none", minCount: 15, maxLength: 3, by: "sex", columns } as const;
    const key = ({ antecedent, consequent }) => `${antecedent}>${consequent}`;
    const all = new Map([...(await mine(records, options))].map((rule) => [key(rule), rule]));
    for (const show of [undefined, 10]) {
      const pruned = [...(await mine(records, { ...options, prune: true, show }))];
      expect(pruned.length).toBeGreaterThan(5);
      expect(pruned.length).toBeLessThan(all.size);
      expect(pruned).toEqual(pruned.map((rule) => all.get(key(rule))));
    }
  });

  it("shows pairs that avoid each other beside those that go together", async () => {
    const lifts = [...(await mine(records, { pairs: true, show: 10 }))].map(({ lift }) => lift < 1);
    expect(lifts).toEqual([...Array(5).fill(false), ...Array(5).fill(true)]);
  });

  it("shows only rules that pruning keeps, and each set of diseases once", async () => {
    const key = ({ antecedent, consequent }) => `${antecedent}>${consequent}`;
    const kept = new Set([...(await mine(records, { prune: true }))].map(key));
    const shown = await mine(records, { show: 15 });
    expect(shown.notable).toBe(kept.size);
    expect([...shown].filter((rule) => kept.has(key(rule)))).toHaveLength(15);
    expect(new Set([...shown].map((rule) => `${[...rule.antecedent, ...rule.consequent].sort()}`)).size).toBe(15);
  });
});
