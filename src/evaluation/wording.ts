import { formatChance } from "../prediction/wording.ts";
import type { Estimate } from "../statistics/normal.ts";
import { withCommas } from "../support/wording.ts";
import type { Evaluation, Split, WeightEffect } from "./evaluation.ts";

/** The length of list at which the weights are judged: the one that `predict` shows. */
export const VERDICT_LENGTH = "10";

/** 0.8276 as "82.8". */
export function inPoints(share: number): string {
  return (100 * share).toFixed(1).replace(/^-(?=0\.0$)/, "");
}

/** "+0.4 (-0.1 to +0.9)", in points. */
export function describeDifference({ value, low, high }: Estimate): string {
  const [middle, from, to] = [value, low, high].map((share) => inPoints(share).replace(/^(?!-|0\.0$)/, "+"));
  return `${middle} (${from} to ${to})`;
}

export function effectOf({ low, high }: Estimate): "help" | "harm" | "make no clear difference" {
  return low > 0 ? "help" : high < 0 ? "harm" : "make no clear difference";
}

function matchingOf({ weighted }: Pick<WeightEffect, "weighted">): string {
  return weighted === "backoff" ? "back-off" : "plain matching";
}

type Masked<T> = { [Key in keyof T]: T[Key] extends number ? number | null : T[Key] };

/** What was learned from and what was tested on. A count may have been masked. */
export function describeSplit({ split, cases }: Masked<{ split: Masked<Split>; cases: number }>): string {
  const [trained, tested, scored] = [split.trainPatients, split.testPatients, cases].map((count) =>
    count === null ? "few" : withCommas(count),
  );
  const sides = {
    patient: split.folds
      ? `Learned ${split.folds} times, from about ${trained} patients, and tested on ${tested} held out in turn`
      : `Learned from ${trained} patients and tested on ${tested} others`,
    date: `Learned from ${trained} patients before ${split.date} and tested on ${tested} from then on`,
    model: `Fitted to ${trained} patients and tested here on ${tested}`,
  };
  return `${sides[split.by]}, in ${scored} cases where a new disease followed.`;
}

/** Whether, with as many rules, weights did better than none; undefined where that was not tested. */
export function weightVerdict({ weightEffects }: Pick<Evaluation, "weightEffects">): string | undefined {
  if (weightEffects.length === 0) return undefined;
  const findings = weightEffects.map((effect) => {
    const difference = effect.difference[VERDICT_LENGTH];
    return `with ${matchingOf(effect)} they ${effectOf(difference)}, at ${describeDifference(difference)} points`;
  });
  return `Weights against as many unweighted rules, by hit rate at ${VERDICT_LENGTH}: ${findings.join("; ")}.`;
}

/** Predictions are poorly calibrated beyond this factor either way. */
const TOLERATED_FACTOR = 1.25;
/** In standard errors. */
const BEYOND_CHANCE = 2.5;

/** A sentence, if the combined prediction's chances were clearly off, over all or among the highest. */
export function calibrationCautions({ methods }: Pick<Evaluation, "methods">): string[] {
  const bins = methods.find(({ name }) => name === "combined")?.calibration?.bins ?? [];
  const parts = { "its highest chances": bins.slice(-1), "the chances that it listed": bins };
  for (const [which, own] of Object.entries(parts)) {
    const total = (side: "predicted" | "observed"): number => own.reduce((sum, bin) => sum + bin[side] * bin.size, 0);
    const [low, high] = [total("predicted"), total("observed")].sort((a, b) => a - b);
    // The bins share their patients, so their errors are taken to add up.
    const error = own.reduce(
      (sum, { size, standardError, predicted }) => sum + size * (standardError ?? 2 * Math.sqrt(predicted / size)),
      0,
    );
    if (high <= TOLERATED_FACTOR * low || high - low < BEYOND_CHANCE * error) continue;
    const size = own.reduce((sum, bin) => sum + bin.size, 0);
    const [predicted, observed] = [total("predicted"), total("observed")].map((count) => formatChance(count / size));
    return [
      `This model is poorly calibrated: in testing, ${which} averaged ${predicted}, and ${observed} came true. Trust the order of a list more than its figures.`,
    ];
  }
  return [];
}
