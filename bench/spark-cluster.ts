import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { deferUntilExit, privateFolder } from "../src/support/temporary.ts";
import { condaEnvironment } from "./conda.ts";

/** A standalone Spark on loopback, whose one worker gives each application two executor processes of one core. */
export interface SparkCluster extends AsyncDisposable {
  /** Spark's folder. */
  home: string;
  master: string;
  /** What every application on it must be given, as KEY=VALUE. */
  settings: string[];
  /** The process ids of the executors that are running now. */
  executors(): number[];
}

const LOOPBACK = "127.0.0.1";

/** Installs Spark if need be, points this process and its children to it, and gives its folder. */
export function useSpark(): string {
  const environment = condaEnvironment("spark");
  const python = join(environment, "bin", "python");
  const home = execFileSync(python, [join(environment, "bin", "find_spark_home.py")], { encoding: "utf8" }).trim();
  Object.assign(process.env, {
    SPARK_HOME: home,
    JAVA_HOME: join(environment, "lib", "jvm"),
    PYSPARK_PYTHON: python,
    SPARK_LOCAL_IP: LOOPBACK,
    SPARK_SCALA_VERSION: "2.13",
  });
  return home;
}

/** The first match in a daemon's log. */
function logged(daemon: ChildProcess, pattern: RegExp): Promise<string> {
  const lines: string[] = [];
  return new Promise((resolve, reject) => {
    createInterface({ input: daemon.stderr as NodeJS.ReadableStream }).on("line", (line) => {
      lines.push(line);
      const match = pattern.exec(line);
      if (match) resolve(match[0]);
    });
    daemon.on("close", () => reject(new Error(`Spark did not start:\n${lines.join("\n")}`)));
  });
}

export function childrenOf(pid: number | undefined): number[] {
  const processes = execFileSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).trim().split("\n");
  return processes
    .map((line) => line.trim().split(/\s+/).map(Number))
    .flatMap(([child, parent]) => (parent === pid ? [child] : []));
}

export async function startSparkCluster(executorMemory: string): Promise<SparkCluster> {
  const home = useSpark();
  await using stack = new AsyncDisposableStack();
  const folder = stack.use(privateFolder()).path;
  const start = (name: string, ...args: string[]): ChildProcess => {
    // A daemon's own status page cannot be turned off, but it too is bound to loopback. The REST port can.
    const SPARK_DAEMON_JAVA_OPTS = "-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false";
    const daemon = spawn(
      join(home, "bin", "spark-class"),
      [`org.apache.spark.deploy.${name}`, "--host", LOOPBACK, "--port", "0", "--webui-port", "0", ...args],
      {
        stdio: ["ignore", "ignore", "pipe"],
        env: { ...process.env, SPARK_DAEMON_JAVA_OPTS, SPARK_LOCAL_DIRS: folder },
      },
    );
    const closed = once(daemon, "close");
    stack.defer(async () => void (await closed));
    stack.use(deferUntilExit(() => daemon.kill()));
    return daemon;
  };
  const master = await logged(start("master.Master"), /spark:\/\/127\.0\.0\.1:\d+/);
  const worker = start("worker.Worker", "--cores", "2", "--memory", "16g", "--work-dir", folder, master);
  await logged(worker, /Successfully registered/);
  const settings = [
    "spark.executor.cores=1",
    `spark.executor.memory=${executorMemory}`,
    `spark.driver.host=${LOOPBACK}`,
    "spark.ui.enabled=false",
  ];
  const running = stack.move();
  return {
    home,
    master,
    settings,
    executors: () => childrenOf(worker.pid),
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}

/** What makes `sequela mine` run on the cluster. */
export function sparkArguments({ master, settings }: SparkCluster): string[] {
  return ["--engine", "spark", "--master", master, ...settings.flatMap((setting) => ["--spark-conf", setting])];
}
