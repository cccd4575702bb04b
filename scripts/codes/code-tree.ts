import { categoryOf } from "../../src/codes/icd.ts";
import { titleOf } from "../../src/codes/titles.ts";
import type { IcdVersion } from "../../src/codes/vocabulary.ts";
import {
  ccsCategories,
  gemRows,
  lastIcd9Codes,
  latestIcd10Codes,
  officialCategoryTitles,
  sourceRows,
  sourceText,
  undotted,
} from "./sources.ts";

export type Entries = Map<string, string>;

/** The whole codes of a version, in any of its years, under their subcategories and categories. */
export class CodeTree {
  readonly version: IcdVersion;
  readonly whole: Set<string>;
  /** Every code and heading, each before those under it. */
  readonly nodes: string[];
  readonly #children = new Map<string, string[]>();
  readonly #titles: Entries;

  constructor(version: IcdVersion, whole: Iterable<string>, titles: Entries = new Map()) {
    this.version = version;
    this.whole = new Set(whole);
    this.#titles = titles;
    this.nodes = [...new Set([...this.whole].flatMap((code) => this.pathTo(code)))].sort();
    for (const node of this.nodes) this.#children.getOrInsert(this.parentOf(node), []).push(node);
  }

  categoryOf(code: string): string {
    return categoryOf({ version: this.version, code }).code;
  }

  /** From the category down to the code. */
  pathTo(code: string): string[] {
    const first = this.categoryOf(code).length;
    return Array.from({ length: code.length - first + 1 }, (_, depth) => code.slice(0, first + depth));
  }

  /** A category's parent is "". */
  parentOf(node: string): string {
    return this.pathTo(node).at(-2) ?? "";
  }

  childrenOf(node: string): string[] {
    return this.#children.get(node) ?? [];
  }

  titleOf(code: string): string {
    return this.#titles.get(code) ?? titleOf({ version: this.version, code }) ?? "";
  }

  /** What a diagnosis recorded as this node most likely is: the child that adds nothing to it. */
  #unspecifiedChild(node: string): string | undefined {
    const children = this.childrenOf(node);
    const vagueness = (code: string): number => this.titleOf(code).split(/unspecified|without mention/i).length;
    const last = [`${node}9`, `${node}0`].filter((child) => children.includes(child));
    const vaguest = last.toSorted((a, b) => vagueness(b) - vagueness(a))[0];
    const isVague = (child: string): boolean => children.some((other) => vagueness(child) > vagueness(other));
    return vaguest && (isVague(vaguest) || (node === this.categoryOf(node) && vaguest.endsWith("9")))
      ? vaguest
      : undefined;
  }

  /**
   * The value that each code under the node has, with its share. Without knowing how often codes are used, each level
   * gives half of its share to its unspecified code, and divides the rest equally. A node with a value has only that.
   */
  sharesUnder<Value>(node: string, own: (code: string) => Value | undefined): Map<Value, number> {
    const value = own(node);
    if (value !== undefined) return new Map([[value, 1]]);
    const parts = this.childrenOf(node)
      .map((child) => ({ child, shares: this.sharesUnder(child, own) }))
      .filter(({ shares }) => shares.size > 0);
    const unspecified = this.#unspecifiedChild(node);
    const weightOf = (child: string): number => (child === unspecified ? Math.max(1, parts.length - 1) : 1);
    const total = parts.reduce((sum, { child }) => sum + weightOf(child), 0);
    const sums = new Map<Value, number>();
    for (const { child, shares } of parts) {
      for (const [each, share] of shares) sums.set(each, (sums.get(each) ?? 0) + (share * weightOf(child)) / total);
    }
    return sums;
  }

  /** The fewest entries from which the nearest one at or above each node gives its value. Where there is none, it is "". */
  entriesFor(valueFor: (node: string) => string | undefined): Entries {
    const inherited: Entries = new Map();
    const entries: Entries = new Map();
    for (const node of this.nodes) {
      const above = inherited.get(this.parentOf(node)) ?? "";
      const value = valueFor(node) ?? above;
      inherited.set(node, value);
      if (value !== above) entries.set(node, value);
    }
    return entries;
  }
}

/** The value with the largest share, and that share. */
export function commonest<Value>(shares: Map<Value, number>): [Value, number] | undefined {
  return [...shares].sort(([, a], [, b]) => b - a)[0];
}

export function icd9Tree(): CodeTree {
  // The CCS also lists the codes that were retired.
  return new CodeTree(9, [...lastIcd9Codes(), ...ccsCategories(9).keys()], officialCategoryTitles(9));
}

export function icd10Tree(): CodeTree {
  const whole = [
    ...latestIcd10Codes(),
    ...gemRows(10).map(({ source }) => source),
    ...ccsCategories(10).keys(),
    ...sourceRows("ccs/ccsr-v2023.1-map.csv.gz").map(({ code }) => code),
  ];
  const tabular = sourceText("conventions/icd10cm_tabular_2021.xml.gz").matchAll(/<name>(.+)<\/name>\s*<desc>(.+)</g);
  const titles = new Map([
    ...tabular.map(([, code, title]) => [undotted(code), title] as const),
    ...sourceRows("icd10cm-2026.tsv.gz").map(({ code, title }) => [code, title] as const),
  ]);
  return new CodeTree(10, whole, titles);
}
