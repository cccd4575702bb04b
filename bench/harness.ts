import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { packageFile } from "../src/support/package-files.ts";
import { withCommas } from "../src/support/wording.ts";
import { condaEnvironment } from "./conda.ts";
import { SETTINGS } from "./settings.ts";

/** What a file in suites/ exports. */
export interface Suite {
  run(): Promise<void>;
  /** For a suite that takes many minutes. */
  onlyWhenNamed?: boolean;
}

/** A program and its arguments. */
export type Command = readonly string[];

export interface Timing {
  /** The median, for the whole process. */
  seconds: number;
  /** The highest resident memory of any run, in the process or its largest child. */
  megabytes: number;
  /** Of the last run. */
  stdout: string;
  stderr: string;
}

const DEFAULT_RUNS = 3;
const SCRATCH = mkdtempSync(join(tmpdir(), "bench-sequela-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));

/** A path in a folder that is removed when the benchmarks end. */
export function scratch(name: string): string {
  return join(SCRATCH, name);
}

/** The built command. */
export function sequela(...args: (string | number)[]): Command {
  return [process.execPath, packageFile("dist/cli.cjs"), ...args.map(String)];
}

/** Whether `--only` lets a job of this name run. */
export function wanted(job: string): boolean {
  return SETTINGS.only.test(job);
}

/** A path within the public data, if SEQUELA_DATA names its folder. */
export function publicFile(path: string): string | undefined {
  return process.env.SEQUELA_DATA ? join(process.env.SEQUELA_DATA, path) : undefined;
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Runs a command once, and throws with its standard error if it fails. */
export async function runCommand(command: Command): Promise<Timing> {
  const time = join(condaEnvironment("time"), "bin", "time");
  const memoryFile = scratch("peak-memory");
  const start = performance.now();
  const child = spawn(time, ["--format=%M", `--output=${memoryFile}`, ...command], {
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${command.join(" ")} failed:\n${stderr.slice(-4000)}`);
  return { seconds, megabytes: (Number(readFileSync(memoryFile, "utf8")) * 1024) / 1e6, stdout, stderr };
}

/** Times commands in turn, so that a change in the machine's load falls on all alike. */
export async function timeInTurn(commands: readonly Command[], runs = DEFAULT_RUNS): Promise<Timing[]> {
  const timings = commands.map((): Timing[] => []);
  for (let run = 0; run < (SETTINGS.runs ?? runs); run++) {
    for (const [i, command] of commands.entries()) timings[i].push(await runCommand(command));
  }
  return timings.map((each) => ({
    ...each[each.length - 1],
    seconds: median(each.map(({ seconds }) => seconds)),
    megabytes: Math.max(...each.map(({ megabytes }) => megabytes)),
  }));
}

export async function timeCommand(command: Command, runs = DEFAULT_RUNS): Promise<Timing> {
  return (await timeInTurn([command], runs))[0];
}

/** Times a call within this process: the median seconds, and the last result. */
export async function timeCall<T>(
  call: () => T | Promise<T>,
  runs = DEFAULT_RUNS,
): Promise<{ seconds: number; result: T }> {
  const times: number[] = [];
  for (;;) {
    const start = performance.now();
    const result = await call();
    times.push((performance.now() - start) / 1000);
    if (times.length >= (SETTINGS.runs ?? runs)) return { seconds: median(times), result };
  }
}

/** "12.3 s", "0.456 s", "7.89 ms". */
export function formatSeconds(seconds: number): string {
  if (seconds >= 100) return `${withCommas(Math.round(seconds))} s`;
  return seconds >= 0.1 ? `${seconds.toPrecision(3)} s` : `${(seconds * 1000).toPrecision(3)} ms`;
}

/** "1.23 s, 456 MB". */
export function formatTiming({ seconds, megabytes }: Timing): string {
  return `${formatSeconds(seconds)}, ${withCommas(Math.round(megabytes))} MB`;
}

export function formatRatio(ratio: number): string {
  return `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;
}

export type Row = Record<string, string | number | undefined>;

/** Prints a Markdown table with a column for each key. */
export function printTable(title: string, rows: readonly Row[]): void {
  if (rows.length === 0) return;
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const show = (cell: Row[string] = ""): string => (typeof cell === "number" ? withCommas(cell) : cell);
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((column) => show(row[column])))];
  const table = lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  console.log(`\n### ${title}\n\n${table}`);
  if (SETTINGS.record) record(title, table);
}

/** Replaces the table that follows `<!-- TITLE -->` on the page of figures. */
function record(title: string, table: string): void {
  const path = packageFile("docs/performance.md");
  const place = new RegExp(`(?<=<!-- ${RegExp.escape(title)} -->\\n)\\n*(?:\\|.*\\n)*`);
  writeFileSync(
    path,
    readFileSync(path, "utf8").replace(place, () => `\n${table}\n`),
  );
  execFileSync("npx", ["biome", "format", "--write", path], { stdio: "ignore" });
}
