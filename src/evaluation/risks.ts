import { type Forecasts, patientsWithOnset } from "../prediction/forecasts.ts";
import { auroc, outcomesInTop, type Ranked } from "../statistics/discrimination.ts";
import { logisticLine, logOddsOf, probabilityOf } from "../statistics/logistic.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import { sortOrder } from "../support/sort-order.ts";
import { gather, indexesWhere } from "../support/typed-arrays.ts";
import { groupsOf } from "./compare.ts";
import type { CalibrationPoint, DiseaseAccuracy, OutcomeEvaluation, RiskMeasures, RiskResult } from "./evaluation.ts";
import type { Case } from "./trial.ts";

const BINS = 10;
const THRESHOLDS = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5];
const TOP_SHARES = [0.01, 0.05, 0.1];

/** With the index of each forecast's case. */
type RankedCases = Ranked & { cases: Int32Array };

function rankedBy(scores: number[], forecasts: Forecasts, all: readonly Case[]): RankedCases {
  const values = new Float64Array(scores);
  const order = sortOrder(values, "descending");
  const cases = gather(new Int32Array(forecasts.cases), order);
  const patients = new Int32Array(cases.length);
  for (let i = 0; i < cases.length; i++) patients[i] = all[cases[i]].patient;
  return {
    scores: gather(values, order),
    happened: gather(new Uint8Array(forecasts.happened), order),
    cases,
    patients,
  };
}

function among({ scores, happened, patients, cases }: RankedCases, isIncluded: Uint8Array): Ranked {
  const kept = indexesWhere(cases.length, (i) => isIncluded[cases[i]] === 1);
  return { scores: gather(scores, kept), happened: gather(happened, kept), patients: gather(patients, kept) };
}

function measuresOf(ranked: Ranked): RiskMeasures {
  const { scores, happened } = ranked;
  const size = scores.length;
  const found = outcomesInTop(ranked);
  const expected = new Float64Array(size + 1);
  let squares = 0;
  for (let i = 0; i < size; i++) {
    const chance = probabilityOf(scores[i]);
    expected[i + 1] = expected[i] + chance;
    squares += (chance - happened[i]) ** 2;
  }
  function binOf(start: number, end: number): CalibrationPoint {
    const meanOf = (sums: Float64Array): number => (sums[end] - sums[start]) / (end - start);
    return { predicted: meanOf(expected), observed: meanOf(found), size: end - start };
  }
  function netBenefitAt(threshold: number): RiskMeasures["netBenefit"][number] {
    const benefitOf = (acted: number): number =>
      (found[acted] - ((acted - found[acted]) * threshold) / (1 - threshold)) / size;
    const least = logOddsOf(threshold);
    let acted = 0;
    while (acted < size && scores[acted] >= least) acted++;
    return { threshold, value: benefitOf(acted), ofAll: benefitOf(size) };
  }
  const bins = Math.min(BINS, size);
  const edgeOf = (bin: number): number => Math.round((bin * size) / bins);
  const { value, low, high } = auroc(ranked, found);
  return {
    auroc: value,
    aurocLow: low,
    aurocHigh: high,
    predicted: expected[size] / size,
    observed: found[size] / size,
    brier: squares / size,
    calibrationSlope: logisticLine(scores, happened).slope,
    calibration: Array.from({ length: bins }, (_, bin) => binOf(edgeOf(bin), edgeOf(bin + 1))).reverse(),
    netBenefit: THRESHOLDS.map(netBenefitAt),
    top: TOP_SHARES.map((share) => {
      const count = Math.ceil(share * size - 1e-9);
      return { share, size: count, events: found[count] };
    }),
  };
}

function resultOf([ofModel, ofBaseline]: Ranked[]): RiskResult {
  const measures = measuresOf(ofModel);
  const histories = ofModel.scores.length;
  return {
    histories,
    events: Math.round(measures.observed * histories),
    ...measures,
    ageAndSex: measuresOf(ofBaseline),
  };
}

/** Gives the measures of one disease after another, over all the cases and in each sex and age band. */
export function createOutcomeEvaluator(
  cases: readonly Case[],
): (forecasts: Forecasts) => Omit<OutcomeEvaluation, "code" | "name"> {
  const groups = groupsOf(cases).map(({ by, group, includes }) => ({
    by,
    group,
    isIncluded: Uint8Array.from(cases, (_, i) => Number(includes(i))),
  }));
  return (forecasts) => {
    const rankings = [forecasts.scores, forecasts.baselines].map((scores) => rankedBy(scores, forecasts, cases));
    const onsets = forecasts.cases.filter((_, i) => forecasts.happened[i]);
    const subgroups = groups
      .filter(
        ({ isIncluded }) =>
          new Set(onsets.filter((index) => isIncluded[index]).map((index) => cases[index].patient)).size >=
          SMALLEST_GROUP,
      )
      .map(({ by, group, isIncluded }) => ({
        by,
        group,
        ...resultOf(rankings.map((ranked) => among(ranked, isIncluded))),
      }));
    return { ...resultOf(rankings), subgroups };
  };
}

export function accuracyByDisease(forecasts: Map<string, Forecasts>, cases: readonly Case[]): DiseaseAccuracy[] {
  return [...forecasts].flatMap(([code, own]) => {
    if (patientsWithOnset(own, cases) < SMALLEST_GROUP) return [];
    const [ofModel, ofBaseline] = [own.scores, own.baselines].map(
      (scores) => auroc(rankedBy(scores, own, cases)).value,
    );
    return Number.isNaN(ofModel) ? [] : { code, auroc: ofModel, ageAndSexAuroc: ofBaseline };
  });
}
