import { ROLES } from "./features.ts";

/**
 * The log-odds of B is its baseline, plus an adjustment for the circumstances, plus one term for each disease A of the
 * history. That term is the rule's own coefficient plus Σ antecedents[A] × emphasis × consequents[B] over a few factors,
 * through which related diseases share strength. The emphasis depends on the circumstances, never on other diseases.
 */
export interface Coefficients<Values = Float64Array> {
  /** A multiple of 4. */
  factors: number;
  /** By group, then disease. */
  baselines: Values;
  /** By disease. */
  biases: Values;
  /** By rule, then role. */
  rules: Values;
  /** By disease, then role, then factor. */
  antecedents: Values;
  /** By disease, then factor. */
  consequents: Values;
  /** By circumstance: added for every disease. */
  shifts: Values;
  /** By circumstance, then factor: what it says by itself, and how it changes the emphasis from 1. */
  circumstances: Values;
  emphases: Values;
}

type Table = Exclude<keyof Coefficients, "factors">;

function mapTables<From, To>(from: Coefficients<From>, convert: (values: From, table: Table) => To): Coefficients<To> {
  const { factors, ...tables } = from;
  const converted = Object.entries(tables).map(([table, values]) => [table, convert(values, table as Table)]);
  return { factors, ...Object.fromEntries(converted) };
}

/** All zero, and as yet without rules. */
export function blankCoefficients(
  baselines: Float64Array,
  diseases: number,
  circumstances: number,
  factors: number,
): Coefficients {
  return {
    factors,
    baselines,
    biases: new Float64Array(diseases),
    rules: new Float64Array(0),
    antecedents: new Float64Array(diseases * ROLES * factors),
    consequents: new Float64Array(diseases * factors),
    shifts: new Float64Array(circumstances),
    circumstances: new Float64Array(circumstances * factors),
    emphases: new Float64Array(circumstances * factors),
  };
}

const BY_FACTOR: readonly Table[] = ["antecedents", "consequents", "circumstances", "emphases"];

/** The one model whose log-odds are the mean of the members': their factors side by side, and the rest averaged. */
export function meanCoefficients(members: readonly Coefficients[]): Coefficients {
  const { factors } = members[0];
  const mean = mapTables(members[0], ({ length }, table) => {
    const byFactor = BY_FACTOR.includes(table);
    const share = byFactor && table !== "consequents" ? 1 : 1 / members.length;
    const merged = new Float64Array(byFactor ? length * members.length : length);
    for (const [member, { [table]: values }] of members.entries()) {
      for (let i = 0; i < length; i++) {
        const place = byFactor ? (Math.floor(i / factors) * members.length + member) * factors + (i % factors) : i;
        merged[place] += share * values[i];
      }
    }
    return merged;
  });
  return { ...mean, factors: factors * members.length };
}

/** Far finer than the coefficients are certain, and coarse enough to compress well. */
const STEPS_PER_UNIT = 256;
const MOST_STEPS = 2 ** 15 - 1;

export function toFixedPoint(coefficients: Coefficients): Coefficients<Int16Array> {
  const steps = (value: number): number =>
    Math.max(-MOST_STEPS, Math.min(MOST_STEPS, Math.round(value * STEPS_PER_UNIT)));
  return mapTables(coefficients, (values) => new Int16Array(values.map(steps)));
}

export function fromFixedPoint(stored: Coefficients<Int16Array>): Coefficients {
  return mapTables(stored, (steps) => {
    const values = new Float64Array(steps.length);
    for (let i = 0; i < steps.length; i++) values[i] = steps[i] / STEPS_PER_UNIT;
    return values;
  });
}
