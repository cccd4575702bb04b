import { availableParallelism } from "node:os";
import { checkpoint, isTurnDue, type Task } from "../../support/task.ts";
import { sharedInts } from "../../support/typed-arrays.ts";
import type { Baskets } from "../baskets.ts";
import type { MiningOptions } from "../options.ts";
import { isAutomatic } from "../thresholds.ts";
import type { HelperThreads } from "./helper-threads.ts";
import { isHopeless } from "./hopeless.ts";
import { ItemsetTrie, TooManyResults } from "./itemset-trie.ts";
import type { SearchPlan } from "./plan.ts";
import { SEARCHES } from "./searches.ts";
import { NEXT_STEP, type SharedSearch, takeStep } from "./shared-search.ts";

/** A thread must start, and compile the search anew, so none is started for a search that is over sooner than this. */
const MILLISECONDS_ALONE = 200;
/** With this many diagnoses a search is sure to last, and a thread starts at once; with more threads, fewer will do. */
const SURELY_LONG = 3_000_000;
/** In order of weight a search takes longer, unless it is one of the short probes of an automatic threshold. */
const COST_OF_WEIGHTS = 3;

export function shareSearch(baskets: Baskets, plan: SearchPlan, algorithm: MiningOptions["algorithm"]): SharedSearch {
  return { algorithm, index: SEARCHES[algorithm].index(baskets, plan), plan, counters: sharedInts(2) };
}

async function startHelpers(count: number): Promise<HelperThreads> {
  return new (await import("./helper-threads.ts")).HelperThreads(count);
}

/** Every itemset that the plan needs. The rules made from them are the same for any algorithm and threads. */
export async function findItemsets(
  baskets: Baskets,
  plan: SearchPlan,
  options: MiningOptions & Task,
): Promise<ItemsetTrie> {
  if (isHopeless(baskets, plan)) throw new TooManyResults();
  const { stepper, stepsAreRanks } = SEARCHES[options.algorithm];
  const threads = stepsAreRanks ? Math.min(options.threads ?? Number.POSITIVE_INFINITY, availableParallelism()) : 1;
  const work = baskets.items.length * (plan.minWeightedCount > 0 && !isAutomatic(options) ? COST_OF_WEIGHTS : 1);
  // Threads start up while the baskets are indexed.
  let helpers = (threads - 1) * work >= SURELY_LONG ? await startHelpers(threads - 1) : undefined;
  try {
    const search = shareSearch(baskets, plan, options.algorithm);
    helpers?.join(search);
    const trie = new ItemsetTrie(plan);
    const run = stepper(search.index, plan, trie);
    const helpTime = performance.now() + MILLISECONDS_ALONE;
    for (let step = takeStep(search); step >= 0; step = takeStep(search)) {
      if (!helpers && threads > 1 && performance.now() >= helpTime) {
        helpers = await startHelpers(threads - 1);
        helpers.join(search);
      }
      run(step);
      if (isTurnDue()) await checkpoint(options, "Mining", Math.min(1, search.counters[NEXT_STEP] / plan.items.length));
    }
    if (helpers?.started) await helpers.addFindings(trie);
    return trie;
  } finally {
    helpers?.stop();
  }
}
