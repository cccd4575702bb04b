// An empty view must never pass for a finding that there is no association.
import type { PublicModel } from "../../src/publish/public-model.ts";
import { SMALLEST_GROUP } from "../../src/support/small-counts.ts";
import { counted } from "../../src/support/wording.ts";

/** What the model never kept, or kept and does not show. Where the withheld ones belong is itself private. */
export function describeLeftOut(
  { withheld, ruleOptions, provenance }: PublicModel,
  noun: "code" | "rule" | "link",
): string {
  const count = { code: withheld.diseases, rule: withheld.rules, link: withheld.links }[noun];
  const narrowing = { code: ["exclude"], rule: ["exclude", "antecedent", "consequent"], link: ["exclude"] }[noun];
  return [
    noun === "rule" &&
      `Rules of under ${counted(ruleOptions.minCount, ruleOptions.basket)}, or below the model's other thresholds, are not kept.`,
    noun === "link" && `A link needs ${SMALLEST_GROUP} cases.`,
    count > 0 &&
      `The whole model has ${counted(count, noun)} withheld for privacy, and any of those could belong here.`,
    [...narrowing, "diseasesOnly"].some((option) => provenance.options[option]) &&
      "The model was fitted to only some of the codes.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** Empty where the switch hides none. */
export function describeFiltered(count: number, noun: string): string {
  return count > 0 ? `“Diseases only” hides ${counted(count, noun)} with a code for status, care or a cause.` : "";
}
