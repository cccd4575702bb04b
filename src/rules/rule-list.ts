import { TooManyResults } from "../mining/search/itemset-trie.ts";
import { withRoom } from "../support/typed-arrays.ts";
import type { RuleSet } from "./rule-set.ts";

export type RuleArrays = Pick<
  RuleSet,
  "starts" | "items" | "consequentSizes" | "counts" | "antecedentCounts" | "consequentCounts"
>;

const BYTES_A_RULE = 17;
const BYTES_AN_ITEM = 4;

/** The arrays of a rule set while it grows, up to a limit. */
export class RuleList {
  items: Int32Array;
  private size = 0;
  private starts: Int32Array;
  private consequentSizes: Uint8Array;
  private counts: Int32Array;
  private antecedentCounts: Int32Array;
  private consequentCounts: Int32Array;
  private readonly mostBytes: number;

  constructor(expectedRules: number, mostBytes: number) {
    const capacity = Math.floor(Math.min(expectedRules, mostBytes / (BYTES_A_RULE + 6 * BYTES_AN_ITEM)));
    this.mostBytes = mostBytes;
    this.items = new Int32Array(capacity * 6);
    this.starts = new Int32Array(capacity + 1);
    this.consequentSizes = new Uint8Array(capacity);
    this.counts = new Int32Array(capacity);
    this.antecedentCounts = new Int32Array(capacity);
    this.consequentCounts = new Int32Array(capacity);
  }

  /** Adds a rule of `length` items, and returns where in `items` the caller is to write them. */
  add(length: number, consequentSize: number, count: number, antecedentCount: number, consequentCount: number): number {
    const rule = this.size++;
    const start = this.starts[rule];
    if (this.size * BYTES_A_RULE + (start + length) * BYTES_AN_ITEM > this.mostBytes) throw new TooManyResults();
    if (rule === this.counts.length || start + length > this.items.length) this.grow(start + length);
    this.starts[rule + 1] = start + length;
    this.consequentSizes[rule] = consequentSize;
    this.counts[rule] = count;
    this.antecedentCounts[rule] = antecedentCount;
    this.consequentCounts[rule] = consequentCount;
    return start;
  }

  finish(): RuleArrays {
    const { size } = this;
    return {
      starts: this.starts.subarray(0, size + 1),
      items: this.items.subarray(0, this.starts[size]),
      consequentSizes: this.consequentSizes.subarray(0, size),
      counts: this.counts.subarray(0, size),
      antecedentCounts: this.antecedentCounts.subarray(0, size),
      consequentCounts: this.consequentCounts.subarray(0, size),
    };
  }

  private grow(itemsNeeded: number): void {
    this.items = withRoom(this.items, itemsNeeded);
    this.consequentSizes = withRoom(this.consequentSizes, this.size);
    this.counts = withRoom(this.counts, this.size);
    this.antecedentCounts = withRoom(this.antecedentCounts, this.size);
    this.consequentCounts = withRoom(this.consequentCounts, this.size);
    this.starts = withRoom(this.starts, this.counts.length + 1);
  }
}
