import type { Vocabulary } from "../codes/vocabulary.ts";
import { allowedSides, countCandidates } from "../mining/constraints.ts";
import type { MiningRequest } from "../mining/options.ts";
import { type ItemsetTrie, TooManyResults } from "../mining/search/itemset-trie.ts";
import { planSearch, type SearchPlan, type SearchRequest } from "../mining/search/plan.ts";
import type { Thresholds } from "../mining/thresholds.ts";
import { memoryLeft } from "../support/memory.ts";
import type { RuleArrays } from "./rule-list.ts";
import type { RuleSet } from "./rule-set.ts";
import { LONGEST_RULE, makeRules } from "./rule-stage.ts";

/** Baskets, wherever they are: all that mining needs of this machine's memory or of a cluster. */
export interface BasketSource {
  vocabulary: Vocabulary;
  basketCount: number;
  /** By item: the baskets that hold it. */
  itemCounts: Int32Array;
  findItemsets(plan: SearchPlan): Promise<ItemsetTrie>;
}

export interface Limits {
  itemsets: number;
  ruleBytes: number;
}

export interface Itemsets {
  plan: SearchPlan;
  trie: ItemsetTrie;
}

/** Reached within seconds, and far beyond what anyone reads. Less memory lowers them. */
const MOST_ITEMSETS = 40_000_000;
const MOST_RULE_BYTES = 1_500_000_000;
/** An itemset takes 16 bytes and a rule's arrays their own size, but both are copied as they grow. */
const MEMORY_PER_ITEMSET = 100;
const MEMORY_PER_RULE_BYTE = 5;

/** The result of `work`, or nothing if it met a limit. */
export async function unlessTooMany<T>(work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof TooManyResults) return undefined;
    throw error;
  }
}

/** One set of baskets, weights and constraints, which can be mined at any thresholds. */
export class Miner {
  readonly source: BasketSource;
  readonly weights?: Float64Array;
  readonly options: MiningRequest;
  /** By item: the sides of a rule on which it may stand. */
  readonly sides: Uint8Array;
  readonly request: SearchRequest;
  readonly limits: Limits;

  constructor(
    source: BasketSource,
    weights: Float64Array | undefined,
    options: MiningRequest,
    mostItemsets = MOST_ITEMSETS,
  ) {
    this.source = source;
    this.weights = weights;
    this.options = options;
    this.sides = allowedSides(source.vocabulary, options);
    const maxLength = options.pairs ? 2 : (options.maxLength ?? 2 ** 30 - 1);
    this.request = {
      itemCounts: source.itemCounts.map((count, item) => (this.sides[item] ? count : 0)),
      weights,
      maxLength,
      maxConsequent: Math.min(options.maxConsequent, maxLength - 1),
    };
    const memory = memoryLeft(options.memoryLimit);
    this.limits = {
      itemsets: Math.floor(Math.min(mostItemsets, memory / MEMORY_PER_ITEMSET)),
      ruleBytes: Math.min((MOST_RULE_BYTES * mostItemsets) / MOST_ITEMSETS, memory / MEMORY_PER_RULE_BYTE),
    };
  }

  async search(thresholds: Thresholds, changes: Partial<SearchRequest> = {}, limits = this.limits): Promise<Itemsets> {
    const plan = planSearch({ ...this.request, ...changes }, thresholds, limits.itemsets);
    return { plan, trie: await this.source.findItemsets(plan) };
  }

  /** The rules among `itemsets`, under thresholds at least as strict as those of their search. */
  async rulesAmong({ plan, trie }: Itemsets, thresholds: Thresholds, limits = this.limits): Promise<RuleSet> {
    const { options, sides } = this;
    return this.ruleSetOf(await makeRules(trie, plan, { ...options, thresholds, sides, mostBytes: limits.ruleBytes }));
  }

  ruleSetOf(arrays: RuleArrays): RuleSet {
    const { vocabulary, basketCount, itemCounts } = this.source;
    const candidates = countCandidates(this.sides, itemCounts, this.request.maxConsequent, LONGEST_RULE);
    return { codes: vocabulary.codes, weights: this.weights, basketCount, ...arrays, candidates };
  }
}
