import type { Model } from "../../model/model.ts";
import { ruleCount } from "../../rules/rule-set.ts";
import { counted } from "../../support/wording.ts";

/** What a model holds, in a sentence. */
export function modelSummary({ rules, links, predictor, provenance }: Model): string {
  const linkText = links.unavailable ? "no links (the data has no order in time)" : counted(links.links.length, "link");
  return (
    `${counted(ruleCount(rules), "rule")}, ${linkText} and a ${predictor.question.target} predictor of ` +
    `${counted(predictor.codes.length, "code")}, from ${counted(provenance.cohort.patients, "patient")}`
  );
}
