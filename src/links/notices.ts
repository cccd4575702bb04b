import type { Wording } from "../support/option-names.ts";
import { counted, listed, withCommas } from "../support/wording.ts";
import type { Adjustment, Followed, LinkResult } from "./link.ts";

const WANTED: readonly Adjustment[] = ["age", "sex", "time between visits"];

function describeFollowed({ onset, version, patients, steps }: Followed): string {
  const through =
    onset === "same-stay"
      ? `${counted(steps, "stay")} with present-on-admission flags`
      : counted(steps, "return visit");
  return `${counted(patients, "patient")} through ${through}${version ? ` in ICD-${version}` : ""}`;
}

/** Who was followed, and which adjustments the data did and did not allow. */
export function describeAnalysis({ followed, adjustments, tested, uncompared }: LinkResult): Wording[] {
  const years = [...new Set(followed.map(({ ageBandYears }) => ageBandYears))].sort((a, b) => a - b).join("- or ");
  const made = adjustments.map((adjustment) => (adjustment === "age" ? `age (${years}-year bands)` : adjustment));
  const lacking = WANTED.filter((adjustment) => !adjustments.includes(adjustment));
  const notices: Wording[] = [
    `Followed ${listed(followed.map(describeFollowed))}; ${counted(tested, "pair")} had enough cases to test.`,
    `Adjusted for ${listed(made)}.`,
  ];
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
