// An empty view must never pass for a finding that there is no association.

import type { PublicModel } from "../../src/publish/public-model.ts";
import type { DiseaseReader } from "../../src/publish/search/disease-reader.ts";
import { SMALLEST_GROUP } from "../../src/support/small-counts.ts";
import { counted, listed, withCommas } from "../../src/support/wording.ts";
import { formatShare } from "./format.ts";

export function describeThresholds({
  basket,
  minCount,
  minWeightedCount,
  minConfidence,
}: PublicModel["ruleOptions"]): string {
  const weighted = minWeightedCount > 0 ? [`a weighted count of ${withCommas(minWeightedCount)}`] : [];
  return `at least ${listed([counted(minCount, basket), ...weighted, `a confidence of ${formatShare(minConfidence)}`])}`;
}

/** What the model never kept, or kept and does not show. Where the withheld ones belong is itself private. */
export function describeLeftOut(
  { withheld, ruleOptions, provenance }: PublicModel,
  noun: "code" | "rule" | "link",
): string {
  const count = { code: withheld.diseases, rule: withheld.rules, link: withheld.links }[noun];
  const narrowing = { code: ["exclude"], rule: ["exclude", "antecedent", "consequent"], link: ["exclude"] }[noun];
  return [
    noun === "rule" && `The model keeps a rule only with ${describeThresholds(ruleOptions)}.`,
    noun === "link" &&
      `A link needs ${SMALLEST_GROUP} cases, and a ratio that is above 1.25 beyond what chance would give.`,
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

/** Empty unless an entry of these typed filters means no disease at all, which leaves nothing to match. */
export function describeUnread(reader: DiseaseReader, ...texts: (string | undefined)[]): string {
  const unread = texts.flatMap((text) => reader.read(text ?? "")).filter(({ diseases }) => diseases.length === 0);
  return unread.length > 0
    ? `${listed(unread.map(({ text }) => `“${text}”`))} means no disease of this model, so nothing was looked for.`
    : "";
}

/** Names the controls that hide what would otherwise be there. `countWithout` counts it with some of them turned off. */
export function describeHiding(
  controls: Record<string, string>,
  noun: string,
  countWithout: (keys: string[]) => number,
): string {
  const keys = Object.keys(controls);
  for (const each of [...keys.map((key) => [key]), ...(keys.length > 1 ? [keys] : [])]) {
    const count = countWithout(each);
    if (count > 0)
      return `${listed(each.map((key) => `“${controls[key]}”`))} ${each.length > 1 ? "hide" : "hides"} ${counted(count, noun)}.`;
  }
  return "";
}
