export type Decimal = number | string;

/** An exact fraction, at least 0. Thresholds are these, since 0.28 * 25 > 7 in floats. */
export interface Ratio {
  numerator: bigint;
  denominator: bigint;
}

const DECIMAL = /^\+?(?=\.?\d)(\d{0,40})(?:\.(\d{0,40}))?(?:e([+-]?\d{1,3}))?\s*(%?)$/i;

export function isDecimal(value: Decimal): boolean {
  return DECIMAL.test(String(value).trim());
}

/** The decimal as written; a number is taken as its shortest spelling, so 0.1 is one tenth. */
export function ratioOf(decimal: Decimal): Ratio {
  const [, whole, fraction = "", exponent = "0", percent] = DECIMAL.exec(String(decimal).trim()) as string[];
  const shift = Number(exponent) - fraction.length - (percent ? 2 : 0);
  return {
    numerator: BigInt(whole + fraction) * 10n ** BigInt(Math.max(shift, 0)),
    denominator: 10n ** BigInt(Math.max(-shift, 0)),
  };
}

export function times({ numerator, denominator }: Ratio, factor: number): Ratio {
  return { numerator: numerator * BigInt(factor), denominator };
}

export function isLess(a: Ratio, b: Ratio): boolean {
  return a.numerator * b.denominator < b.numerator * a.denominator;
}

export function ceiling({ numerator, denominator }: Ratio): number {
  return Number((numerator + denominator - 1n) / denominator);
}

/** For a ratio whose denominator is a power of ten, as that of every decimal is. */
export function decimalPlaces({ denominator }: Ratio): number {
  return String(denominator).length - 1;
}

/** The float nearest to a decimal. */
export function approximate(decimal: Ratio): number {
  return Number(`${decimal.numerator}e-${decimalPlaces(decimal)}`);
}
