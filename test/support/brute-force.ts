import { antecedentOf, consequentOf, type RuleSet } from "../../src/rules/rule-set.ts";

export interface BruteForceJob {
  baskets: string[][];
  /** Whole tenths, so that every comparison is of integers. */
  weightTenths?: Record<string, number>;
  minCount?: number;
  minWeightedTenths?: number;
  minConfidencePercent?: number;
  maxLength?: number;
  maxConsequent?: number;
  antecedent?: string[];
  consequent?: string[];
}

export function subsetsOf<T>(items: T[]): T[][] {
  return Array.from({ length: 2 ** items.length }, (_, mask) => items.filter((_, i) => mask & (1 << i)));
}

const line = (antecedent: string[], consequent: string[], counts: number[]) =>
  `${antecedent.join("|")} → ${consequent.join("|")} ${counts.join(" ")}`;

/** Every rule, straight from the definitions, as sorted lines. */
export function bruteForceRules(job: BruteForceJob) {
  const { minCount = 1, minWeightedTenths = 0, minConfidencePercent = 0, maxLength = 99, maxConsequent = 1 } = job;
  const counts = new Map<string, number>();
  for (const subset of job.baskets.flatMap((basket) => subsetsOf([...new Set(basket)].sort()))) {
    counts.set(subset.join("|"), (counts.get(subset.join("|")) ?? 0) + 1);
  }
  const lines = [];
  for (const [key, count] of counts) {
    const items = key.split("|");
    const tenths = items.reduce((sum, item) => sum + (job.weightTenths?.[item] ?? 10), 0);
    if (count < minCount || items.length > maxLength || count * tenths < minWeightedTenths * items.length) continue;
    for (const consequent of subsetsOf(items)) {
      if (consequent.length === 0 || consequent.length === items.length || consequent.length > maxConsequent) continue;
      const antecedent = items.filter((item) => !consequent.includes(item));
      const sideCounts = [antecedent, consequent].map((side) => counts.get(side.join("|")));
      const allowed = (side: string[], list?: string[]) => !list || side.every((item) => list.includes(item));
      if (!allowed(antecedent, job.antecedent) || !allowed(consequent, job.consequent)) continue;
      if (count * 100 >= minConfidencePercent * sideCounts[0])
        lines.push(line(antecedent, consequent, [count, ...sideCounts]));
    }
  }
  return lines.sort();
}

/** Mined rules as the same lines, in their own order. */
export function ruleLines(rules: RuleSet) {
  const codes = (items: Int32Array) => Array.from(items, (item) => rules.codes[item]);
  return Array.from(rules.counts, (count, rule) =>
    line(codes(antecedentOf(rules, rule)), codes(consequentOf(rules, rule)), [
      count,
      rules.antecedentCounts[rule],
      rules.consequentCounts[rule],
    ]),
  );
}
