import { type BasketIndex, indexBaskets, LOW_RANKS } from "./basket-index.ts";
import { type BitMatrix, compact, fillRows, intersect, wordsFor } from "./bit-matrix.ts";
import type { ItemsetSearch } from "./itemset-search.ts";
import { type ItemsetTrie, NODE_SIZE } from "./itemset-trie.ts";
import { countFloor, type SearchPlan } from "./plan.ts";
import { RankReader } from "./rank-reader.ts";

/** The baskets of one itemset and the items that may be added to it. Every itemset of that length uses it again. */
interface Level extends BitMatrix {
  size: number;
  /** By this level's item number: its rank, its count, and its node or -1. */
  ranks: Int32Array;
  counts: Int32Array;
  nodes: Int32Array;
}

/** Compacting a word of 32 items costs about as much as intersecting this many words. */
const COMPACTION_COST = 64;

function levelOf({ words, columns, starts, rows, itemsInRows }: BitMatrix, size: number): Level {
  const [ranks, counts, nodes] = [new Int32Array(size), new Int32Array(size), new Int32Array(size)];
  return { words, columns, starts, rows, itemsInRows, size, ranks, counts, nodes };
}

/**
 * Depth-first search with occurrence deliver and projected databases, after Uno's LCM. Below the first item a projected
 * database is a bit matrix, so that counting takes whole words and has no branch to mispredict.
 */
class LcmSearch {
  private readonly plan: SearchPlan;
  private readonly trie: ItemsetTrie;
  private readonly reader: RankReader;
  /** Level n belongs to an itemset of n items. */
  private readonly levels: Level[];

  constructor(index: BasketIndex, plan: SearchPlan, trie: ItemsetTrie) {
    const root = levelOf(index.low, Math.min(LOW_RANKS, plan.items.length));
    for (let rank = 0; rank < root.size; rank++) {
      root.ranks[rank] = rank;
      root.counts[rank] = plan.counts[rank];
      root.nodes[rank] = rank * NODE_SIZE;
    }
    this.plan = plan;
    this.trie = trie;
    this.reader = new RankReader(index, plan.items.length);
    this.levels = [root];
  }

  growRank(rank: number): void {
    const { plan, reader } = this;
    const weight = plan.weights[rank];
    if (rank < LOW_RANKS) {
      if (rank > 0) this.grow(rank, 1, weight);
      return;
    }
    const level = this.levelFor(1);
    const leastCount = this.floorWith(rank - 1, 1, weight);
    const columns = reader.read(rank, leastCount, plan.maxLength > 2, level, level.counts);
    this.addChildren(level, reader.ranks, columns, rank * NODE_SIZE, 1, weight);
    this.growChildren(level, 1, weight);
  }

  /** Finds all that grows from the itemset of `length` items that ends in `item` of the level above. */
  private grow(item: number, length: number, weightSum: number): void {
    const above = this.levels[length - 1];
    const level = this.levelFor(length);
    if (wordsFor(above.counts[item]) * wordsFor(item) * COMPACTION_COST < item * above.words) {
      fillRows(above, above.size);
      compact(above, item, this.floorWith(above.ranks[item - 1], length, weightSum), level, level.counts);
    } else intersect(above, item, level, level.counts);
    this.addChildren(level, above.ranks, item, above.nodes[item], length, weightSum);
    this.growChildren(level, length, weightSum);
  }

  /** The count that an itemset needs with one item more. It is lowest with the highest rank. */
  private floorWith(rank: number, length: number, weightSum: number): number {
    return countFloor(this.plan, length + 1, weightSum + this.plan.weights[rank]);
  }

  /** Of the counted columns, which have these ranks, records those that are needed and keeps those that may yet be. */
  private addChildren(
    level: Level,
    ranks: Int32Array,
    columns: number,
    parent: number,
    length: number,
    weightSum: number,
  ): void {
    const { counts } = level;
    const lowestFloor = this.floorWith(ranks[columns - 1], length, weightSum);
    let size = 0;
    for (let column = 0; column < columns; column++) {
      const count = counts[column];
      if (count < lowestFloor) continue;
      const rank = ranks[column];
      const isNeeded = count >= this.floorWith(rank, length, weightSum);
      level.nodes[size] = isNeeded ? this.trie.addChild(parent, rank, count) : -1;
      level.starts[size] = column * level.words;
      level.ranks[size] = rank;
      counts[size++] = count;
    }
    level.size = size;
    level.itemsInRows = 0;
  }

  private growChildren(level: Level, length: number, weightSum: number): void {
    const { plan } = this;
    const { size, ranks, nodes } = level;
    if (length + 1 >= plan.maxLength) return;
    for (let item = 1; item < size; item++) {
      if (nodes[item] >= 0) this.grow(item, length + 1, weightSum + plan.weights[ranks[item]]);
    }
  }

  private levelFor(length: number): Level {
    if (length === this.levels.length) {
      const size = this.plan.items.length;
      const none = new Int32Array(0);
      const starts = new Int32Array(size);
      this.levels.push(levelOf({ words: 0, columns: none, starts, rows: none, itemsInRows: 0 }, size));
    }
    return this.levels[length];
  }
}

export const lcm: ItemsetSearch<BasketIndex> = {
  index: indexBaskets,
  stepper(index, plan, trie) {
    const search = new LcmSearch(index, plan, trie);
    return (rank) => search.growRank(rank);
  },
  stepsAreRanks: true,
};
