import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fisherP, signTestP } from "../../src/statistics/exact-tests.ts";
import { benjaminiHochberg } from "../../src/statistics/false-discovery.ts";
import { PooledOddsRatio, PooledRiskRatios } from "../../src/statistics/mantel-haenszel.ts";
import { median } from "../../src/statistics/median.ts";
import { chiSquareP } from "../../src/statistics/normal.ts";
import * as twoByTwo from "../../src/statistics/two-by-two.ts";
import { wilsonInterval } from "../../src/statistics/wilson.ts";

const { chiSquare, oddsRatio, oddsRatioHigh, oddsRatioLow, phi, riskRatio, riskRatioHigh, riskRatioLow } = twoByTwo;
const expectDigits = (value: number, reference: number, digits = 8) => expect(value / reference).toBeCloseTo(1, digits);

describe("a 2×2 table", () => {
  test("gives the measures of the textbook formulas", () => {
    const table = [50, 30, 20, 40] as const;
    expectDigits(oddsRatio(...table), 10 / 3);
    expectDigits(oddsRatioLow(...table), 1.6523, 3);
    expectDigits(oddsRatioHigh(...table), 6.7247, 3);
    expectDigits(riskRatio(...table), 1.875);
    expectDigits(riskRatioLow(...table), 1.2619, 3);
    expectDigits(riskRatioHigh(...table), 2.786, 3);
    expectDigits(chiSquare(...table), 35 / 3);
    expectDigits(phi(30, 50, 40, 20), -Math.sqrt(1 / 12));
  });

  test("with a zero cell gets a half in every cell", () => {
    expectDigits(oddsRatio(0, 10, 5, 20), (0.5 * 20.5) / (10.5 * 5.5));
    expectDigits(riskRatio(4, 6, 0, 20), 4.5 / 11 / (0.5 / 21));
    expect(riskRatio(10, 0, 5, 15)).toBe(4);
  });

  test("with an empty row or column has no measure and p = 1", () => {
    for (const [a, b, c, d] of [
      [5, 0, 7, 0],
      [0, 5, 0, 7],
      [5, 7, 0, 0],
      [0, 0, 5, 7],
      [0, 0, 0, 0],
    ]) {
      for (const measure of Object.values(twoByTwo)) expect(measure(a, b, c, d)).toBeNaN();
      expect(fisherP(a, b, c, d)).toBe(1);
    }
  });
});

describe("exact tests", () => {
  function choose(n: number, k: number) {
    let ways = 1n;
    for (let i = 1; i <= k; i++) ways = (ways * BigInt(n - k + i)) / BigInt(i);
    return k > n ? 0n : ways;
  }

  test("Fisher's p equals the sum over all tables in whole numbers, ties included", async () => {
    const cell = fc.oneof(fc.nat(5), fc.nat(120));
    const property = fc.property(cell, cell, cell, cell, fc.boolean(), (a, b, c, other, isSymmetric) => {
      const d = isSymmetric ? Math.max(0, a + b - c) : other;
      const ways = Array.from({ length: a + c + 1 }, (_, k) => choose(a + b, k) * choose(c + d, a + c - k));
      const tail = ways.filter((each) => each <= ways[a]).reduce((sum, each) => sum + each);
      expectDigits(fisherP(a, b, c, d), Number(tail) / Number(choose(a + b + c + d, a + c)), 10);
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });

  // Computed with SciPy.
  test.each([
    [0, 30_000, 3000, 118_551, 3.643511995427696e-291],
    [600, 9400, 1000, 140_551, 1.8306909317830413e-286],
    [2_600_000, 7_400_000, 23_350_000, 66_650_000, 1.4394615623980115e-4],
    [5300, 94_700, 4_994_700, 94_905_300, 1.5673360751078523e-5],
    [25_000_000, 25_000_000, 24_990_000, 25_010_000, 0.045521860022863],
  ])("Fisher's p is right far into the tail and at 100 million: %d %d %d %d", (a, b, c, d, p) => {
    expectDigits(fisherP(a, b, c, d), p, 7);
  });

  test("a p below the smallest number is 0", () => expect(fisherP(1808, 25_841, 227, 123_675)).toBe(0));

  test("the sign test doubles the binomial tail", () => {
    expectDigits(signTestP(11, 0), 2 / 2 ** 11);
    expectDigits(signTestP(2, 8), (2 * 56) / 2 ** 10);
    expectDigits(signTestP(900, 10), 2.386026047926643e-251);
    expect(signTestP(0, 0)).toBe(1);
  });
});

test.each([
  [0.5, 0.47950012218695337],
  [8.9, 0.0028517065596922113],
  [9.1, 0.0025560949482294113],
  [1300, 1.1303728441493301e-284],
])("the chi-square tail at %d is SciPy's", (statistic, p) => expectDigits(chiSquareP(statistic), p, 11));

test("q-values allow for a family larger than the list", () => {
  const rounded = (qValues: Float64Array) => Array.from(qValues, (q) => Number(q.toFixed(10)));
  expect(rounded(benjaminiHochberg([0.01, 0.04, 0.03, 0.03, 0.5], 8))).toEqual([0.08, 0.08, 0.08, 0.08, 0.8]);
  expect(rounded(benjaminiHochberg([0.9, Number.NaN, 0.001, 0], 10))).toEqual([1, Number.NaN, 0.005, 0]);
  expect(rounded(benjaminiHochberg([0, 0.1], Number.POSITIVE_INFINITY))).toEqual([0, 1]);
});

describe("Mantel-Haenszel", () => {
  const STRATA = [
    [8, 98, 5, 115],
    [22, 76, 16, 69],
    [0, 0, 0, 0],
    [1, 0, 0, 0],
  ] as const;

  test("the odds ratio and its interval are R's", () => {
    const pooled = new PooledOddsRatio();
    for (const table of STRATA) pooled.add(...table);
    const { value, low, high } = pooled.estimate();
    expectDigits(value, 1.4031485434);
    expectDigits(low, 0.7625151681);
    expectDigits(high, 2.5820153057);
  });

  test("the risk ratio pools the strata, and its test is R's deviance with the Mantel-Haenszel variance", () => {
    const pooled = new PooledRiskRatios(2);
    for (const table of STRATA) pooled.add(1, ...table);
    const { value, low, high } = pooled.estimate(1);
    expect([value, low, high].map((each) => each.toFixed(2))).toEqual(["1.33", "0.80", "2.20"]);
    const compared = new PooledRiskRatios(1);
    for (const table of STRATA.slice(0, 3)) compared.add(0, ...table);
    expectDigits(compared.pValue(0), 0.285363605254);
    expect(pooled.cases(1)).toBe(31);
  });

  test("strata in which everyone is a case give no risk ratio", () => {
    const pooled = new PooledRiskRatios(1);
    pooled.add(0, 3, 0, 2, 0);
    expect(pooled.estimate(0)).toEqual({ value: Number.NaN, low: Number.NaN, high: Number.NaN });
  });

  test("in one stratum the risk ratio is the crude one, and the test of few cases is near Fisher's", () => {
    const table = [11, 989, 289, 98_711] as const;
    const pooled = new PooledRiskRatios(1);
    pooled.add(0, ...table);
    expectDigits(pooled.estimate(0).low, riskRatioLow(...table));
    expectDigits(pooled.pValue(0), 0.000356111902413);
    expectDigits(fisherP(...table), 0.0002571313, 6);
    expect(chiSquareP(chiSquare(...table))).toBeLessThan(fisherP(...table) / 50);
  });
});

test("Wilson's interval is SciPy's, and reaches 0 and 1 exactly", () => {
  expectDigits(wilsonInterval(81, 263).low, 0.2552885198782742);
  expectDigits(wilsonInterval(81, 263).high, 0.36620957698280004);
  expect([wilsonInterval(0, 7).low, wilsonInterval(7, 7).high]).toEqual([0, 1]);
});

test("the median of a run is that of sorting it", async () => {
  const property = fc.property(fc.array(fc.nat(20), { minLength: 1, maxLength: 60, size: "max" }), (values) => {
    const sorted = values.toSorted((a, b) => a - b);
    const expected = (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
    expect(median(Int32Array.of(99, ...values, -1), 1, values.length + 1)).toBe(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
