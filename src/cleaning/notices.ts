import { isGroupLabel } from "../codes/icd.ts";
import { type Coding, isGrouped } from "../codes/vocabulary.ts";
import type { Cohort, Converted } from "../cohort/cohort.ts";
import { REASONS } from "../input/source/exclusions.ts";
import type { ReadOptions } from "../input/source/options.ts";
import type { Wording } from "../support/option-names.ts";
import { counted, firstFew, withCommas } from "../support/wording.ts";

const FEW_ROWS = 20;

/** What is known of a cohort without its arrays. */
export type CohortFacts = Pick<Cohort, "vocabulary" | "summary" | "order">;

function describeConversion({ exact, approximate, unconverted }: Converted, { system }: Coding): string {
  const [from, to] = system === "icd9" ? ["ICD-10", "ICD-9"] : ["ICD-9", "ICD-10"];
  const rest = unconverted > 0 ? ` Those with no equivalent (${withCommas(unconverted)}) keep their own codes.` : "";
  return `Converted ${counted(exact + approximate, "diagnosis", "diagnoses")} from ${from} to ${to}, ${withCommas(approximate)} of them approximately.${rest}`;
}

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
  if (summary.converted) notices.push(describeConversion(summary.converted, coding));
  const unused = coding.defined?.map(([name]) => name).filter((name) => !codes.includes(name)) ?? [];
  if (unused.length > 0 && !options.coding)
    notices.push((option) => `No diagnosis in the data is ${firstFew(unused)} of ${option("define")}.`);
  if (coding.system === "none" && options.group === "category") {
    notices.push(
      (option) => `The items are not ICD codes, so ${option({ group: "category" })} leaves them as they are.`,
    );
  }
  const ungrouped = isGrouped(coding) && !options.coding ? codes.filter((code) => !isGroupLabel(code, coding)) : [];
  if (ungrouped.length > 0) {
    const which = coding.system === "none" ? "" : `: ${firstFew(ungrouped)}`;
    notices.push(`The grouper lacks some codes, which make ${counted(ungrouped.length, "item")} of their own${which}.`);
  }
  return notices;
}
