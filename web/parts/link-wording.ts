import type { PublicLinks, PublicModel } from "../../src/publish/public-model.ts";
import { listed } from "../../src/support/wording.ts";

/** What a link's risk ratio held equal, as a sentence. */
export function describeAdjustments({ adjustments }: PublicLinks): string {
  const lacking = (["age", "sex"] as const).filter((each) => !adjustments.includes(each)).join(" or ");
  const held = adjustments.length > 0 ? `adjusted for ${listed(adjustments)}` : "crude";
  return `Times are medians. Ratios are ${held}${lacking && `, and do not allow for ${lacking}`}.`;
}

export const PAIRS_ARE_CRUDE = "Unadjusted, so age or sex may explain a pair.";

/** Why a model has no link at all, as the start of a sentence. */
export function describeLackOfLinks({ links, withheld }: PublicModel): string {
  if (withheld.links > 0) return "Every link that was found is withheld for privacy";
  return links.unavailable === undefined
    ? "No disease was found to follow another clearly, in enough patients to show"
    : "These records do not tell which disease came first";
}
