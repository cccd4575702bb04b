import { Readable } from "node:stream";
import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { loadUnfiltered } from "../../src/api/load-cohort.ts";
import { syntheticRecords } from "../../src/api/synthetic.ts";
import { codingFor } from "../../src/cleaning/build-cohort.ts";
import { findLayout } from "../../src/input/columns/layout.ts";
import { neededColumns } from "../../src/input/read-records.ts";
import { columnsOfLayout } from "../../src/input/source/roles.ts";
import { ItemsetTrie } from "../../src/mining/search/itemset-trie.ts";
import { blockLine, parseBlock, partitionKeys, sparkHash, TO_DRIVER, unpackWording } from "../../src/spark/blocks.ts";
import { LineSplitter, wholeLines } from "../../src/spark/executor/lines.ts";
import { graftGroups } from "../../src/spark/executor/mine-group.ts";
import { runStage } from "../../src/spark/executor/stages.ts";
import { sparkText } from "../../src/spark/session.ts";
import { agree, SurveyTotal } from "../../src/spark/survey.ts";
import { addPartitions } from "../../src/spark/totals.ts";
import { SequelaError } from "../../src/support/errors.ts";
import { scratchFolder } from "../support/files.ts";
import { filterCohort, mineCohort, mineRules, resolveWeights, weighItems } from "../support/stages.ts";

// The executors' stages, chained within this process. test/integration/spark.test.ts runs them on Spark.

// Small enough that baskets and itemsets go in several pieces.
vi.mock("../../src/spark/blocks.ts", async (original) => ({ ...(await original()), NUMBERS_A_BLOCK: 1000 }));

const scratch = scratchFolder();

/** Runs a task on each list of lines. Gives the reports, and the other blocks by key, in reverse as a shuffle might. */
async function runTasks(stage, job, tasks: string[][]) {
  const reports = [];
  const byKey = new Map<number, string[]>();
  for (const lines of tasks) {
    const bytes = Buffer.from(lines.join(""));
    const chunks = Array.from({ length: Math.ceil(bytes.length / 997) }, (_, i) =>
      bytes.subarray(997 * i, 997 * (i + 1)),
    );
    for await (const block of runStage(stage, wholeLines(Readable.from(chunks)), job)) {
      const line = blockLine(block);
      if (block.key === TO_DRIVER) reports.push(parseBlock(line).body);
      else byKey.set(block.key, [line, ...(byKey.get(block.key) ?? [])]);
    }
  }
  const refused = reports.find((report) => report.refusal);
  if (refused) throw new SequelaError(unpackWording(refused.refusal));
  return { reports, tasks: [...byKey.values()] };
}

async function mineInStages(lines: string[], options, partitions = 3) {
  const columns = lines[0].split(",");
  const layout = neededColumns(findLayout(columns, options), options);
  const keys = partitionKeys(partitions);
  const half = Math.ceil(lines.length / 2);
  const splits = [
    lines.slice(0, half).map((line) => `:0\t${line}\n`),
    lines.slice(half).map((line) => `:99\t${line}\n`),
  ];
  const files = [{ id: "", name: "input.csv" }];
  const routed = await runTasks(
    "route",
    { files, columns, separator: ",", header: lines[0], layout, keys, options },
    splits,
  );
  const surveys = new SurveyTotal();
  for (const part of routed.reports) surveys.add(part);
  const survey = surveys.sum();
  const agreement = agree(survey, layout, options);
  const baskets = await runTasks("baskets", { ...agreement, columns: columnsOfLayout(layout), options }, routed.tasks);
  const totals = addPartitions(baskets.reports, codingFor(agreement.decisions.codes.system, options), survey.excluded);
  const { values } = await weighItems({ vocabulary: totals.vocabulary, tallies: () => totals.tallies }, options);
  async function findItemsets(plan) {
    const codes = Array.from(plan.items, (item: number) => totals.vocabulary.codes[item]);
    const cut = await runTasks("cut", { codes, keys }, baskets.tasks);
    const mined = await runTasks("mine", { plan, keys, algorithm: options.algorithm ?? "lcm" }, cut.tasks);
    const trie = new ItemsetTrie(plan);
    graftGroups(trie, mined.reports, keys.length);
    return trie;
  }
  return { summary: totals.summary, ...(await mineRules({ ...totals, findItemsets }, values, options)) };
}

async function mineOnOneMachine(lines: string[], options) {
  const cohort = filterCohort(
    await loadUnfiltered(scratch.write("input.csv", `${lines.join("\n")}\n`), options),
    options,
  );
  const { values } = await resolveWeights(cohort, options);
  return { summary: cohort.summary, ...(await mineCohort(cohort, values, options)) };
}

async function expectAgreement(lines: string[], options) {
  const expected = await mineOnOneMachine(lines, options);
  expect(expected.rules.counts.length).toBeGreaterThan(0);
  expect(await mineInStages(lines, options)).toEqual(expected);
}

const records = syntheticRecords({ patients: 1200 });
const hospital = (columns = Object.keys(records[0])) => [
  columns.join(","),
  ...records.map((record) => columns.map((column) => record[column]).join(",")),
];
const UNWEIGHTED = { weights: "none", minCount: 1 };
/** Enough patients to fill every partition. */
const patients = (rows: (id: number) => string[]) => Array.from({ length: 12 }, (_, id) => rows(id)).flat();

describe("the stages give what one machine gives", () => {
  it.each([
    ["with learned weights and an automatic threshold", { maxRules: 300 }],
    ["with strict cleaning, by visit", { weights: "none", cohort: "strict", basket: "visit", minCount: 25 }],
    ["with filters", { weights: "none", sex: "male", minAge: 50, indexDisease: "E11", minCount: 6 }],
    ["with the FP-tree and long consequents", { algorithm: "fp-tree", minWeightedCount: 9, maxConsequent: 2 }],
    ["for pairs", { weights: "none", pairs: true }],
  ])("%s", (_, options) => expectAgreement(hospital(), options));

  it("where the order of rows is their rank", () =>
    expectAgreement(hospital(["patient_id", "date", "code"]), { minWeightedCount: 8 }));

  it("where one row decides how all are read", async () => {
    const rows = patients((id) => [`${id},03/04/2020,1,38`, `${id},04/04/2020,1,401`]);
    const lines = ["patient_id,date,sex,code", ...rows, "0,03/03/2020,1,428", "99,25/04/2020,2,250.00"];
    await expectAgreement(lines, { ...UNWEIGHTED, sex: "male", since: "2020-04" });
  });

  it("with padded, quoted and missing ids, lists of codes, an empty column and a footer", async () => {
    const rows = patients((id) => [`${id},,"I10;E11.9"`, ` ${id} ,,n18`, `"${id}",,NA`, `${id}.0,,K21`, ",,J45"]);
    await expectAgreement(["patient_id,date,code", ...rows, "", "(48 rows)"], UNWEIGHTED);
  });

  it("for a wide table without ids", () =>
    expectAgreement(["dx1,dx2,dx3", ...patients((id) => [`4019,25000,${id % 2 ? "486-" : ""}`])], UNWEIGHTED));
});

describe("a line that is no row", () => {
  const lines = (bad: string) => ["patient_id,code", bad, ...patients((id) => [`${id},I10`, `${id},E11`])];

  it("stops the run with its place, and without its content", () =>
    expect(mineInStages(lines("7,I10,Smith"), UNWEIGHTED)).rejects.toThrow(
      /^input.csv, line 2: it has 3 values under 2 columns. Fix this row, or add skipBadRows: true.$/,
    ));

  it("is counted when told to skip it", () => expectAgreement(lines("7,I10,x"), { ...UNWEIGHTED, skipBadRows: true }));

  it("is never skipped where a value goes on in the next line", () =>
    expect(mineInStages(lines('7,"I10'), { ...UNWEIGHTED, skipBadRows: true })).rejects.toThrow(/not closed/));

  it("stops the run if it was not UTF-8", () =>
    expect(mineInStages(lines("7,\uFFFD\uFFFD"), UNWEIGHTED)).rejects.toThrow(/not in UTF-8/));
});

it("splits any line that a CSV writer writes", async () => {
  const cell = fc.string({ unit: fc.constantFrom('"', ",", " ", "a", "病") });
  const property = fc.property(fc.array(cell, { minLength: 1 }), (cells) => {
    const quoted = cells.map((text) => (/[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text));
    const bytes = Buffer.from(`${quoted.join(",")}\n`);
    const splitter = new LineSplitter(cells.length, ",", true);
    expect(splitter.split(bytes, 0, bytes.length - 1)).toBe(cells.length);
    expect(cells.map((_, i) => bytes.toString("utf8", splitter.starts[i], splitter.ends[i]))).toEqual(cells);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

it("hashes as Spark's hash() does, and finds a key for every partition", () => {
  expect([0, 1, 2].map(sparkHash)).toEqual([933211791, -559580957, 1765031574]);
  expect(partitionKeys(7).map((key) => ((sparkHash(key) % 7) + 7) % 7)).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

it("writes a path so that it stays text in Spark SQL", () => {
  expect(sparkText("a'; b--\\")).toBe("'a\\u0027\\u003b b\\u002d\\u002d\\u005c'");
});
