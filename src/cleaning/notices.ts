import { isGroupLabel } from "../codes/icd.ts";
import type { Cohort } from "../cohort/cohort.ts";
import { REASONS } from "../input/source/exclusions.ts";
import type { ReadOptions } from "../input/source/options.ts";
import type { Wording } from "../support/option-names.ts";
import { counted, firstFew } from "../support/wording.ts";

const FEW_ROWS = 20;

/** What is known of a cohort without its arrays. */
export type CohortFacts = Pick<Cohort, "vocabulary" | "summary" | "order">;

/** What was decided that the user might not expect. */
export function noticesFor(
  { summary, vocabulary, order }: CohortFacts,
  mayBeNumbered: boolean | undefined,
  options: ReadOptions,
): Wording[] {
  const { coding, codes } = vocabulary;
  const notices: Wording[] = [];
  if (
    summary.excluded[REASONS.notIcd] > summary.rows / 20 ||
    (mayBeNumbered && coding.system === "icd9" && !options.codeSystem)
  ) {
    notices.push(
      (option) => `The items were taken for ICD codes. If they are not, add ${option({ codeSystem: "none" })}.`,
    );
  }
  if (summary.excluded[REASONS.unclearVersion]) {
    notices.push(
      "Some codes are valid in both ICD versions, and their visits do not tell which. An icd_version column would keep them.",
    );
  }
  if (summary.rows > FEW_ROWS && summary.rows === summary.patients && !options.coding) {
    notices.push(
      (option) =>
        `No patient has more than one diagnosis. If the ids only number the rows, use ${option({ map: { patient_id: "COLUMN" } })}.`,
    );
  }
  if (order === "visit_id" && summary.visits > summary.patients) {
    notices.push("With no date or visit_order column, visits are taken in the order of their ids.");
  }
  if (coding.system === "mixed" && coding.group !== "file" && !options.coding) {
    notices.push(
      (option) =>
        `The data mixes ICD-9 and ICD-10. A patient's first visit in a new version counts as history, and no link or prediction crosses versions unless ${option({ group: "FILE" })} unites the codes.`,
    );
  }
  if (coding.system === "none" && options.group === "category") {
    notices.push(
      (option) => `The items are not ICD codes, so ${option({ group: "category" })} leaves them as they are.`,
    );
  }
  const ungrouped = coding.grouper && !options.coding ? codes.filter((code) => !isGroupLabel(code, coding)) : [];
  if (ungrouped.length > 0) {
    const which = coding.system === "none" ? "" : `: ${firstFew(ungrouped)}`;
    notices.push(`The grouper lacks some codes, which make ${counted(ungrouped.length, "item")} of their own${which}.`);
  }
  return notices;
}
