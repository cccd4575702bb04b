import { listed } from "../support/wording.ts";

/** How follow-up ended. Plain data with no count of patients, so that it may be stored and shared as it is. */
export interface FollowUpSummary {
  /** "dates" where patients are followed through time. The others say why only the order of visits is used. */
  basis: "dates" | "undated" | "shifted" | "panel";
  /** What ended anyone's follow-up. */
  endedBy: ("death" | "observation end" | "data end")[];
  /** The end of the data, as 2024-12-31, where it ended anyone's follow-up. */
  dataEnd?: string;
  /** Whether the user gave that day. */
  isDataEndGiven?: boolean;
}

/** Why no time can be counted after a patient's last visit. */
export const WHY_NOT_FOLLOWED = {
  undated: "The visits have no dates",
  shifted: "The dates are shifted for each patient, so the end of the data is no end of follow-up",
  panel:
    "Each patient is seen only for a short window, as in a panel survey or where dates are shifted, so the end of " +
    "the data is no end of follow-up",
} as const;

export const CARE_ELSEWHERE = "Only diagnoses recorded in these data count: care elsewhere is not seen.";

/** Such as "death or the end of the data (2024-12-31, as given)". With `only`, just those of the endings. */
export function describeFollowUpEnds({ endedBy, dataEnd, isDataEndGiven }: FollowUpSummary, only = endedBy): string {
  const wordings = {
    death: "death",
    "observation end": "the end of each patient's observation period",
    "data end": `the end of the data (${dataEnd}, ${isDataEndGiven ? "as given" : "its latest ordinary date"})`,
  };
  const ends = endedBy.filter((ending) => only.includes(ending)).map((ending) => wordings[ending]);
  return ends.length > 0 ? listed(ends, "or") : "";
}

/** What every result over time says of its follow-up. */
export function describeFollowUp(summary: FollowUpSummary): string {
  const { basis, endedBy } = summary;
  if (basis !== "dates") return `${WHY_NOT_FOLLOWED[basis]}; only the order of visits is used. ${CARE_ELSEWHERE}`;
  const deaths = endedBy.includes("death") ? "" : " No death is recorded, so any who died count as still followed.";
  return `Patients were followed until ${describeFollowUpEnds(summary)}, whether or not they came back.${deaths} ${CARE_ELSEWHERE}`;
}
