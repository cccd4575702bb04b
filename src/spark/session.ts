import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { addAbortListener } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { deferUntilExit, privateFolder } from "../support/temporary.ts";
import type { SparkOptions } from "./options.ts";

const SETTINGS = {
  "spark.app.name": "Sequela",
  // Its pages are open to anyone who can reach the port.
  "spark.ui.enabled": false,
  // A Hive metastore takes seconds to start, and only temporary views are needed.
  "spark.sql.catalogImplementation": "in-memory",
  // Otherwise added files go to a folder other than the one in which TRANSFORM runs its program.
  "spark.sql.artifact.isolation.enabled": false,
  "spark.sql.session.timeZone": "UTC",
  // Otherwise ${…} in a path or a column's name would be replaced.
  "spark.sql.variable.substitute": false,
  // It would merge partitions whose sizes were chosen to fit one Node process.
  "spark.sql.adaptive.enabled": false,
  // A row is a whole block of records here, so rows are cached one by one, as they are.
  "spark.sql.inMemoryColumnarStorage.batchSize": 1,
  "spark.sql.inMemoryColumnarStorage.compressed": false,
  // Waiting for the executor that holds a block costs more than fetching the block.
  "spark.locality.wait": 0,
  // Room for the most itemsets that a result may have. A small job takes no more for it.
  "spark.driver.memory": "4g",
  "spark.driver.maxResultSize": "2g",
};

/** The driver only plans, so a JVM that starts fast beats one that ends up fast. */
const QUICK_JVM = "-XX:TieredStopAtLevel=1";

/** Setting a property prints it, without a job: these mark where the output of a script starts and ends. */
const MARK = "sequela.script";
const LOG_LINES_KEPT = 2000;

/** A literal that holds nothing that the command line's splitter of statements could take for syntax. */
export function sparkText(text: string): string {
  const escaped = text.replace(/[^\w ./:]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `'${escaped}'`;
}

/** One `spark-sql` process, which runs statements as they are given. */
export class SparkSession implements AsyncDisposable {
  readonly #resources = new AsyncDisposableStack();
  readonly #folder: string;
  readonly #task: Task;
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #output: AsyncIterator<string>;
  readonly #closed: Promise<unknown>;
  #log: string[] = [];
  #startError?: Error;
  #scripts = 0;
  #stage = "Starting Spark";

  constructor({ master, sparkConf = [], ...task }: SparkOptions & Task) {
    task.signal?.throwIfAborted();
    const folder = this.#resources.use(privateFolder()).path;
    this.#folder = folder;
    this.#task = task;
    const { SPARK_HOME, SPARK_SUBMIT_OPTS = "" } = process.env;
    const defaults = Object.entries({
      ...SETTINGS,
      "spark.sql.warehouse.dir": pathToFileURL(folder),
      "spark.hadoop.hive.downloaded.resources.dir": folder,
    });
    const settings = [...defaults.map((setting) => setting.join("=")), ...sparkConf];
    const runsTasks = /^local(\[|$)/.test(master ?? "");
    this.#process = spawn(
      SPARK_HOME ? join(SPARK_HOME, "bin", "spark-sql") : "spark-sql",
      ["--master", `${master}`, ...settings.flatMap((setting) => ["--conf", setting])],
      { env: { ...process.env, SPARK_SUBMIT_OPTS: `${runsTasks ? "" : QUICK_JVM} ${SPARK_SUBMIT_OPTS}` } },
    );
    this.#process.on("error", (error) => {
      this.#startError = error;
    });
    // A process that has died is reported when its output ends.
    this.#process.stdin.on("error", () => {});
    this.#closed = new Promise((resolve) => this.#process.on("close", resolve));
    this.#output = createInterface({ input: this.#process.stdout })[Symbol.asyncIterator]();
    createInterface({ input: this.#process.stderr }).on("line", (line) => this.#hear(line));
    // Spark cancels its jobs and removes its files as it ends.
    const stop = (): void => void this.#process.kill();
    this.#resources.defer(async () => void (await this.#closed));
    this.#resources.use(deferUntilExit(stop));
    if (task.signal) this.#resources.use(addAbortListener(task.signal, stop));
  }

  #hear(line: string): void {
    if (this.#log.length < LOG_LINES_KEPT && !/^\s+(at |\.\.\. )/.test(line)) this.#log.push(line);
    if (line.includes("has not accepted any resources")) {
      this.#task.onNotice?.(
        "Waiting for Spark: no executor has joined yet. Does the cluster have free cores and memory?",
      );
    } else if (line.includes("Lost executor")) {
      this.#task.onNotice?.("Spark lost an executor, and is doing its work again.");
    }
  }

  /** Writes a file for the executors, and gives the statement that puts it in each task's working folder. */
  async share(name: string, content: Uint8Array): Promise<string> {
    const path = join(this.#folder, name);
    await writeFile(path, content);
    return `ADD FILE "${pathToFileURL(path)}"`;
  }

  /** Runs the statements in order, and gives the rows that they print, with tabs between the columns. */
  async run(stage: string, ...statements: string[]): Promise<string[]> {
    const script = join(this.#folder, `${++this.#scripts}.sql`);
    await writeFile(script, [`SET ${MARK}=started`, ...statements, `SET ${MARK}=succeeded`, ""].join(";\n"));
    this.#process.stdin.write(`source ${script};\nSET ${MARK}=ended;\n`);
    const rows: string[] = [];
    const marks = new Set<string>();
    while (!marks.has("ended")) {
      this.#task.onProgress?.({ stage: this.#stage });
      const { value: line, done } = await this.#output.next();
      this.#task.signal?.throwIfAborted();
      if (done) throw await this.#failure();
      if (line.startsWith(`${MARK}\t`)) marks.add(line.slice(MARK.length + 1));
      else if (marks.size === 1 && marks.has("started")) rows.push(line);
      if (marks.has("started")) this.#stage = stage;
    }
    if (!marks.has("succeeded")) throw await this.#failure();
    this.#log = [];
    return rows;
  }

  /** How many tasks can run at once, as far as Spark knows now. Its plan for a range says so, without a job. */
  async cores(): Promise<number> {
    const plan = await this.run(this.#stage, "EXPLAIN SELECT * FROM range(1)");
    return Number(/splits=(\d+)/.exec(plan.join())?.[1] ?? 2);
  }

  async #failure(): Promise<SequelaError> {
    this.#process.kill();
    await this.#closed;
    if (this.#startError) {
      return new SequelaError("Spark was not found. Set SPARK_HOME to its folder, or put spark-sql on the PATH.");
    }
    const log = this.#log.join("\n");
    if (log.includes("Subprocess exited with status 127")) {
      return new SequelaError("Spark's executors have no node on their PATH. Install Node 26 or later on each.");
    }
    const telling = [/^\[[A-Z_.]+\]/, /Job aborted|^Exception in|^Error/, /ERROR/, /Exception/, /\S/];
    const cause = telling.map((pattern) => this.#log.find((line) => pattern.test(line))).find(Boolean);
    return new SequelaError(`Spark failed: ${cause?.slice(0, 600) ?? "it stopped without a message."}`);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#resources.disposeAsync();
  }
}
