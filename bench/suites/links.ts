import { formatTiming, printTable, publicFile, type Row, scratch, sequela, timeCommand, wanted } from "../harness.ts";
import { hospitalFile, shapeFile } from "../inputs.ts";

const meps = async (): Promise<string | undefined> => publicFile("meps-icd9/rounds.csv.gz");

const JOBS: Record<string, { input: () => Promise<string | undefined>; options?: string[] }> = {
  MEPS: { input: meps },
  "MEPS, every pair": { input: meps, options: ["--all"] },
  "MEPS, trajectories": { input: meps, options: ["--trajectories"] },
  "Synthetic hospital, 1M rows": { input: () => hospitalFile(1e6) },
  "Synthetic hospital, 1M rows, every pair": { input: () => hospitalFile(1e6), options: ["--all"] },
  "Synthetic hospital, 1M rows, within a year": { input: () => hospitalFile(1e6), options: ["--within", "1y"] },
  "Long histories, 1M rows": { input: () => shapeFile("long-histories", 1e6) },
  "Many codes, 1M rows": { input: () => shapeFile("many-codes", 1e6), options: ["--group", "code"] },
};

export async function run(): Promise<void> {
  const rows: Row[] = [];
  for (const [name, job] of Object.entries(JOBS)) {
    const input = wanted(name) && (await job.input());
    if (!input) continue;
    const timing = await timeCommand(sequela("links", input, ...(job.options ?? []), "-o", scratch("links.csv")));
    rows.push({
      Input: name,
      Listed: /Wrote ([\d,]+)/.exec(timing.stderr)?.[1],
      "Whole process": formatTiming(timing),
    });
  }
  printTable("Links", rows);
}
