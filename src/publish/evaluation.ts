import {
  type Accuracy,
  type Calibration,
  type CalibrationPoint,
  type Evaluation,
  LIST_LENGTHS,
  type MethodResult,
  type SubgroupResult,
  type WeightEffect,
} from "../evaluation/evaluation.ts";
import { isSmallCount } from "../support/small-counts.ts";
import { isSafeShare, strataToMask } from "./masks.ts";
import type { PublicAccuracy, PublicEvaluation, PublicMethod, PublicSubgroup } from "./public-model.ts";

/** The shares that, times the number of cases, are counts. */
const SHARES = [...LIST_LENGTHS, "coverage"] as const;
type Share = (typeof SHARES)[number];

function cellsOf(accuracy: Accuracy, share: Share, cases: number): number[] {
  const count = Math.round((share === "coverage" ? accuracy.coverage : accuracy.hitRate[share].value) * cases);
  return [count, cases - count];
}

/** With one new disease a case, recall is the hit rate; with lists of one, their mean length is the coverage. */
function withMasks(accuracy: Accuracy, isMasked: (share: Share) => boolean): PublicAccuracy {
  const rates = LIST_LENGTHS.map((length) => [length, isMasked(length) ? null : accuracy.hitRate[length]]);
  return {
    hitRate: Object.fromEntries(rates),
    recall: { 10: isMasked("10") ? null : accuracy.recall[10], any: isMasked("any") ? null : accuracy.recall.any },
    meanListLength: isMasked("coverage") ? null : accuracy.meanListLength,
    coverage: isMasked("coverage") ? null : accuracy.coverage,
  };
}

const isSafeBin = ({ observed, size }: CalibrationPoint): boolean => isSafeShare(Math.round(observed * size), size);

function merged(a: CalibrationPoint, b: CalibrationPoint): CalibrationPoint {
  const size = a.size + b.size;
  const mean = (of: "predicted" | "observed"): number => (a[of] * a.size + b[of] * b.size) / size;
  return { predicted: mean("predicted"), observed: mean("observed"), size };
}

/** A bin in which only a few predictions came true, or failed, joins its neighbour. */
function withSafeBins({ error, bins: all }: Calibration): Calibration {
  const bins = [...all];
  while (bins.length > 1 && !bins.every(isSafeBin)) {
    const at = Math.min(
      bins.findIndex((bin) => !isSafeBin(bin)),
      bins.length - 2,
    );
    bins.splice(at, 2, merged(bins[at], bins[at + 1]));
  }
  return { error, bins: bins.filter(isSafeBin) };
}

/** One way of dividing the cases, by sex or by age, whose parts could be taken from the method's own total. */
function publishDivision(all: SubgroupResult[], method: MethodResult, cases: number): PublicSubgroup[] {
  const isLeftOut = strataToMask(
    all.map((group) => [group.cases]),
    [cases],
  );
  const groups = all.filter((_, index) => !isLeftOut[index]);
  const masksOf = (share: Share): boolean[] =>
    strataToMask(
      groups.map((group) => cellsOf(group, share, group.cases)),
      cellsOf(method, share, cases),
    );
  const masks = Object.fromEntries(SHARES.map((share) => [share, masksOf(share)]));
  return groups.map((group, index) => ({
    ...group,
    ...withMasks(group, (share) => masks[share][index]),
    calibration: group.calibration && withSafeBins(group.calibration),
  }));
}

function publishMethod(method: MethodResult, cases: number): PublicMethod {
  const { baselineAtSameLength: baseline, subgroups } = method;
  const divisions = [...new Set(subgroups.map(({ by }) => by))].map((by) =>
    subgroups.filter((group) => group.by === by),
  );
  return {
    ...method,
    ...withMasks(method, (share) => cellsOf(method, share, cases).some(isSmallCount)),
    baselineAtSameLength: baseline === undefined || isSafeShare(Math.round(baseline * cases), cases) ? baseline : null,
    calibration: method.calibration && withSafeBins(method.calibration),
    subgroups: divisions.flatMap((division) => publishDivision(division, method, cases)),
  };
}

/** A hit rate times its cases is a count of hits, so it is masked as one. */
export function publishEvaluation(evaluation: Evaluation): PublicEvaluation {
  const { cases, histories, split } = evaluation;
  const methods = evaluation.methods.map((method) => publishMethod(method, cases));
  // A difference from a rate that is shown would give back one that is masked.
  const isSafeEffect = ({ weighted, unweighted }: WeightEffect): boolean =>
    methods.every(
      ({ name, hitRate }) => ![weighted, unweighted].includes(name) || Object.values(hitRate).every(Boolean),
    );
  return {
    ...evaluation,
    histories: isSafeShare(cases, histories) ? histories : null,
    split: { ...split, trainPatients: isSmallCount(split.trainPatients) ? null : split.trainPatients },
    methods,
    weightEffects: evaluation.weightEffects.filter(isSafeEffect),
  };
}

/** Subgroups, bins and comparisons: the entries that publishing may leave out or merge. */
export function entryCount(evaluation: Evaluation | PublicEvaluation | undefined): number {
  if (!evaluation) return 0;
  const { methods, weightEffects } = evaluation;
  const results = methods.flatMap((method) => [method, ...method.subgroups]);
  return results.reduce((sum, { calibration }) => sum + 1 + (calibration?.bins.length ?? 0), weightEffects.length);
}
