import { largest } from "../support/typed-arrays.ts";
import { type Estimate, Z_95 } from "./normal.ts";

/** Forecasts of one outcome, from the highest to the lowest. */
export interface Ranked {
  scores: Float64Array;
  happened: Uint8Array;
  patients: Int32Array;
}

/** Entry k has the outcomes among the k highest. Where that cuts a tie, it takes its share of the tie's. */
export function outcomesInTop({ scores, happened }: Ranked): Float64Array {
  const found = new Float64Array(scores.length + 1);
  for (let start = 0, end = 0; start < scores.length; start = end) {
    let outcomes = 0;
    for (; end < scores.length && scores[end] === scores[start]; end++) outcomes += happened[end];
    for (let i = start + 1; i <= end; i++) found[i] = found[start] + (outcomes * (i - start)) / (end - start);
  }
  return found;
}

/** The area under the ROC curve. Its interval is DeLong's, with each patient's forecasts taken together as Obuchowski does. */
export function auroc(ranked: Ranked, found: Float64Array = outcomesInTop(ranked)): Estimate {
  const { scores, happened, patients } = ranked;
  const positives = found[scores.length];
  const negatives = scores.length - positives;
  // By forecast: the share of the other kind that it is rightly ranked against.
  const placements = new Float64Array(scores.length);
  let area = 0;
  for (let start = 0, end = 0; start < scores.length; start = end) {
    while (end < scores.length && scores[end] === scores[start]) end++;
    const above = (found[start] + found[end]) / 2;
    const beaten = 1 - ((start + end) / 2 - above) / negatives;
    for (let i = start; i < end; i++) placements[i] = happened[i] ? beaten : above / positives;
    area += (found[end] - found[start]) * beaten;
  }
  const value = area / positives;
  const influences = new Float64Array(Math.max(0, largest(patients)) + 1);
  for (let i = 0; i < scores.length; i++)
    influences[patients[i]] += (placements[i] - value) / (happened[i] ? positives : negatives);
  const reach = Z_95 * Math.sqrt(influences.reduce((sum, each) => sum + each * each, 0));
  return { value, low: Math.max(0, value - reach), high: Math.min(1, value + reach) };
}
