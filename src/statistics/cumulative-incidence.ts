/** How follow-up ended on each day. Everyone who leaves on a day, for whatever reason, was at risk on it. */
export const ENDING = { censored: 0, outcome: 1, death: 2 } as const;
export const ENDINGS = 3;

/**
 * The Aalen-Johansen estimate of the risk of the outcome by each day from 0 to `days`, with death competing. `endings`
 * counts patients, or sums their weights, by day and then by ENDING; `patients` includes those followed for longer.
 * Once nobody is left in follow-up, the risk is NaN, unless everyone's fate is known.
 */
export function cumulativeIncidence(
  endings: ArrayLike<number>,
  patients: number,
  days: number,
  risks: Float64Array = new Float64Array(days + 1),
): Float64Array {
  const nobody = patients * 1e-12;
  let atRisk = patients;
  let eventFree = 1;
  let risk = 0;
  for (let day = 0, at = 0; day <= days; day++, at += ENDINGS) {
    if (atRisk <= nobody) return risks.fill(eventFree < 1e-9 ? risk : Number.NaN, day);
    const outcomes = endings[at + ENDING.outcome];
    const events = outcomes + endings[at + ENDING.death];
    if (events > 0) {
      risk += (eventFree * outcomes) / atRisk;
      eventFree *= 1 - events / atRisk;
    }
    atRisk -= events + endings[at + ENDING.censored];
    risks[day] = risk;
  }
  return risks;
}
