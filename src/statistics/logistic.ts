import { solve } from "./linear-system.ts";

export function probabilityOf(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

export function logOddsOf(probability: number): number {
  return Math.log(probability / (1 - probability));
}

const MOST_ITERATIONS = 50;

/** The logistic regression of `happened` on one predictor, on top of any `offsets`. NaN where it has no solution. */
export function logisticLine(
  values: ArrayLike<number>,
  happened: ArrayLike<number>,
  { weights, offsets }: { weights?: ArrayLike<number>; offsets?: ArrayLike<number> } = {},
): { intercept: number; slope: number } {
  let [intercept, slope] = [0, 1];
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    let [gap, slopeGap, mass, moment, square] = [0, 0, 0, 0, 0];
    for (let i = 0; i < values.length; i++) {
      const [x, weight] = [values[i], weights ? weights[i] : 1];
      const chance = probabilityOf((offsets ? offsets[i] : 0) + intercept + slope * x);
      const spread = weight * chance * (1 - chance);
      gap += weight * (happened[i] - chance);
      slopeGap += weight * (happened[i] - chance) * x;
      mass += spread;
      moment += spread * x;
      square += spread * x * x;
    }
    const [up, steeper] = solve([mass, moment, moment, square], [gap, slopeGap]);
    if (Number.isNaN(up)) break;
    // Far from the solution, a whole step of Newton's overshoots.
    const share = Math.min(1, 1 / Math.abs(up + (steeper * moment) / mass), 0.5 / Math.abs(steeper));
    intercept += share * up;
    slope += share * steeper;
    if (Math.abs(up) + Math.abs(steeper) < 1e-5) return { intercept, slope };
  }
  return { intercept: Number.NaN, slope: Number.NaN };
}
