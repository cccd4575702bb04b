import type { Model } from "../../model/model.ts";
import { horizonsOf } from "../../prediction/periods.ts";
import { ruleCount } from "../../rules/rule-set.ts";
import { describePeriod } from "../../support/duration.ts";
import { counted, listed } from "../../support/wording.ts";

/** What a model holds, in a sentence. */
export function modelSummary({ rules, links, predictor, provenance }: Model): string {
  const linkText = links.unavailable ? "no links (the data has no order in time)" : counted(links.links.length, "link");
  const periods = horizonsOf(predictor).map(describePeriod);
  const when =
    periods.length > 0 ? `within ${listed(periods)}` : `for the ${predictor.question.target.replace("-", " ")}`;
  return (
    `${counted(ruleCount(rules), "rule")}, ${linkText} and a predictor of ` +
    `${counted(predictor.codes.length, "code")} ${when}, from ${counted(provenance.cohort.patients, "patient")}`
  );
}
