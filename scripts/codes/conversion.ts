import { APPROXIMATE, NO_EQUIVALENT } from "../../src/codes/conversion.ts";
import { type CodeTree, commonest, type Entries } from "./code-tree.ts";
import { type GemRow, gemRows } from "./sources.ts";

/** ICD-10 codes that the mappings lack and no code above them explains, being newer or WHO's. Model-written. */
const UNMAPPED = `F32A:311 I1A:4019 I5A:42989 J4A:99684 A16:011 A97:061 B21:042 B22:042 B23:042 B24:042 B98:041 C97:199
  E12:250 E14:250 F00:3310 F38:2969 G41:3453 I64:436 I84:455 J46:49391 K07:524 K10:526 O06:637 O81:6695 O83:669 O84:651
  P20:768 P21:768 R02:7854 Z35:V23 Z50:V57 Z54:V66`
  .split(/\s+/)
  .map((pair) => pair.split(":") as [string, string]);

/** The coding guidelines take diabetes of no stated type for type 2. */
const USUAL_DIABETES = /^(?:E11|250\d[02])/;
const FILLERS =
  /^(?:and|or|of|the|in|to|unspecified|not|elsewhere|classified|mention|initial|encounter|without|other)$/;

function wordsOf(title: string): Set<string> {
  const words = title.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return new Set(words.filter((word) => !FILLERS.test(word)).map((word) => word.replace(/s$/, "").slice(0, 7)));
}

/** From 0 for titles with no word in common to 1 for the same words. */
function likeness(a: string, b: string): number {
  const [first, second] = [wordsOf(a), wordsOf(b)];
  return first.intersection(second).size / (first.union(second).size || 1);
}

/** Of the targets that the mappings offer, the one that adds least to what the source says. */
function bestTarget(rows: GemRow[], from: CodeTree, to: CodeTree, backward: Set<string>): string {
  const title = from.titleOf(rows[0].source);
  const merit = ({ source, target }: GemRow): number =>
    likeness(title, to.titleOf(target)) +
    0.25 * Number(backward.has(`${target} ${source}`)) +
    0.25 * Number(/unspecified|not elsewhere classified/i.test(to.titleOf(target))) +
    0.25 * Number(target.endsWith("9") || target === to.categoryOf(target)) +
    0.5 * Number(USUAL_DIABETES.test(target));
  return rows.filter(({ choice }) => choice <= 1).toSorted((a, b) => merit(b) - merit(a))[0].target;
}

/** Follows the largest share down the target's tree, for as long as it holds more than half. */
function commonTarget(shares: Map<string, number>, to: CodeTree, isCategory: boolean): string {
  function largestUnder(node: string): [string, number] | undefined {
    const sums = new Map<string, number>();
    for (const [target, share] of shares) {
      const next = target.startsWith(node) ? to.pathTo(target).find((each) => each.length > node.length) : undefined;
      if (next) sums.set(next, (sums.get(next) ?? 0) + share);
    }
    return commonest(sums);
  }
  let [node, share] = largestUnder("") as [string, number];
  for (let next = largestUnder(node); !isCategory && next && next[1] > share / 2; next = largestUnder(node)) {
    [node, share] = next;
  }
  return node;
}

/**
 * Each code's one target, marked if it is approximate, and for ICD-9 the other categories that either mapping gives it.
 * A heading takes the target of most of the codes under it, and a category takes a category.
 */
export function conversionEntries(from: CodeTree, to: CodeTree): Entries {
  const forward = Map.groupBy(gemRows(from.version), ({ source }) => source);
  const backRows = gemRows(to.version).filter(({ hasNoMap }) => !hasNoMap);
  const backward = new Set(backRows.map(({ source, target }) => `${source} ${target}`));
  const sources = Map.groupBy(backRows, ({ target }) => target);
  const targets = new Map<string, string>();
  for (const [code, rows] of forward) {
    targets.set(code, rows[0].hasNoMap ? NO_EQUIVALENT : bestTarget(rows, from, to, backward));
  }

  function ofWholeCode(code: string, target: string): string {
    const rows = forward.get(code) as GemRow[];
    const related = [...rows.map((row) => row.target), ...(sources.get(code) ?? []).map((row) => row.source)];
    const others = new Set(related.map((each) => to.categoryOf(each))).difference(new Set([to.categoryOf(target)]));
    const isExact = rows.length === 1 && !rows[0].isApproximate;
    return [isExact ? target : APPROXIMATE + target, ...(from.version === 9 ? [...others].sort() : [])].join(" ");
  }

  const entries = from.entriesFor((node) => {
    const target = targets.get(node);
    if (target !== undefined) return target === NO_EQUIVALENT ? target : ofWholeCode(node, target);
    const shares = from.sharesUnder(node, (code) => targets.get(code));
    if (shares.size === 0) return undefined;
    if ((shares.get(NO_EQUIVALENT) ?? 0) > 0.5) return NO_EQUIVALENT;
    shares.delete(NO_EQUIVALENT);
    return APPROXIMATE + commonTarget(shares, to, node === from.categoryOf(node));
  });
  for (const [code, target] of from.version === 10 ? UNMAPPED : []) entries.set(code, APPROXIMATE + target);
  return entries;
}
