import { randomUUID } from "node:crypto";
import { versionsOf } from "../../codes/icd.ts";
import { KindFinder, SAME } from "../../codes/kinds.ts";
import type { Coding } from "../../codes/vocabulary.ts";
import type { PatientHistory, Prediction, PredictionResult } from "../../prediction/types.ts";
import { describeReason, formatChance } from "../../prediction/wording.ts";
import { ROUNDING } from "../../support/small-counts.ts";
import { counted, firstFew } from "../../support/wording.ts";
import type { ServedModel } from "../served-model.ts";
import { markdownText, shortened, summaryOf } from "./card-text.ts";
import type { Chart } from "./chart.ts";
import { OVERRIDE_REASONS } from "./feedback.ts";
import { type Reading, readChart, SYSTEM_NAMES, type Unused } from "./history.ts";
import { type Card, MOST_CARDS } from "./schemas.ts";

const MOST_REASONS = 5;
const LONGEST_LABEL = 120;
const CAUTION = "These are associations in past records, not causes or diagnoses. They are for professional judgement.";

const labelsOf = (unused: Unused[]): string =>
  firstFew([...new Set(unused.map(({ label }) => shortened(label, LONGEST_LABEL)))]);

function card(summary: string, paragraphs: string[], indicator: Card["indicator"] = "info"): Card {
  return { uuid: randomUUID(), summary, detail: paragraphs.join("\n\n"), indicator, source: { label: "Sequela" } };
}

function systemsOf({ system }: Coding): string {
  const names = versionsOf(system).map((version) => SYSTEM_NAMES[`icd${version}`]);
  return names.join(" and ") || "only the codes or names of its own records";
}

/** Silence would be read as "no risk", so conditions that went unread get a card of their own. */
function unreadCard({ unused, conditions }: Reading, coding: Coding): Card {
  const systems = new Set(unused.flatMap(({ foreignSystem }) => foreignSystem ?? []));
  const summary =
    unused.length === conditions
      ? "Risk not assessed: the model does not know any of this patient's condition codes"
      : `Risk only partly assessed: the model does not know the codes of ${unused.length} of ${conditions} conditions`;
  const cause =
    systems.size > 0
      ? `The model knows ${systemsOf(coding)}. It cannot read conditions coded in: ` +
        `${firstFew([...systems].map((system) => shortened(system, LONGEST_LABEL)))}.`
      : "The model has seen these in too few patients, or never.";
  const details = [cause, `Not taken into account: ${labelsOf(unused)}.`].map(markdownText);
  return card(summary, [...details, "**This does not mean that the patient's risk is low.**"], "warning");
}

/** What is raised for this patient tells a clinician more than what is common, which serves when nothing is. */
const CANDIDATES_A_CARD = 2;

function predictFor(history: PatientHistory, { methods, model }: ServedModel, top: number): PredictionResult {
  const options = { top: CANDIDATES_A_CARD * top, complications: true };
  const raised = methods.combined(history, { ...options, rankBy: "excess" });
  const { predictions, ...rest } = raised.predictions.length > 0 ? raised : methods.combined(history, options);
  // One disease under two codes gets one card.
  const kinds = new KindFinder({ codes: predictions.map(({ code }) => code), coding: model.coding });
  const distinct = predictions.filter((_, place) =>
    predictions.slice(0, place).every((_, above) => kinds.between(above, place) !== SAME),
  );
  return { ...rest, predictions: distinct.slice(0, top) };
}

/** Cards that say next to nothing teach a clinician to ignore them all. */
function isClearlyRaised({ probability, baseline }: Prediction): boolean {
  return probability >= Math.min(1.5 * baseline, baseline + 0.05);
}

function evidenceOf({ because }: Prediction, { model }: ServedModel): string {
  const rules = because.filter(({ kind }) => kind === "rule");
  const shown = [...rules.slice(0, MOST_REASONS), ...because.filter(({ kind }) => kind !== "rule")];
  const lines = shown.map((reason) => markdownText(describeReason(reason, model.predictor.question)));
  const more = rules.length - MOST_REASONS;
  if (more > 0) lines.splice(MOST_REASONS, 0, `${counted(more, "more condition")} raised it less, or lowered it.`);
  return lines.map((line) => `- ${line}`).join("\n");
}

function caveatsOf({ unused }: Reading, { notes }: PredictionResult, isSynthetic: boolean): string[] {
  return [
    ...(isSynthetic ? ["This model was fitted on invented patients, and says nothing about real ones."] : []),
    ...(unused.length > 0 ? [`Not known to the model, so not taken into account: ${labelsOf(unused)}.`] : []),
    ...notes,
    `Counts are rounded to the nearest ${ROUNDING}.`,
    CAUTION,
  ].map(markdownText);
}

export interface CardSetting {
  openEncounter?: string;
  /** Where a clinician's browser can open the explorer, if anywhere. */
  explorerUrl?: string;
}

const GAPS = {
  suppressed: "The record system withheld some of this patient's conditions.",
  "too-costly": "The record system cut its search for this patient's conditions short.",
  failed: "The record system could not give all of this patient's conditions.",
  merged: "This record was merged into another, whose conditions could not be fetched.",
};

/** At most three cards, and none only for a patient who is known to have no condition. */
export function cardsFor(chart: Chart, served: ServedModel, setting: CardSetting): Card[] {
  if (chart.patient.isDeceased) {
    return [
      card("No risks are given: the patient is recorded as deceased", ["Sequela predicts only for living patients."]),
    ];
  }
  const cards = cardsOnRisks(chart, served, setting);
  if (!chart.gaps?.length) return cards;
  const details = [...new Set(chart.gaps.map((gap) => GAPS[gap])), "**Risks may be higher than any that are shown.**"];
  return [card("The patient's history is incomplete", details, "warning"), ...cards];
}

function cardsOnRisks(chart: Chart, served: ServedModel, { openEncounter, explorerUrl }: CardSetting): Card[] {
  const reading = readChart(chart, served.knownCodes, openEncounter);
  if (reading.conditions === 0) return [];
  if (reading.unused.length === reading.conditions) return [unreadCard(reading, served.model.coding)];
  const warnings = reading.unused.some(({ foreignSystem }) => foreignSystem)
    ? [unreadCard(reading, served.model.coding)]
    : [];
  const result = predictFor(reading.history, served, MOST_CARDS - warnings.length - Math.sign(chart.gaps?.length ?? 0));
  const caveats = caveatsOf(reading, result, served.model.provenance.synthetic);

  function predictionCard(prediction: Prediction): Card {
    const { code, name, probability, baseline } = prediction;
    const disease = name === "" || name === code ? code : `${name} (${code})`;
    const [chance, usual] = [probability, baseline].map(formatChance);
    const estimate = `${chance} chance ${result.meaning} (baseline ${usual})`;
    const url = `${explorerUrl}/#disease?code=${encodeURIComponent(code)}`;
    return {
      ...card(summaryOf(disease, `: ${estimate}`), [
        `**${markdownText(disease)}**: ${markdownText(estimate)}.`,
        "Evidence:",
        evidenceOf(prediction, served),
        ...caveats,
      ]),
      overrideReasons: OVERRIDE_REASONS,
      links: explorerUrl ? [{ label: "See this disease in Sequela", url, type: "absolute" }] : undefined,
    };
  }

  const raised = result.predictions.filter(isClearlyRaised);
  const cards = (raised.length > 0 ? raised : result.predictions.slice(0, 1)).map(predictionCard);
  if (cards.length === 0) cards.push(card("The model knows no further disease to estimate for this patient", caveats));
  return [...cards, ...warnings];
}
