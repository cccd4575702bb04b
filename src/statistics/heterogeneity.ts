import { chiSquareP, type Estimate, Z_95 } from "./normal.ts";

/** The upper tail of a chi-square with any whole number of degrees of freedom, built up two at a time. */
export function chiSquareTail(statistic: number, freedom: number): number {
  const isOdd = freedom % 2 === 1;
  let tail = isOdd ? chiSquareP(statistic) : 0;
  let term = Math.exp(-statistic / 2) * (isOdd ? Math.sqrt((2 * statistic) / Math.PI) : 1);
  for (let k = isOdd ? 3 : 2; k <= freedom; k += 2) {
    tail += term;
    term *= statistic / k;
  }
  return Math.min(1, tail);
}

/** Cochran's test that independent ratios are all the same. NaN unless two of them have an interval. */
export function heterogeneityP(ratios: readonly Estimate[]): number {
  const usable = ratios.filter(({ value, high }) => high > value);
  if (usable.length < 2) return Number.NaN;
  const logs = usable.map(({ value }) => Math.log(value));
  const weights = usable.map(({ value, high }) => (Z_95 / Math.log(high / value)) ** 2);
  const weighted = (of: (log: number) => number): number => logs.reduce((sum, log, i) => sum + weights[i] * of(log), 0);
  const mean = weighted((log) => log) / weighted(() => 1);
  return chiSquareTail(
    weighted((log) => (log - mean) ** 2),
    usable.length - 1,
  );
}
