import { publicFile, wanted } from "./harness.ts";
import { longTailFile, nhdsFile, unpackedFile } from "./inputs.ts";
import type { MiningJob } from "./peers.ts";

type Job = Omit<MiningJob, "input"> & { input: () => Promise<string | undefined> };

const JOBS: Record<string, Job> = {
  "Synthetic, 254,000 rows": { input: () => longTailFile(254_000), count: 13, confidence: 0.1 },
  "NHDS, full codes": { input: () => nhdsFile("codes"), count: 15, confidence: 0.1 },
  "NHDS, weighted categories": {
    input: () => nhdsFile("categories"),
    count: 14,
    confidence: 0.1,
    weights: publicFile("../answers/nhds-weights.csv"),
  },
  "Synthetic, 10M rows": { input: () => longTailFile(10_000_000), count: 426, confidence: 0.1 },
  "FIMI retail": { input: () => unpackedFile("fimi/retail.dat"), count: 9, confidence: 0.1 },
  "FIMI chess": { input: () => unpackedFile("fimi/chess.dat"), count: 2237, confidence: 0.9 },
  "FIMI mushroom": { input: () => unpackedFile("fimi/mushroom.dat"), count: 1625, confidence: 0.9 },
};

/** The jobs whose names match, and whose input is at hand. */
export async function* miningJobs(names = /./): AsyncGenerator<[name: string, MiningJob]> {
  for (const [name, job] of Object.entries(JOBS)) {
    const input = names.test(name) && wanted(name) && (await job.input());
    if (input) yield [name, { ...job, input }];
  }
}
