import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { digestRules } from "../../bench/digest.ts";
import { childrenOf, sparkArguments, startSparkCluster, useSpark } from "../../bench/spark-cluster.ts";
import { loadUnfiltered } from "../../src/api/load-cohort.ts";
import { mine } from "../../src/api/mine.ts";
import { writeSyntheticHospital } from "../../src/api/synthetic.ts";
import { sqlText } from "../../src/duckdb/session.ts";
import { writeTable } from "../../src/output/write.ts";
import { loadBaskets } from "../../src/spark/load-baskets.ts";
import { SparkSession } from "../../src/spark/session.ts";
import { StageRunner } from "../../src/spark/stage-runner.ts";
import { SAVED_FILES, UNDATED_FILES } from "../input/saved-files.ts";
import { sequela } from "../support/command.ts";
import { PUBLIC_DATA, publicFile, scratchFolder } from "../support/files.ts";
import { runSql } from "../support/sql.ts";

const scratch = scratchFolder();
const hasMicromamba = spawnSync("micromamba", ["--version"]).status === 0;

/** Kills an executor of the cluster as soon as it is running Sequela's program. */
async function killBusyExecutor(cluster, signal: AbortSignal) {
  while (!signal.aborted) {
    const busy = cluster.executors().find((executor) => childrenOf(executor).length > 0);
    if (busy) return process.kill(busy, "SIGKILL");
    await sleep(10);
  }
}

/** Mines on the cluster, losing an executor, and the blocks that it holds, once the search has begun. */
async function mineWithLoss(input: string, options, cluster) {
  const finished = new AbortController();
  const notices: string[] = [];
  let killing: Promise<unknown>;
  const result = await mine(input, {
    ...options,
    engine: "spark",
    master: cluster.master,
    sparkConf: cluster.settings,
    onNotice: (notice) => notices.push(notice),
    onProgress({ stage }) {
      if (stage === "Mining") killing ??= killBusyExecutor(cluster, finished.signal);
    },
  }).finally(() => finished.abort());
  expect(await killing).toBe(true);
  expect(notices).toContainEqual(expect.stringMatching(/lost an executor/));
  return result;
}

describe.skipIf(!hasMicromamba)("Spark, with two executor processes", () => {
  it("gives one machine's rules from Parquet, and from a folder of CSV while an executor is killed", async () => {
    const csv = scratch.path("hospital.csv");
    await writeSyntheticHospital(csv, { patients: 4000 });
    const [header, ...lines] = readFileSync(csv, "utf8").split(/(?<=\n)/);
    const folder = scratch.path("it's [a]; folder");
    scratch.write("it's [a]; folder/1.csv", header + lines.slice(0, 30_001).join(""));
    scratch.write("it's [a]; folder/2.csv", header + lines.slice(30_001).join(""));
    const parquet = scratch.path("hospital.parquet");
    // A column of numbers with a gap in it comes out of pandas as doubles.
    const typed = `SELECT * REPLACE (strftime(date, '%Y%m%d')::DOUBLE AS date) FROM ${sqlText(csv)}`;
    await runSql(`COPY (${typed}) TO ${sqlText(parquet)}`);

    await using cluster = await startSparkCluster("1g");
    const options = { minWeightedCount: 8, excludeUncured: true };
    const { table, cohort, weights } = await mine(csv, options);
    expect([table.rowCount > 1000, weights]).toEqual([true, "learned"]);
    expect(await mineWithLoss(folder, options, cluster)).toMatchObject({ table, cohort, weights });

    const args = ["mine", parquet, "--weights", "none", "--min-support", "1%", "--since", "2017", "--format", "csv"];
    expect(sequela([...args, ...sparkArguments(cluster)])).toEqual({
      ...sequela(args),
      stderr: expect.any(String),
      status: 0,
    });
  });

  it("reads files as people save them as one machine does, or says why it cannot", async () => {
    useSpark();
    await using spark = new SparkSession({ master: "local[1]" });
    const stages = new StageRunner(spark);
    const short = ["short wide rows", "id,dx1,dx2,dx3\n1,I10\n2,J44,I10,E11\n3,E11,J44\n", 0, { skipBadRows: true }];
    const outcomes = {};
    for (const [i, [name, content, , options = {}]] of [...SAVED_FILES, ...UNDATED_FILES, short].entries()) {
      const path = scratch.write(`saved-${i}.csv${name === "a gzipped footer" ? ".gz" : ""}`, content);
      const { summary, vocabulary } = await loadUnfiltered(path, options);
      const found = await loadBaskets(spark, stages, [path], options).catch((error) => error);
      if (found instanceof Error) outcomes[name] = found.message;
      else expect.soft([found.summary, found.vocabulary.codes], name).toEqual([summary, vocabulary.codes]);
      await spark.run("Clearing", "CLEAR CACHE", "DROP VIEW IF EXISTS routed", "DROP VIEW IF EXISTS baskets");
    }
    const refusedFor = (cause) => expect.stringContaining(cause);
    expect(outcomes).toEqual({
      "gzipped, whatever its name": refusedFor(".gz"),
      "UTF-16": refusedFor("UTF-8"),
      "UTF-16 without a mark": refusedFor("UTF-8"),
      "quotes after a backslash": refusedFor("not doubled"),
      "a quote that means nothing between tabs": refusedFor('quotes: "none"'),
      "a line break within quotes": refusedFor("several lines"),
    });
  }, 200_000);

  // These take two minutes, so they run only when asked for.
  it.runIf(PUBLIC_DATA && process.env.SEQUELA_LONG_TESTS)(
    "gives the digests of NHDS, also when an executor is killed",
    async () => {
      const answers = JSON.parse(readFileSync(publicFile("../answers/rules.json"), "utf8"));
      const jobs = {
        "nhds-codes": { group: "code", weights: "none", minCount: 15 },
        "nhds-categories": { weights: "none", minCount: 30 },
        "nhds-weighted": { weights: publicFile("../answers/nhds-weights.csv"), minCount: 1, minWeightedCount: 6 },
      };
      await using cluster = await startSparkCluster("1g");
      for (const [name, options] of Object.entries(jobs)) {
        const { input, rules, sha256 } = answers.find((answer) => answer.name === name);
        const { table } = await mineWithLoss(publicFile(input), options, cluster);
        await writeTable(table, scratch.path("rules.csv"));
        expect(digestRules(scratch.path("rules.csv"))).toEqual({ rules, sha256 });
      }
    },
    600_000,
  );
});
