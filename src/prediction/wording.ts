import { FEMALE, MALE } from "../cohort/cohort.ts";
import { probabilityOf } from "../statistics/logistic.ts";
import { describePeriod } from "../support/duration.ts";
import { counted, firstFew, withCommas } from "../support/wording.ts";
import { AGE_CUTS, ANY_AGE } from "./features.ts";
import type { HistoryReason, Prediction, Question, Reason, Target } from "./types.ts";

/** Completes "the chance of a new diagnosis …". */
export function describeQuestion({ target, horizonDays }: Question): string {
  if (target === "same-visit") return "in this stay";
  if (horizonDays === undefined) return "at the next visit, if the patient returns";
  return `within ${describePeriod(horizonDays)}${target === "period" ? "" : ", if the patient returns"}`;
}

/** "12%", "3.4%", and never a certain "0%" or "100%". */
export function formatChance(probability: number): string {
  if (probability < 0.0005) return "<0.1%";
  if (probability >= 0.995) return ">99%";
  return `${(100 * probability).toFixed(probability < 0.0995 ? 1 : 0)}%`;
}

/** Such as "women aged 65 to 74". */
export function describeGroup(band: number, sex: number): string {
  const isChild = band < ANY_AGE && AGE_CUTS[band] <= 18;
  const people =
    sex === FEMALE ? (isChild ? "girls" : "women") : sex === MALE ? (isChild ? "boys" : "men") : "patients";
  if (band === ANY_AGE) return `all ${people}`;
  if (band === 0) return `${people} under ${AGE_CUTS[0]}`;
  return `${people} aged ${AGE_CUTS[band - 1]} ${band < AGE_CUTS.length ? `to ${AGE_CUTS[band] - 1}` : "or over"}`;
}

/** A contribution to the log-odds as the factor by which it changes the odds: "×2.4". */
export function formatFactor(contribution: number): string {
  const factor = Math.exp(contribution);
  return `×${factor >= 9.95 ? withCommas(Math.round(factor)) : factor.toPrecision(2)}`;
}

function describeEffect(contribution: number): string {
  if (Math.abs(contribution) < Math.log(1.05)) return "barely changes the odds";
  return `${contribution > 0 ? "raises" : "lowers"} the odds ${formatFactor(contribution)}`;
}

/** The baseline is an average over short and long records, and this term is how such a record stands against it. */
function describeRecord({ diseases, contribution }: HistoryReason, target: Target): string {
  const visits = target === "period" ? " and visits this recent and frequent" : "";
  const record = `Apart from the diseases themselves, a record with ${counted(diseases, "diagnosis", "diagnoses")}${visits}`;
  if (Math.abs(contribution) < Math.log(1.05)) return `${record} carries the usual risk.`;
  return `${record} carries ${contribution > 0 ? "more" : "less"} risk than the average patient's (odds ${formatFactor(contribution)}).`;
}

/** One sentence, the same in the terminal, the explorer and a card. */
export function describeReason(reason: Reason, { target, horizonDays }: Question): string {
  const effect = describeEffect(reason.contribution);
  switch (reason.kind) {
    case "rule": {
      const disease = reason.name && reason.name !== reason.code ? `${reason.name} (${reason.code})` : reason.code;
      const later =
        horizonDays === undefined
          ? "at a later visit"
          : `within ${describePeriod(horizonDays)} of ${target === "period" ? "its first record" : "a visit"}`;
      const when = target === "same-visit" ? "further down the same stay's list" : later;
      return `${disease} ${effect}: ${withCommas(reason.count)} of ${withCommas(reason.total)} patients with it had this diagnosed ${when}.`;
    }
    case "pooled":
      return `${reason.codes.length > 1 ? "Having " : ""}${firstFew(reason.codes, 5)} ${effect}; too few patients to show a count.`;
    case "history":
      return describeRecord(reason, target);
    case "period":
      return `Keeping the risk in line with that of the model's other periods ${effect}.`;
    case "baseline":
      return `The baseline for ${reason.group} is ${formatChance(probabilityOf(reason.contribution))}.`;
  }
}

const MAIN_REASONS = 3;

/** The few things that raised a patient's odds most, as a phrase for a list. */
export function describeMainReasons({ because }: Prediction): string {
  const nameOf = (reason: Reason): string => {
    if (reason.kind === "rule")
      return reason.name && reason.name !== reason.code ? `${reason.name} (${reason.code})` : reason.code;
    if (reason.kind === "history") return `${counted(reason.diseases, "diagnosis", "diagnoses")} on record`;
    return reason.kind === "pooled" ? firstFew(reason.codes, 5) : "";
  };
  const main = because
    .filter((reason) => nameOf(reason) !== "" && reason.contribution >= Math.log(1.05))
    .sort((a, b) => b.contribution - a.contribution)
    .slice(0, MAIN_REASONS);
  return (
    main.map((reason) => `${nameOf(reason)} ${formatFactor(reason.contribution)}`).join("; ") || "age and sex alone"
  );
}
