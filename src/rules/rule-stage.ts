import { ANTECEDENT, CONSEQUENT } from "../mining/constraints.ts";
import {
  CHILDREN_END,
  COUNT,
  FIRST_CHILD,
  type ItemsetTrie,
  NODE_SIZE,
  RANK,
  TooManyResults,
} from "../mining/search/itemset-trie.ts";
import type { SearchPlan } from "../mining/search/plan.ts";
import { ConfidenceTest, type Thresholds, WeightedCountTest } from "../mining/thresholds.ts";
import { checkpoint, isTurnDue, type Task } from "../support/task.ts";
import { type RuleArrays, RuleList } from "./rule-list.ts";

/** A consequent is a bit mask of positions. No itemset that fits in memory with its subsets is longer. */
export const LONGEST_RULE = 31;

/** Walks the itemsets depth first, so that the order of rules depends on neither the search nor its threads. */
class RuleMaker {
  private readonly trie: ItemsetTrie;
  private readonly plan: SearchPlan;
  private readonly rules: RuleList;
  private readonly minCount: number;
  private readonly weighted: WeightedCountTest;
  private readonly confident: ConfidenceTest;
  /** By item: the sides on which it may stand. */
  private readonly sides: Uint8Array;
  /** The itemset at hand, by rank from the highest. A position is an index in it. */
  private readonly path = new Int32Array(LONGEST_RULE);
  /** Row n, for the first n of `path`: their positions in order of code, and the node of them without each position. */
  private readonly byCode = new Int32Array((LONGEST_RULE + 1) * LONGEST_RULE);
  private readonly without = new Int32Array((LONGEST_RULE + 1) * LONGEST_RULE);
  /** Row n: how far the children of each node in `without` have been passed. */
  private readonly cursors = new Int32Array((LONGEST_RULE + 1) * LONGEST_RULE);
  private readonly items = new Int32Array(LONGEST_RULE);

  constructor(trie: ItemsetTrie, plan: SearchPlan, thresholds: Thresholds, sides: Uint8Array, rules: RuleList) {
    this.trie = trie;
    this.plan = plan;
    this.rules = rules;
    this.sides = sides;
    this.minCount = thresholds.minCount;
    this.weighted = new WeightedCountTest(thresholds.minWeightedCount, plan.weights);
    this.confident = new ConfidenceTest(thresholds.minConfidence);
  }

  addRulesOfRank(rank: number): void {
    this.extendPath(0, rank);
    this.visitChildren(rank * NODE_SIZE, 1, this.plan.weights[rank], this.barredFrom(ANTECEDENT, 0));
  }

  /** `forced` has the positions that may stand only in the consequent. */
  private visitChildren(parent: number, length: number, weightSum: number, forced: number): void {
    const { nodes } = this.trie;
    const end = nodes[parent + CHILDREN_END];
    if (end === 0) return;
    if (length === LONGEST_RULE) throw new TooManyResults();
    const row = length * LONGEST_RULE;
    for (let i = 0; i < length; i++) this.cursors[row + i] = nodes[this.without[row + i] + FIRST_CHILD];
    for (let node = nodes[parent + FIRST_CHILD]; node < end; node += NODE_SIZE) {
      const rank = nodes[node + RANK];
      const count = nodes[node + COUNT];
      const sum = weightSum + this.plan.weights[rank];
      this.extendPath(length, rank);
      // Neither the count nor the mean weight can rise further down.
      if (count < this.minCount || !this.weighted.passes(count, this.path, length + 1, sum)) continue;
      const nowForced = forced | this.barredFrom(ANTECEDENT, length);
      this.findSubsets(parent, length, rank);
      this.addRules(length + 1, count, nowForced, 0, 0, 0);
      this.visitChildren(node, length + 1, sum, nowForced);
    }
  }

  private barredFrom(side: number, position: number): number {
    return this.sides[this.items[position]] & side ? 0 : 1 << position;
  }

  private extendPath(length: number, rank: number): void {
    const { byCode, items } = this;
    const item = this.plan.items[rank];
    const row = length * LONGEST_RULE;
    this.path[length] = rank;
    items[length] = item;
    let i = length;
    for (; i > 0 && items[byCode[row + i - 1]] > item; i--) byCode[row + LONGEST_RULE + i] = byCode[row + i - 1];
    byCode[row + LONGEST_RULE + i] = length;
    while (--i >= 0) byCode[row + LONGEST_RULE + i] = byCode[row + i];
  }

  /** Each subset of a child is a child of the same subset of its parent, and siblings come in order. */
  private findSubsets(parent: number, length: number, rank: number): void {
    const { without, cursors, trie } = this;
    const row = length * LONGEST_RULE;
    without[row + LONGEST_RULE + length] = parent;
    if (length === 1) {
      without[row + LONGEST_RULE] = rank * NODE_SIZE;
      return;
    }
    for (let i = 0; i < length; i++) {
      const subset = trie.findSibling(cursors[row + i], trie.nodes[without[row + i] + CHILDREN_END], rank);
      without[row + LONGEST_RULE + i] = subset;
      cursors[row + i] = subset + NODE_SIZE;
    }
  }

  /** Tries each position from `from` on as one more of the `size` positions in `consequent`. */
  private addRules(
    length: number,
    count: number,
    forced: number,
    consequent: number,
    size: number,
    from: number,
  ): void {
    const { nodes } = this.trie;
    for (let position = from; position < length; position++) {
      const wider = consequent | (1 << position);
      const antecedentCount =
        size === 0 ? nodes[this.without[length * LONGEST_RULE + position] + COUNT] : this.countOf(~wider, length);
      // A wider consequent leaves a commoner antecedent, and so is never more confident.
      if (!this.confident.passes(count, antecedentCount) || this.barredFrom(CONSEQUENT, position)) continue;
      if ((forced & ~wider) === 0) {
        const consequentCount = size === 0 ? this.plan.counts[this.path[position]] : this.countOf(wider, length);
        this.writeItems(
          this.rules.add(length, size + 1, count, antecedentCount, consequentCount),
          length,
          wider,
          size + 1,
        );
      }
      if (size + 1 < this.plan.maxConsequent && size + 2 < length)
        this.addRules(length, count, forced, wider, size + 1, position + 1);
    }
  }

  private countOf(positions: number, length: number): number {
    let node = -1;
    for (let position = 0; position < length; position++) {
      if ((positions & (1 << position)) === 0) continue;
      node = node < 0 ? this.path[position] * NODE_SIZE : this.trie.findChild(node, this.path[position]);
    }
    return this.trie.nodes[node + COUNT];
  }

  private writeItems(start: number, length: number, consequent: number, consequentSize: number): void {
    const out = this.rules.items;
    let left = start;
    let right = start + length - consequentSize;
    for (let i = length * LONGEST_RULE, end = i + length; i < end; i++) {
      const position = this.byCode[i];
      out[consequent & (1 << position) ? right++ : left++] = this.items[position];
    }
  }
}

export interface RuleRequest extends Task {
  thresholds: Thresholds;
  /** By item: ANTECEDENT and CONSEQUENT, for the sides on which it may stand. */
  sides: Uint8Array;
  /** Rules that need more stop the stage with `TooManyResults`. */
  mostBytes: number;
}

/** The rules among the itemsets of a search, under thresholds at least as strict as those of its plan. */
export async function makeRules(trie: ItemsetTrie, plan: SearchPlan, request: RuleRequest): Promise<RuleArrays> {
  const rules = new RuleList(trie.size * 8, request.mostBytes);
  const maker = new RuleMaker(trie, plan, request.thresholds, request.sides, rules);
  for (let rank = 0; rank < plan.items.length; rank++) {
    maker.addRulesOfRank(rank);
    if (isTurnDue()) await checkpoint(request, "Making rules", rank / plan.items.length);
  }
  return rules.finish();
}
