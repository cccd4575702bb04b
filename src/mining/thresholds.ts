import {
  approximate,
  ceiling,
  type Decimal,
  decimalPlaces,
  isLess,
  type Ratio,
  ratioOf,
  times,
} from "../support/ratio.ts";
import type { MiningOptions } from "./options.ts";

/** What an itemset and a rule must reach, exactly. */
export interface Thresholds {
  minCount: number;
  minWeightedCount: Ratio;
  minConfidence: Ratio;
}

export const DEFAULT_CONFIDENCE = 0.1;
export const ZERO = ratioOf(0);

/** Floats that differ by more than this share are ordered as their exact values are. */
export const FLOAT_DOUBT = 1e-11;

type CountThresholds = Partial<Record<"pairs" | `min${"" | "Weighted"}${"Count" | "Support"}`, unknown>>;

/** Whether Sequela is to choose the threshold, since none on count or support is given. */
export function isAutomatic({
  pairs,
  minCount,
  minSupport,
  minWeightedCount,
  minWeightedSupport,
}: CountThresholds): boolean {
  return !pairs && (minCount ?? minSupport ?? minWeightedCount ?? minWeightedSupport) === undefined;
}

/** The strictest of the thresholds given, as counts among `basketCount` baskets. */
export function thresholdsOf(options: MiningOptions, basketCount: number): Thresholds {
  const { minSupport, minWeightedCount = 0, minWeightedSupport } = options;
  const { minConfidence = options.pairs ? 0 : DEFAULT_CONFIDENCE } = options;
  const { minCount = options.pairs ? 0 : 1 } = options;
  const asCount = (support: Decimal = 0): Ratio => times(ratioOf(support), basketCount);
  const [byCount, bySupport] = [ratioOf(minWeightedCount), asCount(minWeightedSupport)];
  return {
    minCount: Math.max(minCount, ceiling(asCount(minSupport))),
    minWeightedCount: isLess(byCount, bySupport) ? bySupport : byCount,
    minConfidence: ratioOf(minConfidence),
  };
}

/** Tests count / antecedent count ≥ a confidence, exactly. */
export class ConfidenceTest {
  private readonly exact: Ratio;
  private readonly float: number;

  constructor(minConfidence: Ratio) {
    this.exact = minConfidence;
    this.float = approximate(minConfidence);
  }

  passes(count: number, antecedentCount: number): boolean {
    const margin = count - this.float * antecedentCount;
    if (Math.abs(margin) > count * FLOAT_DOUBT) return margin > 0;
    return BigInt(count) * this.exact.denominator >= BigInt(antecedentCount) * this.exact.numerator;
  }
}

/** Tests count × mean weight ≥ a weighted count, exactly. */
export class WeightedCountTest {
  private readonly exact: Ratio;
  private readonly float: number;
  private readonly weights: Float64Array;
  /** The weights as whole multiples of one over `denominator`, made at the first tie. */
  private scaled?: { numerators: bigint[]; denominator: bigint };

  constructor(minWeightedCount: Ratio, weights: Float64Array) {
    this.exact = minWeightedCount;
    this.float = approximate(minWeightedCount);
    this.weights = weights;
  }

  /** For the itemset `items[0..length)`, whose weights sum to about `weightSum`. */
  passes(count: number, items: Int32Array, length: number, weightSum: number): boolean {
    const needed = this.float * length;
    const margin = count * weightSum - needed;
    return Math.abs(margin) >= needed * FLOAT_DOUBT ? margin >= 0 : this.passesExactly(count, items, length);
  }

  private passesExactly(count: number, items: Int32Array, length: number): boolean {
    this.scaled ??= onCommonDenominator(this.weights);
    let sum = 0n;
    for (let i = 0; i < length; i++) sum += this.scaled.numerators[items[i]];
    return !isLess(
      { numerator: sum * BigInt(count), denominator: this.scaled.denominator * BigInt(length) },
      this.exact,
    );
  }
}

function onCommonDenominator(weights: Float64Array): { numerators: bigint[]; denominator: bigint } {
  const ratios = Array.from(weights, (weight) => ratioOf(weight));
  const denominator = 10n ** BigInt(ratios.reduce((most, each) => Math.max(most, decimalPlaces(each)), 0));
  return { numerators: ratios.map((each) => each.numerator * (denominator / each.denominator)), denominator };
}
