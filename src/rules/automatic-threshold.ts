import { FLOAT_DOUBT, type Thresholds } from "../mining/thresholds.ts";
import { ratioOf } from "../support/ratio.ts";
import { largest } from "../support/typed-arrays.ts";
import { measureAll } from "./measures.ts";
import { type Itemsets, type Limits, type Miner, unlessTooMany } from "./miner.ts";
import { type RuleSet, ruleCount } from "./rule-set.ts";

export interface ChosenThreshold {
  /** The least weighted count; 0 if all the rules fit without one. */
  weightedCount: number;
  rules: RuleSet;
}

type Probe = ChosenThreshold & { itemsets: Itemsets };

const FIRST_SUPPORT = 0.004;
/** Rules grow about as this power of one over the threshold, until two probes say better. */
const USUAL_GROWTH = 1.7;
/** A probe aims past the limit, since one that overshoots ends the search. */
const OVERSHOOT = 1.4;
const LONGEST_STRIDE = 12;
const RESOLUTION = 1e-3;

/** The shortest decimal above `low` and at most `high`. */
function decimalBetween(low: number, high: number): number {
  for (let scale = 1; ; scale *= 10) {
    const decimal = (Math.floor(low * (1 + FLOAT_DOUBT) * scale) + 1) / scale;
    if (decimal <= high * (1 + Number.EPSILON * 4)) return decimal;
  }
}

/** The lowest threshold that leaves at most `maxRules` of these rules, which are more. Ties go or stay together. */
function thresholdLeaving(rules: RuleSet, maxRules: number): number {
  const ascending = measureAll(rules, "weighted_count").toSorted();
  const highestDropped = ascending[ascending.length - 1 - maxRules];
  const lowestKept = ascending.find((value) => value > highestDropped * (1 + 4 * FLOAT_DOUBT));
  return decimalBetween(highestDropped, lowestKept ?? highestDropped + 1);
}

/** Where to probe next, from how fast the rules have grown. */
function extrapolate(last: Probe, earlier: Probe | undefined, maxRules: number): number {
  const rules = ruleCount(last.rules);
  const measured =
    earlier && Math.log(rules / ruleCount(earlier.rules)) / Math.log(earlier.weightedCount / last.weightedCount);
  const growth = measured && Number.isFinite(measured) ? Math.max(measured, 1) : USUAL_GROWTH;
  return last.weightedCount / Math.min(LONGEST_STRIDE, ((maxRules * OVERSHOOT) / rules) ** (1 / growth));
}

/** Probes lower and lower thresholds, and bisects when one explodes, as they do on dense data. */
class ThresholdSearch {
  private readonly miner: Miner;
  private readonly base: Thresholds;
  private readonly maxRules: number;
  /** No rule reaches the first; none with any weight falls below the second. */
  private readonly ceiling: number;
  private readonly floor: number;
  private readonly first: number;

  constructor(miner: Miner, base: Thresholds, maxRules: number) {
    const { itemCounts, weights } = miner.request;
    const present = weights?.filter((weight, item) => weight > 0 && itemCounts[item] > 0) ?? Float64Array.of(1);
    const heaviest = largest(present);
    this.miner = miner;
    this.base = base;
    this.maxRules = maxRules;
    this.ceiling = Math.ceil(heaviest * largest(itemCounts)) + 1;
    this.floor = base.minCount * present.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
    this.first = FIRST_SUPPORT * miner.source.basketCount * heaviest;
  }

  async run(): Promise<ChosenThreshold> {
    let within: Probe | undefined;
    let exploded: number | undefined;
    for (let next = this.rounded(this.first); ;) {
      // An explosion may only mean that few itemsets make rules, so the last word goes to the full limits.
      const isLastTry = next === exploded;
      const probe = await this.probe(next, isLastTry ? this.miner.limits : this.limitsAfter(within));
      if (probe && ruleCount(probe.rules) > this.maxRules) return this.tighten(probe);
      if (probe && next === 0) return probe;
      if (!probe && isLastTry) return within ?? this.mine(this.ceiling, this.miner.limits);
      const earlier = within;
      if (probe) within = probe;
      if (!probe || isLastTry) exploded = probe ? undefined : next;
      next =
        probe && exploded === undefined
          ? this.rounded(extrapolate(probe, earlier, this.maxRules))
          : this.bisect(exploded ?? 0, within?.weightedCount ?? this.ceiling);
    }
  }

  private rounded(threshold: number): number {
    if (!(threshold > this.floor)) return 0;
    return this.miner.weights ? Number(threshold.toPrecision(5)) : Math.floor(threshold);
  }

  /** A threshold between the two, or `low` itself once they are as good as equal. */
  private bisect(low: number, high: number): number {
    const from = Math.max(low, this.floor);
    const middle = this.rounded(Math.sqrt(from * high) + (this.miner.weights ? 0 : 0.5));
    return high > from * (1 + RESOLUTION) && middle > from && middle < high ? middle : low;
  }

  /** Room for a fair overshoot, and little enough that an explosion costs a fraction of a second. */
  private limitsAfter(within: Probe | undefined): Limits {
    const itemsets = Math.max(500_000, 5 * this.maxRules, 30 * (within?.itemsets.trie.size ?? 0));
    const ruleBytes = 500 * Math.max(100_000, this.maxRules);
    const { limits } = this.miner;
    return { itemsets: Math.min(itemsets, limits.itemsets), ruleBytes: Math.min(ruleBytes, limits.ruleBytes) };
  }

  private thresholdsAt(weightedCount: number): Thresholds {
    return { ...this.base, minWeightedCount: ratioOf(weightedCount) };
  }

  private async mine(weightedCount: number, limits: Limits): Promise<Probe> {
    const thresholds = this.thresholdsAt(weightedCount);
    const itemsets = await this.miner.search(thresholds, {}, limits);
    return { weightedCount, itemsets, rules: await this.miner.rulesAmong(itemsets, thresholds, limits) };
  }

  private probe(weightedCount: number, limits: Limits): Promise<Probe | undefined> {
    return unlessTooMany(() => this.mine(weightedCount, limits));
  }

  private async tighten({ itemsets, rules }: Probe): Promise<ChosenThreshold> {
    const weightedCount = thresholdLeaving(rules, this.maxRules);
    return { weightedCount, rules: await this.miner.rulesAmong(itemsets, this.thresholdsAt(weightedCount)) };
  }
}

/** The lowest weighted threshold that yields at most `maxRules` rules beside the other thresholds, and those rules. */
export function chooseThreshold(miner: Miner, base: Thresholds, maxRules: number): Promise<ChosenThreshold> {
  return new ThresholdSearch(miner, base, maxRules).run();
}
