import {
  type Accuracy,
  type Calibration,
  type CalibrationPoint,
  type Evaluation,
  LIST_LENGTHS,
  type MethodResult,
  type WeightEffect,
} from "../evaluation/evaluation.ts";
import type { Estimate } from "../statistics/normal.ts";
import { wilsonInterval } from "../statistics/wilson.ts";
import { roundCount, SMALLEST_GROUP } from "../support/small-counts.ts";
import { withCommas } from "../support/wording.ts";
import { type Maskable, publishCount, publishShare, toDigits } from "./figures.ts";
import type { PublicAccuracy, PublicEvaluation, PublicMethod } from "./public-model.ts";

/** A share times its cases is a count, so it is rounded as one. */
const shareOf = (share: number, cases: number): Maskable => publishShare(Math.round(share * cases), cases);

/** The interval is that of the rounded counts, widened about as much as the exact one was for repeat patients. */
function publishRate({ value, low, high }: Estimate, cases: number): Estimate | null {
  const share = shareOf(value, cases);
  if (share === null) return null;
  const plain = wilsonInterval(value * cases, cases);
  const effective = roundCount(cases) / Math.max(1, toDigits((high - low) / (plain.high - plain.low))) ** 2;
  return { ...wilsonInterval(share * effective, effective), value: share };
}

/** With one new disease a case, recall is the hit rate, and with lists of one, their mean length is the coverage. */
function publishAccuracy({ hitRate, recall, meanListLength, coverage }: Accuracy, cases: number): PublicAccuracy {
  function inStepWith(share: number, mean: number): Maskable {
    const shown = shareOf(share, cases);
    return shown && toDigits((mean * shown) / share, cases < 1000 ? 2 : 3);
  }
  const rates = LIST_LENGTHS.map((length) => [length, publishRate(hitRate[length], cases)]);
  return {
    hitRate: Object.fromEntries(rates),
    recall: { 10: inStepWith(hitRate[10].value, recall[10]), any: inStepWith(hitRate.any.value, recall.any) },
    meanListLength: inStepWith(coverage, meanListLength),
    coverage: shareOf(coverage, cases),
  };
}

const hasFewHits = ({ observed, size }: CalibrationPoint): boolean => shareOf(observed, size) === null;

function merged(a: CalibrationPoint, b: CalibrationPoint): CalibrationPoint {
  const size = a.size + b.size;
  const mean = (of: "predicted" | "observed"): number => (a[of] * a.size + b[of] * b.size) / size;
  return { predicted: mean("predicted"), observed: mean("observed"), size };
}

/** A bin in which only a few predictions came true joins its neighbour. */
function publishCalibration({ error, bins: all }: Calibration): Calibration {
  const bins = [...all];
  while (bins.length > 1 && bins.some(hasFewHits)) {
    const at = Math.min(bins.findIndex(hasFewHits), bins.length - 2);
    bins.splice(at, 2, merged(bins[at], bins[at + 1]));
  }
  // The error sums each bin's hits less those predicted, so it is as coarse as a count.
  const size = all.reduce((sum, bin) => sum + bin.size, 0);
  return {
    error: toDigits(roundCount(error * size) / roundCount(size)),
    bins: bins.flatMap(({ predicted, observed, size }) => {
      const share = shareOf(observed, size);
      return share === null ? [] : { predicted: toDigits(predicted), observed: share, size: roundCount(size) };
    }),
  };
}

function publishMethod(method: MethodResult, cases: number): PublicMethod {
  const { name, label, rules, ruleSizes, baselineAtSameLength: baseline } = method;
  return {
    name,
    label,
    ...publishAccuracy(method, cases),
    baselineAtSameLength: baseline === undefined ? undefined : shareOf(baseline, cases),
    calibration: method.calibration && publishCalibration(method.calibration),
    rules,
    ruleSizes,
    subgroups: method.subgroups
      .filter((group) => group.cases >= SMALLEST_GROUP)
      .map((group) => ({
        by: group.by,
        group: group.group,
        cases: roundCount(group.cases),
        ...publishAccuracy(group, group.cases),
        calibration: group.calibration && publishCalibration(group.calibration),
      })),
  };
}

/** The difference of the published rates, where all are shown. Its interval's width counts the cases that differ. */
function publishEffect(effect: WeightEffect, methods: PublicMethod[], cases: number): WeightEffect[] {
  const { weighted, unweighted } = effect;
  const [rates, others] = [weighted, unweighted].map((wanted) => methods.find(({ name }) => name === wanted)?.hitRate);
  const differences = LIST_LENGTHS.flatMap((length) => {
    const [rate, other] = [rates?.[length], others?.[length]];
    if (!rate || !other) return [];
    const { low, high } = effect.difference[length];
    const value = rate.value - other.value;
    const reach = Math.max(toDigits((high - low) / 2, 1), (SMALLEST_GROUP - 1) / roundCount(cases));
    return [[length, { value, low: value - reach, high: value + reach }]];
  });
  if (differences.length < LIST_LENGTHS.length) return [];
  return [{ weighted, unweighted, difference: Object.fromEntries(differences) }];
}

/** A note may say how many of the patients were tested. */
function publishNote(note: string): string {
  return note.replace(/\d[\d,]*(?= of the | patients)/g, (count) =>
    withCommas(roundCount(Number(count.replaceAll(",", "")))),
  );
}

export function publishEvaluation(evaluation: Evaluation, isPublished: (code: string) => boolean): PublicEvaluation {
  const { question, weights, cases, histories, split } = evaluation;
  const methods = evaluation.methods.map((method) => publishMethod(method, cases));
  return {
    question,
    split: { ...split, trainPatients: publishCount(split.trainPatients), testPatients: roundCount(split.testPatients) },
    weights,
    histories: roundCount(histories),
    cases: roundCount(cases),
    methods,
    byDisease: evaluation.byDisease
      ?.filter(({ code }) => isPublished(code))
      .map(({ code, auroc, ageAndSexAuroc }) => ({
        code,
        auroc: toDigits(auroc),
        ageAndSexAuroc: toDigits(ageAndSexAuroc),
      })),
    weightEffects: evaluation.weightEffects.flatMap((effect) => publishEffect(effect, methods, cases)),
    notes: evaluation.notes.map(publishNote),
  };
}
