import { describeFollowUp } from "../cohort/follow-up-summary.ts";
import { describePeriod } from "../support/duration.ts";
import type { Link, StoredLinks } from "./link.ts";

export const CONTACT_CAUTION =
  "More contact alone could explain this link: the later disease is seldom the reason for a visit, and is no commoner per visit.";

/** Completes "the risk of B …". */
export function describeRiskPeriod({ measure, riskDays }: Pick<Link, "measure" | "riskDays">): string {
  if (riskDays !== undefined) return `within ${describePeriod(riskDays)}`;
  if (measure === "stay") return "during the stay";
  return measure === "later" ? "at any later visit" : "among those who returned";
}

export const RATIO_NAMES: Record<Link["measure"], string> = {
  rate: "rate ratio",
  later: "risk ratio",
  stay: "risk ratio",
  "return-visit": "ratio per return visit",
};

/** What must be said wherever a model's links are shown. */
export function notesOnLinks({ cautions = [], followUp }: Pick<StoredLinks, "cautions" | "followUp">): string[] {
  return followUp ? [...cautions, describeFollowUp(followUp)] : cautions;
}
