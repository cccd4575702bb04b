import { PooledRiskRatios } from "../statistics/mantel-haenszel.ts";
import { checkpoint, isTurnDue, type Task } from "../support/task.ts";
import type { Buckets } from "./buckets.ts";
import type { Pairs } from "./candidates.ts";
import type { Steps } from "./steps.ts";
import { Stratum } from "./stratum.ts";

/** What each thread is given. All the pairs that lead to one B are one thread's, so their sums never depend on another. */
export interface Comparison {
  steps: Steps;
  pairs: Pairs;
  /** The steps of each stratum, and the patient of each step. */
  strata: Buckets;
  stepPatients: Int32Array;
  /** By item: the thread that takes it as a B. */
  owners: Int32Array;
  sums: Float64Array;
}

/** Adds the stratum's table to each pair that leads to B. Steps in which A had expired are on neither side. */
function addTables(
  stratum: Stratum,
  { starts, from }: Pairs,
  to: number,
  isRate: boolean,
  ratios: PooledRiskRatios,
): void {
  const { places, held, atRisk, cases, expiredMarks } = stratum;
  const freeOfB = stratum.time - held[places[to]];
  const onsets = stratum.focusOn(to);
  const depletion = isRate || freeOfB < 2 ? 1 : (freeOfB - onsets) / (freeOfB - 1);
  for (let pair = starts[to], end = starts[to + 1]; pair < end; pair++) {
    const known = places[from[pair]];
    if (known === 0) continue;
    const expired = expiredMarks === 0 ? 0 : places[from[pair] + expiredMarks];
    const withA = atRisk[known];
    if (expired === 0 && cases[known] === 0) {
      ratios.addWithoutExposedCase(pair, withA / freeOfB, onsets, depletion);
      continue;
    }
    const exposed = withA - atRisk[expired];
    const a = cases[known] - cases[expired];
    const c = onsets - cases[known];
    if (!isRate) ratios.add(pair, a, exposed - a, c, freeOfB - withA - c);
    else if (exposed > 0) ratios.addRates(pair, a, c, exposed / (freeOfB - atRisk[expired]));
  }
}

/** Calls `visit` for each stratum, and each B of some pair that arose in it. */
export async function eachOutcome(
  stratum: Stratum,
  { starts, members }: Buckets,
  pairs: Pairs,
  visit: (to: number) => void,
  task: Task,
): Promise<void> {
  for (let index = 0; index + 1 < starts.length; index++) {
    stratum.load(members.subarray(starts[index], starts[index + 1]));
    for (let i = 0; i < stratum.arisen.length; i++) {
      if (i % 64 === 0 && isTurnDue())
        await checkpoint(task, "Comparing similar patients", starts[index] / members.length);
      const to = stratum.arisen[i];
      if (pairs.starts[to] < pairs.starts[to + 1]) visit(to);
    }
  }
}

/** Pools every stratum's tables for one thread's pairs. A stratum in which B never arose adds nothing to them. */
export function compareStrata(comparison: Comparison, thread: number, task: Task): Promise<void> {
  const { steps, pairs, strata, stepPatients, owners } = comparison;
  const ratios = new PooledRiskRatios(comparison.sums);
  const stratum = new Stratum(steps, stepPatients);
  const isRate = steps.lengths !== undefined;
  const addOwn = (to: number): void => {
    if (owners[to] === thread) addTables(stratum, pairs, to, isRate, ratios);
  };
  return eachOutcome(stratum, strata, pairs, addOwn, task);
}
