import type { Strata } from "../cohort/strata.ts";
import { heterogeneityP } from "../statistics/heterogeneity.ts";
import { sharedInts } from "../support/typed-arrays.ts";
import { adjustPairs } from "./adjustment.ts";
import type { Pairs, Search } from "./candidates.ts";
import type { Link } from "./link.ts";
import type { RecordIndex } from "./record-index.ts";

/** The cohort's visits by sex, age band or site, and those of the labels that have any. */
export interface Subgroups extends Strata {
  inUse: number[];
}

/** Gives the links, which are those of `pairs`, a ratio in each subgroup. A step is in that of the visit it starts from. */
export async function addSubgroups(
  links: Link[],
  pairs: Pairs,
  { episodes, steps }: RecordIndex,
  { labels, values, inUse }: Subgroups,
  search: Search,
): Promise<void> {
  const strata = sharedInts(steps.strata.length);
  for (const group of inUse) {
    for (let step = 0; step < strata.length; step++) {
      strata[step] = values[episodes.lastVisits[steps.episodes[step]]] === group ? steps.strata[step] : -1;
    }
    const ratios = await adjustPairs({ ...steps, strata }, pairs, search);
    for (const [pair, link] of links.entries()) {
      const count = ratios.cases(pair);
      link.subgroups = [...(link.subgroups ?? []), { label: labels[group], count, ...ratios.estimate(pair) }];
    }
  }
  for (const link of links) link.heterogeneityP = heterogeneityP(link.subgroups ?? []);
}
