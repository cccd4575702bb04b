import type { Cohort } from "../cohort/cohort.ts";
import type { StoredLinks } from "../links/link.ts";
import type { ItemWeights } from "./item-weights.ts";
import type { ResolveOptions } from "./options.ts";
import { tallyItems } from "./tallies.ts";
import type { WeighedData } from "./weighed-data.ts";

/** The weight of each item of a vocabulary. */
export async function weighItems(data: WeighedData, options: ResolveOptions): Promise<ItemWeights> {
  const { weights } = options;
  if (weights === "none") return { mode: "none" };
  if (weights === "learned" || weights === "published") {
    const { learnWeights } = await import("./learn.ts");
    return learnWeights(data, weights, options);
  }
  const { givenWeights } = await import("./given.ts");
  return { mode: "given", values: await givenWeights(data, weights, options) };
}

/** The weight of each of the cohort's items. Where the knowledge is "links", give the links or the cohort before its filters. */
export function resolveWeights(
  cohort: Cohort,
  options: ResolveOptions,
  source: StoredLinks | Cohort = cohort,
): Promise<ItemWeights> {
  const data: WeighedData = {
    vocabulary: cohort.vocabulary,
    tallies: () => tallyItems(cohort),
    links: async () =>
      "links" in source ? source : (await import("../links/find-links.ts")).linksForModel(source, options),
  };
  return weighItems(data, options);
}
