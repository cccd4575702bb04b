import type { Strata } from "../cohort/strata.ts";
import { heterogeneityP } from "../statistics/heterogeneity.ts";
import { PooledRiskRatios } from "../statistics/mantel-haenszel.ts";
import { sharedInts } from "../support/typed-arrays.ts";
import { adjustPairs } from "./adjustment.ts";
import type { Pairs, Search } from "./candidates.ts";
import type { Detail } from "./detail.ts";
import type { Link } from "./link.ts";

/** The cohort's visits by sex, age band or site, and those of the labels that have any. */
export interface Subgroups extends Strata {
  inUse: number[];
}

/** Gives the links, which are those of `pairs`, a ratio in each subgroup. A step is in that of the visit it starts from. */
export function subgroupDetail(
  links: Link[],
  pairs: Pairs,
  { labels, values, inUse }: Subgroups,
  search: Search,
): Detail {
  const groups = inUse.map((group) => ({ group, ratios: new PooledRiskRatios(links.length) }));
  return {
    async add({ episodes, steps }) {
      const strata = sharedInts(steps.strata.length);
      for (const { group, ratios } of groups) {
        for (let step = 0; step < strata.length; step++) {
          strata[step] = values[episodes.lastVisits[steps.episodes[step]]] === group ? steps.strata[step] : -1;
        }
        await adjustPairs({ ...steps, strata }, pairs, ratios, search);
      }
    },
    finish() {
      for (const [pair, link] of links.entries()) {
        link.subgroups = groups.map(({ group, ratios }) => ({
          label: labels[group],
          count: ratios.cases(pair),
          ...ratios.estimate(pair),
        }));
        link.heterogeneityP = heterogeneityP(link.subgroups);
      }
    },
  };
}
