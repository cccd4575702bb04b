import { type FollowUp, NO_DAY } from "../cohort/cohort.ts";
import type { Task } from "../support/task.ts";
import { bucketsOf, runOfEach } from "./buckets.ts";
import type { Pairs } from "./candidates.ts";
import { eachOutcome } from "./compare-strata.ts";
import type { Episodes } from "./episodes.ts";
import { visitBand } from "./step-strata.ts";
import type { Steps } from "./steps.ts";
import { type OnsetWeight, Stratum } from "./stratum.ts";

/**
 * An onset also stands for those that were missed because follow-up had ended: its weight is the inverse of the share of
 * steps that could be followed for so long. That share is worked out by visit number, since later visits are nearer the end.
 */
export function censoringWeights(episodes: Episodes, steps: Steps, days: number): OnsetWeight {
  const { cohort, episodeStarts, episodeOf, firstVisits, lastVisits } = episodes;
  const { from, until, untilIfAlive } = cohort.followUp as FollowUp;
  const visitDays = cohort.days as Int32Array;
  const patients = runOfEach(steps.stepStarts);
  const rowOf = (step: number): number =>
    visitBand(steps.episodes[step] - episodeStarts[patients[step]] + 1) * (days + 1);
  const followed = new Float64Array((visitBand(NO_DAY) + 1) * (days + 1));
  for (let step = 0; step < patients.length; step++) {
    const visit = lastVisits[steps.episodes[step]];
    const end = untilIfAlive[visit] === NO_DAY ? until[visit] : untilIfAlive[visit];
    followed[rowOf(step) + Math.min(days, end - from[visit])]++;
  }
  for (let cell = followed.length - 1; cell > 0; cell--)
    if (cell % (days + 1) > 0) followed[cell - 1] += followed[cell];
  return (step, record) => {
    const day = visitDays[firstVisits[episodeOf[record]]] - from[lastVisits[steps.episodes[step]]];
    return followed[rowOf(step)] / followed[rowOf(step) + day];
  };
}

/** For each pair, the cases that its exposed steps would have had at the risk of the steps without A in their strata. */
export async function expectedCases(
  steps: Steps,
  pairs: Pairs,
  task: Task,
  weightOf?: OnsetWeight,
): Promise<Float64Array> {
  const expected = new Float64Array(pairs.from.length);
  const stratum = new Stratum(steps, runOfEach(steps.stepStarts), weightOf);
  const { places, held, atRisk, cases, expiredMarks } = stratum;

  function addStratum(to: number): void {
    const freeOfB = stratum.time - held[places[to]];
    const onsets = stratum.focusOn(to);
    for (let pair = pairs.starts[to]; pair < pairs.starts[to + 1]; pair++) {
      const known = places[pairs.from[pair]];
      if (known === 0) continue;
      const exposed = atRisk[known] - (expiredMarks === 0 ? 0 : atRisk[places[pairs.from[pair] + expiredMarks]]);
      const without = freeOfB - atRisk[known];
      // Where everyone has A, their own risk stands in, which never makes a link look stronger.
      expected[pair] += exposed * (without > 0 ? Math.max(0, onsets - cases[known]) / without : onsets / freeOfB);
    }
  }

  await eachOutcome(stratum, bucketsOf(steps.strata, steps.stratumCount), pairs, addStratum, task);
  return expected;
}
