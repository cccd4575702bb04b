import { type Table, tableOf } from "../output/table.ts";
import { formatChance } from "../prediction/wording.ts";
import { withCommas } from "../support/wording.ts";
import type { OutcomeEvaluation, RiskMeasures, RiskResult } from "./evaluation.ts";

interface Row {
  outcome: OutcomeEvaluation;
  group: string;
  result: RiskResult;
  method: "combined" | "frequency";
  measures: RiskMeasures;
}

function rowsOf(outcome: OutcomeEvaluation): Row[] {
  const groups = [
    { group: "all", result: outcome },
    ...outcome.subgroups.map((result) => ({ group: `${result.by} ${result.group}`, result })),
  ];
  return groups.flatMap(({ group, result }): Row[] => [
    { outcome, group, result, method: "combined", measures: result },
    { outcome, group, result, method: "frequency", measures: result.ageAndSex },
  ]);
}

/** A row for each disease, group and method. */
export function outcomeTable(outcomes: OutcomeEvaluation[]): Table {
  const { top = [], netBenefit = [] } = outcomes[0] ?? {};
  return tableOf(outcomes.flatMap(rowsOf), {
    code: ({ outcome }) => outcome.code,
    group: ({ group }) => group,
    method: ({ method }) => method,
    histories: ({ result }) => result.histories,
    events: ({ result }) => result.events,
    auroc: ({ measures }) => measures.auroc,
    auroc_low: ({ measures }) => measures.aurocLow,
    auroc_high: ({ measures }) => measures.aurocHigh,
    predicted: ({ measures }) => measures.predicted,
    observed: ({ measures }) => measures.observed,
    calibration_slope: ({ measures }) => measures.calibrationSlope,
    brier: ({ measures }) => measures.brier,
    ...Object.fromEntries(
      top.map(({ share }, i) => [`events_in_top_${100 * share}`, ({ measures }: Row) => measures.top[i].events]),
    ),
    ...Object.fromEntries(
      netBenefit.map(({ threshold }, i) => [
        `net_benefit_${threshold}`,
        ({ measures }: Row) => measures.netBenefit[i].value,
      ]),
    ),
    name: ({ outcome }) => outcome.name,
  });
}

const fixed = (value: number, digits: number): string => (Number.isNaN(value) ? "-" : value.toFixed(digits));
const share = (value: number): string => (value === 0 ? "0%" : formatChance(value));
const METHODS = { combined: "history", frequency: "age and sex" };

/** One disease's tables for people, each after its heading. */
export function outcomeSections(outcome: OutcomeEvaluation): [heading: string, table: Table][] {
  const { code, name, histories, events, top, calibration, netBenefit, ageAndSex } = outcome;
  const measures = tableOf(rowsOf(outcome), {
    Group: ({ group, method }) => (method === "combined" ? group : ""),
    From: ({ method }) => METHODS[method],
    "AUROC (95% CI)": ({ measures: { auroc, aurocLow, aurocHigh } }) =>
      `${fixed(auroc, 3)} (${fixed(aurocLow, 2)}-${fixed(aurocHigh, 2)})`,
    Predicted: (row) => share(row.measures.predicted),
    Observed: (row) => share(row.measures.observed),
    Slope: (row) => fixed(row.measures.calibrationSlope, 2),
    Brier: (row) => fixed(row.measures.brier, 4),
    ...Object.fromEntries(
      top.map((each, i) => [
        `Got it, of\nthe top ${100 * each.share}%`,
        ({ measures: own }: Row) => `${withCommas(Math.round(own.top[i].events))} of ${withCommas(own.top[i].size)}`,
      ]),
    ),
  });
  const curve = tableOf(["predicted", "observed"] as const, {
    " ": (side) => side,
    ...Object.fromEntries(
      calibration.map((bin, i) => [`${i + 1}`, (side: "predicted" | "observed") => share(bin[side])]),
    ),
  });
  const policies: [string, number[]][] = [
    ["By history", netBenefit.map(({ value }) => value)],
    ["By age and sex", ageAndSex.netBenefit.map(({ value }) => value)],
    ["On everyone", netBenefit.map(({ ofAll }) => ofAll)],
  ];
  const benefit = tableOf(policies, {
    Acting: ([policy]) => policy,
    ...Object.fromEntries(
      netBenefit.map(({ threshold }, i) => [
        `${100 * threshold}%`,
        ([, values]: [string, number[]]) => fixed(1000 * values[i], 1),
      ]),
    ),
  });
  return [
    [`${code} ${name}: it followed ${withCommas(events)} of ${withCommas(histories)} histories`, measures],
    ["Calibration, in tenths from the least likely to the most", curve],
    ["Net benefit for 1,000 histories, by the chance at which one would act", benefit],
  ];
}
