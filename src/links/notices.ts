import { describeFollowUp } from "../cohort/follow-up-summary.ts";
import type { Wording } from "../support/option-names.ts";
import { counted, listed, withCommas } from "../support/wording.ts";
import type { Adjustment, Followed, LinkResult } from "./link.ts";

const WANTED: readonly Adjustment[] = ["age", "sex"];

function describeFollowed({ measure, version, patients, extent }: Followed): string {
  const through = {
    rate: `for ${counted(Math.round(extent), "person-year")}`,
    later: `from ${counted(extent, "visit")} with a new diagnosis`,
    stay: `through ${counted(extent, "stay")} with present-on-admission flags`,
  };
  return `${counted(patients, "patient")} ${through[measure]}${version ? ` in ICD-${version}` : ""}`;
}

/** Who was followed, and which adjustments the data did and did not allow. */
export function describeAnalysis({ followed, adjustments, tested, uncompared, followUp }: LinkResult): Wording[] {
  const years = [...new Set(followed.map(({ ageBandYears }) => ageBandYears))].sort((a, b) => a - b).join("- or ");
  const made = adjustments.map((adjustment) => (adjustment === "age" ? `age (${years}-year bands)` : adjustment));
  const lacking = WANTED.filter((adjustment) => !adjustments.includes(adjustment));
  const notices: Wording[] = [
    `Followed ${listed(followed.map(describeFollowed))}; ${counted(tested, "pair")} had enough cases to test.`,
    `Adjusted for ${listed(made)}.`,
  ];
  if (followUp && followed.some(({ measure }) => measure !== "stay")) notices.push(describeFollowUp(followUp));
  if (lacking.length > 0) notices.push(`Not adjusted for ${listed(lacking, "or")}, which the data does not give.`);
  if (uncompared > 0) {
    notices.push(
      (option) =>
        `${withCommas(uncompared)} of those pairs could not be adjusted, since no patient without the earlier disease ` +
        `was alike in all this. ${option({ all: true })} gives their crude ratios.`,
    );
  }
  return notices;
}
