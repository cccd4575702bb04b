import { logOddsOf, probabilityOf } from "../statistics/logistic.ts";
import { Shortlist } from "./shortlist.ts";

/** The log-odds of each disease for one history. No score exceeds its ceiling. */
export interface Scores {
  readonly ceilings: Float64Array;
  baseline(disease: number): number;
  score(disease: number): number;
}

export function highestBaselines(scorer: Scores, eligible: Uint8Array, top: number): number[] {
  const list = new Shortlist(top);
  for (let disease = 0; disease < eligible.length; disease++) {
    if (eligible[disease]) list.offer(disease, scorer.baseline(disease));
  }
  return list.items;
}

export function highestScores(scorer: Scores, eligible: Uint8Array, top: number): number[] {
  const { ceilings } = scorer;
  const list = new Shortlist(top);
  for (let disease = 0; disease < eligible.length; disease++) {
    if (ceilings[disease] >= list.bar && eligible[disease]) list.offer(disease, scorer.score(disease));
  }
  return list.items;
}

export function highestExcesses(scorer: Scores, eligible: Uint8Array, top: number): number[] {
  const { ceilings } = scorer;
  const list = new Shortlist(top, 0);
  // No excess is greater than its probability.
  let leastScore = Number.NEGATIVE_INFINITY;
  for (let disease = 0; disease < eligible.length; disease++) {
    if (ceilings[disease] < leastScore || !eligible[disease]) continue;
    list.offer(disease, probabilityOf(scorer.score(disease)) - probabilityOf(scorer.baseline(disease)));
    leastScore = logOddsOf(list.bar);
  }
  return list.items;
}
