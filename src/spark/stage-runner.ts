import { readFile } from "node:fs/promises";
import { pack } from "../model/pack.ts";
import { SequelaError } from "../support/errors.ts";
import { packageFile } from "../support/package-files.ts";
import { parseBlock, type Refusal, TO_DRIVER, unpackWording } from "./blocks.ts";
import type { Jobs, Stage } from "./executor/stages.ts";
import type { SparkSession } from "./session.ts";

const WORKER = "sequela.mjs";
const WITH_TABS = "ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t'";

/** The blocks of a table that are not for the driver. */
export function blocksIn(table: string): string {
  return `SELECT key, body FROM ${table} WHERE key <> ${TO_DRIVER}`;
}

/** The same blocks, each in the partition of its key. */
export function shuffled(blocks: string, partitions: number): string {
  return `SELECT /*+ REPARTITION(${partitions}, key) */ key, body FROM (${blocks})`;
}

/** Turns stages into TRANSFORM queries, and runs them. Spark schedules their tasks, and repeats those that are lost. */
export class StageRunner {
  readonly #spark: SparkSession;
  /** Statements that must precede the next query. */
  #pending: string[] = [];
  #jobs = 0;

  constructor(spark: SparkSession) {
    this.#spark = spark;
  }

  /** The query that passes the two columns of `source`, `key` and `body`, through a stage. */
  async transform<S extends Stage>(stage: S, job: Jobs[S], source: string): Promise<string> {
    if (this.#jobs === 0) {
      this.#pending.push(await this.#spark.share(WORKER, await readFile(packageFile("dist/spark.worker.js"))));
    }
    // A name is never used again, since a lost task is run anew with its own job.
    const jobFile = `sequela-${++this.#jobs}.job`;
    this.#pending.push(await this.#spark.share(jobFile, pack(job)));
    return `SELECT TRANSFORM(key, body) ${WITH_TABS} USING 'node ${WORKER} ${stage} ${jobFile}'
      AS (key INT, body STRING) ${WITH_TABS} FROM (${source})`;
  }

  /** Runs a query and gives its reports. With a name, its other blocks stay on the executors as that table. */
  async run<Report extends object>(title: string, query: string, table?: string): Promise<Iterable<Report>> {
    const statements = table
      ? [`CACHE LAZY TABLE ${table} AS ${query}`, `SELECT key, body FROM ${table} WHERE key = ${TO_DRIVER}`]
      : [query];
    return reportsOf<Report>(await this.#spark.run(title, ...this.#pending.splice(0), ...statements));
  }
}

function* reportsOf<Report extends object>(lines: string[]): Generator<Report> {
  for (const line of lines) {
    const { body } = parseBlock<Report | Refusal>(line);
    if ("refusal" in body) throw new SequelaError(unpackWording(body.refusal));
    yield body;
  }
}
