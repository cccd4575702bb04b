import { describeFollowUp } from "../cohort/follow-up-summary.ts";
import { describePeriod } from "../support/duration.ts";
import { listed } from "../support/wording.ts";
import { NEAR_DAYS } from "./matching.ts";
import type { Design, OutcomeResult, Ratio } from "./study.ts";

export const NOT_A_CAUSE = "This is an association in recorded diagnoses, and no proof of a cause.";

export const formatFigure = (value: number): string =>
  value >= 100 ? value.toFixed(0) : value.toFixed(value >= 10 ? 1 : 2);

/** "2.31 (1.95 to 2.74)". */
export function formatRatio({ estimate, low, high }: Ratio, none = "not estimable"): string {
  return Number.isNaN(estimate) ? none : `${formatFigure(estimate)} (${formatFigure(low)} to ${formatFigure(high)})`;
}

export function formatP(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(p < 0.1 ? 3 : 2)}`;
}

/** A name as it stands within a sentence. An abbreviation or a code keeps its capitals. */
export const inSentence = (name: string): string =>
  name
    .replace(/, years$/, "")
    .replace(/^Female$/, "sex")
    .replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());

export function describeStanding({
  controls: { outcomes, bias, calibratedP },
}: Pick<OutcomeResult, "controls">): string {
  if (!bias) return "";
  const against = calibratedP === undefined ? "" : ` Against that spread, the result has ${formatP(calibratedP)}.`;
  return (
    `For ${outcomes.length} outcomes that should be unaffected, the mean ratio is ${formatFigure(bias.estimate)}, and bias alone ` +
    `would put 95% of such ratios between ${formatFigure(bias.low)} and ${formatFigure(bias.high)}.${against}`
  );
}

function describeFilters({ minAge, maxAge, sex, since, until, indexDisease }: Design["filters"]): string {
  const limits = [
    sex && `${sex} patients`,
    minAge !== undefined && `ages of ${minAge} or more`,
    maxAge !== undefined && `ages up to ${maxAge}`,
    since && `visits from ${since} on`,
    until && `visits up to ${until}`,
    indexDisease && `patients with an earlier or concurrent record of ${indexDisease}`,
  ].filter((limit) => typeof limit === "string");
  return limits.length > 0 ? `Entry and follow-up were limited to ${listed(limits)}.` : "";
}

/** A paragraph for a paper, from the options that were used. */
export function describeMethods(
  design: Design,
  outcomes: Pick<OutcomeResult, "label" | "adjustedFor" | "isDeath" | "subgroups">[],
): string {
  const { washoutDays, lagDays, withinDays, followUp } = design;
  const adjustedFor = [...new Set(outcomes.flatMap((outcome) => outcome.adjustedFor))].map(inSentence);
  const divisions = [...new Set(outcomes.flatMap(({ subgroups }) => subgroups.map(({ by }) => by)))];
  const competes = followUp.endedBy.includes("death") && outcomes.some(({ isDeath }) => !isDeath);
  return [
    `We did a matched cohort study of diagnosis records (${design.coding}).`,
    `Patients entered at the end of the visit or stay with their first record of ${inSentence(design.exposureLabel)}, if they had no record of the outcome by then.`,
    `The ${outcomes.length > 1 ? "outcomes, each studied in its own cohort, were" : "outcome was"} ${listed(outcomes.map(({ label }) => inSentence(label)))}.`,
    describeFilters(design.filters),
    washoutDays > 0 &&
      `Both sides had to have been observed for ${describePeriod(washoutDays)} before entry, from the start of observation or else from their first visit.`,
    `Each was matched with up to ${design.comparators} visits, within ${describePeriod(NEAR_DAYS)} of their own, of patients who were free of the exposure and the outcome and alike in ${listed(design.matchedOn)}.`,
    "Where possible they were also alike in the number of visits and of new diagnoses.",
    `Follow-up lasted for at most ${describePeriod(withinDays)}, and a comparator who became exposed was censored then.`,
    describeFollowUp(followUp),
    lagDays > 0 &&
      `Patients on either side whose follow-up ended within ${describePeriod(lagDays)}, by the outcome or otherwise, were left out.`,
    `Hazard ratios are from Cox models with Efron's method for ties and robust variance by patient. The adjusted model weighted comparators so that each matched set counted once${adjustedFor.length > 0 ? `, and held equal ${listed(adjustedFor)}` : ""}.`,
    "Proportional hazards were checked by comparing the ratios before and after the median time to an event.",
    `Cumulative incidence is the Aalen-Johansen estimate${competes ? ", with death as a competing event" : ""}.`,
    divisions.length > 0 && `Subgroups by ${listed(divisions)} were compared by Cochran's test.`,
    `To gauge bias, the matched patients were also followed to ${design.areControlsGiven ? "negative control outcomes that we chose" : "common diseases of other chapters that are not known complications of the exposure"}.`,
    `The analysis used Sequela ${design.sequelaVersion}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
