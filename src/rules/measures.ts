import { fisherP } from "../statistics/exact-tests.ts";
import { benjaminiHochberg } from "../statistics/false-discovery.ts";
import {
  chiSquare,
  oddsRatio,
  oddsRatioHigh,
  oddsRatioLow,
  phi,
  riskRatio,
  riskRatioHigh,
  riskRatioLow,
} from "../statistics/two-by-two.ts";
import { gather, indexesWhere } from "../support/typed-arrays.ts";
import { type RuleCounts, type RuleSet, ruleCount, ruleSizes } from "./rule-set.ts";

export type Measure = (rules: RuleSet, rule: number) => number;

function meanWeight({ weights, starts, items }: RuleSet, rule: number): number {
  if (!weights) return 1;
  let sum = 0;
  for (let i = starts[rule]; i < starts[rule + 1]; i++) sum += weights[items[i]];
  return sum / (starts[rule + 1] - starts[rule]);
}

/** A statistic of the rule's 2×2 table: both sides, the antecedent only, the consequent only, neither. */
export function ofTable<T>(
  statistic: (a: number, b: number, c: number, d: number) => T,
): (rules: RuleCounts, rule: number) => T {
  return ({ counts, antecedentCounts, consequentCounts, basketCount }, rule) => {
    const both = counts[rule];
    const consequentOnly = consequentCounts[rule] - both;
    return statistic(
      both,
      antecedentCounts[rule] - both,
      consequentOnly,
      basketCount - antecedentCounts[rule] - consequentOnly,
    );
  };
}

const expectedCount: Measure = ({ antecedentCounts, consequentCounts, basketCount }, rule) =>
  (antecedentCounts[rule] * consequentCounts[rule]) / basketCount;

const pValue = ofTable(fisherP);

/** Benjamini-Hochberg within each length, against every candidate rule of that length. */
function computeQValues(rules: RuleSet, pValues: Float64Array): Float64Array {
  const qValues = new Float64Array(pValues.length);
  ruleSizes(rules).forEach((count, length) => {
    if (count === 0) return;
    const family = indexesWhere(pValues.length, (rule) => rules.starts[rule + 1] - rules.starts[rule] === length);
    const adjusted = benjaminiHochberg(gather(pValues, family), rules.candidates[length]);
    for (let i = 0; i < family.length; i++) qValues[family[i]] = adjusted[i];
  });
  return qValues;
}

/** Fisher's test is the one costly measure, and q needs it again. */
const knownPValues = new WeakMap<RuleSet, Float64Array>();

function pValuesOf(rules: RuleSet): Float64Array {
  const pValues = knownPValues.get(rules) ?? computeAll(pValue, rules);
  knownPValues.set(rules, pValues);
  return pValues;
}

function qValuesOf(rules: RuleSet): Float64Array {
  rules.qValues ??= computeQValues(rules, pValuesOf(rules));
  return rules.qValues;
}

/** A q-value depends on all the rules, so it is fixed before any is left out. A selection from these keeps it. */
export function withQValues(rules: RuleSet): RuleSet & { qValues: Float64Array } {
  return { ...rules, qValues: rules.qValues ?? computeQValues(rules, pValuesOf(rules)) };
}

/** By the name of its column. */
export const MEASURES = {
  count: ({ counts }, rule) => counts[rule],
  confidence: ({ counts, antecedentCounts }, rule) => counts[rule] / antecedentCounts[rule],
  lift: ({ counts, antecedentCounts, consequentCounts, basketCount }, rule) =>
    (counts[rule] * basketCount) / (antecedentCounts[rule] * consequentCounts[rule]),
  support: ({ counts, basketCount }, rule) => counts[rule] / basketCount,
  weighted_support: (rules, rule) => (rules.counts[rule] * meanWeight(rules, rule)) / rules.basketCount,
  weighted_count: (rules, rule) => rules.counts[rule] * meanWeight(rules, rule),
  support_ratio: ({ antecedentCounts, consequentCounts }, rule) =>
    Math.min(antecedentCounts[rule], consequentCounts[rule]) / Math.max(antecedentCounts[rule], consequentCounts[rule]),
  length: ({ starts }, rule) => starts[rule + 1] - starts[rule],
  antecedent_count: ({ antecedentCounts }, rule) => antecedentCounts[rule],
  consequent_count: ({ consequentCounts }, rule) => consequentCounts[rule],
  expected_count: expectedCount,
  leverage: ofTable((a, b, c, d) => (a * d - b * c) / (a + b + c + d) ** 2),
  conviction: ofTable((a, b, c, d) => ((a + b) * (b + d)) / (b * (a + b + c + d))),
  odds_ratio: ofTable(oddsRatio),
  odds_ratio_low: ofTable(oddsRatioLow),
  odds_ratio_high: ofTable(oddsRatioHigh),
  risk_ratio: ofTable(riskRatio),
  risk_ratio_low: ofTable(riskRatioLow),
  risk_ratio_high: ofTable(riskRatioHigh),
  phi: ofTable(phi),
  chi_square: ofTable(chiSquare),
  p_value: pValue,
  q_value: (rules, rule) => qValuesOf(rules)[rule],
} satisfies Record<string, Measure>;

export type MeasureName = keyof typeof MEASURES;

export function isMeasure(name: string): name is MeasureName {
  return Object.hasOwn(MEASURES, name);
}

function computeAll(measure: Measure, rules: RuleSet): Float64Array {
  const values = new Float64Array(ruleCount(rules));
  for (let rule = 0; rule < values.length; rule++) values[rule] = measure(rules, rule);
  return values;
}

/** One measure of every rule. The array may be the rules' own, and must not be changed. */
export function measureAll(rules: RuleSet, name: MeasureName): Int32Array | Float64Array {
  if (name === "count") return rules.counts;
  if (name === "p_value") return pValuesOf(rules);
  return name === "q_value" ? qValuesOf(rules) : computeAll(MEASURES[name], rules);
}
