import type { CodeList } from "../codes/ranges.ts";
import { excludedItems, selectCodes } from "../codes/selection.ts";
import { isDisease } from "../codes/traits.ts";
import type { Vocabulary } from "../codes/vocabulary.ts";
import type { Task } from "../support/task.ts";
import type { MiningOptions } from "./options.ts";

export const ANTECEDENT = 1;
export const CONSEQUENT = 2;
const EITHER = ANTECEDENT | CONSEQUENT;

/** For each item, the sides of a rule on which it may stand. */
export function allowedSides(vocabulary: Vocabulary, options: MiningOptions & Task): Uint8Array {
  const select = (key: string, list?: CodeList): Uint8Array | undefined =>
    list === undefined ? undefined : selectCodes(list, vocabulary, key, options);
  const antecedent = select("antecedent", options.antecedent);
  const consequent = select("consequent", options.consequent);
  const excluded = excludedItems(vocabulary, options.exclude, options);
  return Uint8Array.from(vocabulary.codes, (code, item) => {
    if (excluded[item] || (options.diseasesOnly && !isDisease(code, vocabulary.coding))) return 0;
    return (antecedent?.[item] === 0 ? 0 : ANTECEDENT) | (consequent?.[item] === 0 ? 0 : CONSEQUENT);
  });
}

function choose(n: number, k: number): number {
  let ways = k <= n ? 1 : 0;
  for (let i = 0; i < k && ways > 0; i++) ways = (ways * (n - i)) / (i + 1);
  return ways;
}

/** For each length up to `longest`, the number of rules that the items seen in the data could make. */
export function countCandidates(
  sides: Uint8Array,
  itemCounts: Int32Array,
  maxConsequent: number,
  longest: number,
): Float64Array {
  const bySides = [0, 0, 0, 0];
  for (let item = 0; item < sides.length; item++) if (itemCounts[item] > 0) bySides[sides[item]]++;
  return Float64Array.from({ length: longest + 1 }, (_, length) => {
    let rules = 0;
    for (let size = 1; size <= maxConsequent && size < length; size++) {
      // `shared` of the consequent's items could have stood in the antecedent, and now cannot.
      for (let shared = 0; shared <= size; shared++) {
        const consequents = choose(bySides[EITHER], shared) * choose(bySides[CONSEQUENT], size - shared);
        rules += consequents * choose(bySides[ANTECEDENT] + bySides[EITHER] - shared, length - size);
      }
    }
    return rules;
  });
}
