import { availableParallelism } from "node:os";
import type { PooledRiskRatios } from "../statistics/mantel-haenszel.ts";
import { alongside, startWorker } from "../support/workers.ts";
import { bucketsOf, runOfEach } from "./buckets.ts";
import type { Pairs, Search } from "./candidates.ts";
import { type Comparison, compareStrata } from "./compare-strata.ts";
import type { Steps } from "./steps.ts";

/** About a fifth of a second's work: for less, a thread is not worth starting. */
const LEAST_TABLES_A_THREAD = 30_000_000;
/** Each thread lays out every stratum for itself, so more would gain little. */
const MOST_THREADS = 8;

/** By item: the most tables that the pairs which lead to it can have. */
function tableCounts({ outcomes }: Steps, { starts }: Pairs, strata: number): Float64Array {
  return outcomes.map((count, to) => Math.min(count, strata) * (starts[to + 1] - starts[to]));
}

/** Gives each item to the thread with the least to do so far. */
function shareOut(tables: Float64Array, threads: number): Int32Array {
  const loads = new Array<number>(threads).fill(0);
  return Int32Array.from(tables, (count) => {
    const thread = loads.indexOf(Math.min(...loads));
    loads[thread] += count;
    return thread;
  });
}

async function compareInThreads(comparison: Comparison, threads: number, search: Search): Promise<void> {
  const workers = Array.from({ length: threads - 1 }, (_, i) => startWorker("links", { comparison, thread: i + 1 }));
  await alongside(workers, () => compareStrata(comparison, 0, search), search);
}

/** Adds these steps to the Mantel-Haenszel ratio of each pair. */
export async function adjustPairs(steps: Steps, pairs: Pairs, ratios: PooledRiskRatios, search: Search): Promise<void> {
  const strata = bucketsOf(steps.strata, steps.stratumCount);
  const tables = tableCounts(steps, pairs, strata.starts.length - 1);
  const worthStarting = Math.floor(tables.reduce((sum, count) => sum + count, 0) / LEAST_TABLES_A_THREAD);
  const threads = Math.max(1, Math.min(search.threads ?? availableParallelism(), worthStarting, MOST_THREADS));
  const [stepPatients, owners] = [runOfEach(steps.stepStarts), shareOut(tables, threads)];
  await compareInThreads({ steps, pairs, strata, stepPatients, owners, sums: ratios.sums }, threads, search);
}
