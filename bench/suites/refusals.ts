import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import writeWorkbook from "write-excel-file/node";
import { condaEnvironment } from "../conda.ts";
import { printTable, type Row, scratch, sequela } from "../harness.ts";

const range = (length: number): number[] => [...Array(length).keys()];

function recordsFile(name: string, patients: number, codes: string[]): string {
  const rows = range(patients).flatMap((patient) => codes.map((code) => `${patient},${code}\n`));
  writeFileSync(scratch(name), `patient_id,code\n${rows.join("")}`);
  return scratch(name);
}

function timeRefusal(job: string, ...args: string[]): Row {
  const time = join(condaEnvironment("time"), "bin", "time");
  const { stderr } = spawnSync(time, ["--format=%U %S %M", ...sequela("mine", ...args)], { encoding: "utf8" });
  if (!/^error: /m.test(stderr)) throw new Error(`${job} was not refused:\n${stderr}`);
  const [user, system, kilobytes] = stderr.trim().split(/\s/).slice(-3).map(Number);
  return {
    Input: job,
    "CPU time": `${(user + system).toFixed(2)} s`,
    Memory: `${Math.round((kilobytes * 1024) / 1e6)} MB`,
  };
}

export async function run(): Promise<void> {
  const alike = recordsFile(
    "alike.csv",
    4,
    range(48).map((item) => `I${10 + item}`),
  );
  const codeOf = (item: number): string =>
    `${"ABCDEFGHIJ"[item % 10]}${String(Math.floor(item / 50)).padStart(2, "0")}.${Math.floor(item / 10) % 5}`;
  const long = recordsFile("long.csv", 1, range(5000).map(codeOf));
  const note = "x".repeat(32_000);
  const notes = range(100_000).map((patient) => [patient, "I10", note]);
  await writeWorkbook([["patient_id", "code", "note"], ...notes]).toFile(scratch("notes.xlsx"));
  printTable("Refusals", [
    timeRefusal("Four patients with the same 48 codes, at a count of 3", alike, "--min-count", "3"),
    timeRefusal("One patient with 5,000 codes, at a count of 1", long, "--group", "code", "--min-count", "1"),
    timeRefusal("A workbook of 1.4 MB that stands for 3 GB of text", scratch("notes.xlsx")),
  ]);
}
