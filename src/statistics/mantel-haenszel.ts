// Each class pools the 2×2 tables of several strata: a has both, b has A only, c has B only and d has neither.
// Zero cells within a stratum need no correction. A ratio or p is NaN where no stratum compares anything.
import { chiSquareP, type Estimate, ratioEstimate } from "./normal.ts";
import { divergence } from "./stirling.ts";

/** The Mantel-Haenszel odds ratio, with the interval of Robins, Breslow and Greenland. If 0 or infinite it has none. */
export class PooledOddsRatio {
  private concordant = 0;
  private discordant = 0;
  private concordantSpread = 0;
  private mixedSpread = 0;
  private discordantSpread = 0;

  add(a: number, b: number, c: number, d: number): void {
    if (a + b + c + d === 0) return;
    const share = 1 / (a + b + c + d);
    const concordant = a * d * share;
    const discordant = b * c * share;
    this.concordant += concordant;
    this.discordant += discordant;
    this.concordantSpread += (a + d) * share * concordant;
    this.mixedSpread += (a + d) * share * discordant + (b + c) * share * concordant;
    this.discordantSpread += (b + c) * share * discordant;
  }

  estimate(): Estimate {
    const { concordant, discordant } = this;
    const twiceVariance =
      this.concordantSpread / concordant ** 2 +
      this.mixedSpread / (concordant * discordant) +
      this.discordantSpread / discordant ** 2;
    return ratioEstimate(concordant / discordant, twiceVariance / 2);
  }
}

const WITH_A = 0;
const WITHOUT_A = 1;
const SPREAD = 2;
const NULL_VARIANCE = 3;
const CASES = 4;
const SUMS = 5;

/** Many Mantel-Haenszel risk or rate ratios in one flat buffer, with the interval of Greenland and Robins. */
export class PooledRiskRatios {
  readonly sums: Float64Array;

  /** Given the `sums` of another thread's ratios in place of a size, it adds to those. */
  constructor(size: number | Float64Array) {
    this.sums = typeof size === "number" ? new Float64Array(new SharedArrayBuffer(size * SUMS * 8)) : size;
  }

  add(index: number, a: number, b: number, c: number, d: number): void {
    const total = a + b + c + d;
    const { sums } = this;
    const at = index * SUMS;
    sums[at + CASES] += a;
    if (total < 2) return;
    const share = 1 / total;
    const exposed = (a + b) * share;
    const margins = exposed * (c + d) * share * (a + c);
    sums[at + WITH_A] += a * share * (c + d);
    sums[at + WITHOUT_A] += c * exposed;
    sums[at + SPREAD] += margins - a * share * c;
    sums[at + NULL_VARIANCE] += (margins * (b + d)) / (total - 1);
  }

  /** A table of person-time: `a` cases with A and `c` without, where `exposed` is the share of the time with A. */
  addRates(index: number, a: number, c: number, exposed: number): void {
    const { sums } = this;
    const at = index * SUMS;
    const margins = exposed * (1 - exposed) * (a + c);
    sums[at + CASES] += a;
    sums[at + WITH_A] += a * (1 - exposed);
    sums[at + WITHOUT_A] += c * exposed;
    sums[at + SPREAD] += margins;
    sums[at + NULL_VARIANCE] += margins;
  }

  /**
   * `add` for the commonest table, in which `a` is 0, with no division: `exposed` is the share of the table with A, and
   * `depletion` is (b + d) / (total - 1), which many tables have in common, or 1 for person-time.
   */
  addWithoutExposedCase(index: number, exposed: number, c: number, depletion: number): void {
    const { sums } = this;
    const at = index * SUMS;
    const margins = exposed * (1 - exposed) * c;
    sums[at + WITHOUT_A] += c * exposed;
    sums[at + SPREAD] += margins;
    sums[at + NULL_VARIANCE] += margins * depletion;
  }

  /** The sum of every `a`. */
  cases(index: number): number {
    return this.sums[index * SUMS + CASES];
  }

  /** False also for strata in which everyone is a case, which would give a ratio of 1 with no uncertainty at all. */
  compares(index: number): boolean {
    return this.sums[index * SUMS + NULL_VARIANCE] !== 0;
  }

  /** Where one side has no case to compare, half a case is added to each, so that the ratio and its limits are finite. */
  estimate(index: number): Estimate {
    if (!this.compares(index)) return ratioEstimate(Number.NaN, 0);
    let withA = this.sums[index * SUMS + WITH_A];
    let withoutA = this.sums[index * SUMS + WITHOUT_A];
    let spread = this.sums[index * SUMS + SPREAD];
    if (withA === 0 || withoutA === 0) {
      const exposed = withoutA === 0 ? spread / withA : 1 - spread / withoutA;
      withA += (1 - exposed) / 2;
      withoutA += exposed / 2;
      spread += exposed * (1 - exposed);
    }
    return ratioEstimate(withA / withoutA, Math.max(0, spread) / (withA * withoutA));
  }

  /**
   * The two-sided test of the cases against the number that the strata's margins lead one to
   * expect. It has the mean and variance of the Cochran-Mantel-Haenszel test but measures the distance by deviance,
   * since a squared distance makes 11 cases against 3 expected look a hundred times rarer than they are.
   */
  pValue(index: number): number {
    if (!this.compares(index)) return Number.NaN;
    const cases = this.cases(index);
    const variance = this.sums[index * SUMS + NULL_VARIANCE];
    const excess = this.sums[index * SUMS + WITH_A] - this.sums[index * SUMS + WITHOUT_A];
    const deviance = 2 * Math.max(0, divergence(cases, excess) - excess);
    return chiSquareP((deviance * (cases - excess)) / variance);
  }
}
