import { probabilityOf } from "../../statistics/logistic.ts";
import type { Coefficients } from "../coefficients.ts";
import { Features } from "../features.ts";
import { highestScores } from "../ranking.ts";
import { Scorer } from "../scorer.ts";
import { describeExample, type Examples, exposureWithOnset, FIELD, FIELDS } from "./examples.ts";
import type { TrainingSet } from "./learner.ts";

const LIST_LENGTH = 10;
const NEWTON_STEPS = 8;
/** The inverse variance of the belief that nothing needs changing, which decides where there are few examples. */
const PRIOR_PRECISION = { slope: 30, shift: 100 };

/** One listed disease of one held-out example. */
interface Listing {
  baseline: number;
  /** The score less the baseline. */
  excess: number;
  came: boolean;
  exposure: number;
}

function listingsOf(examples: Examples, heldOut: readonly number[], scorer: Scorer): Listing[] {
  const { fields, onsets, followed, codes, versions } = examples;
  const eligible = new Uint8Array(codes.length);
  return heldOut.flatMap((example) => {
    const at = example * FIELDS;
    describeExample(examples, example, scorer.features);
    if (scorer.features.size === 0) return [];
    scorer.prepare();
    for (let disease = 0; disease < codes.length; disease++) {
      const fitsVersion = !versions?.[disease] || versions[disease] === fields[at + FIELD.version];
      eligible[disease] = fitsVersion && scorer.features.places[disease] === 0 ? 1 : 0;
    }
    const outcome = onsets.subarray(fields[at + FIELD.known], fields[at + FIELD.reached]);
    return highestScores(scorer, eligible, LIST_LENGTH).map((disease) => {
      const baseline = scorer.baseline(disease);
      const came = outcome.includes(disease);
      const exposure = came ? exposureWithOnset(followed[example]) : followed[example];
      return { baseline, excess: scorer.score(disease) - baseline, came, exposure };
    });
  });
}

/** The logistic regression of what came on baseline + slope × excess + shift, by Newton's method. */
function fitLine(listings: readonly Listing[]): { slope: number; shift: number } {
  let slope = 1;
  let shift = 0;
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const gradient = { slope: PRIOR_PRECISION.slope * (slope - 1), shift: PRIOR_PRECISION.shift * shift };
    const curvature = { ...PRIOR_PRECISION, both: 0 };
    for (const { baseline, excess, came, exposure } of listings) {
      const probability = probabilityOf(baseline + slope * excess + shift);
      const error = exposure * probability - Number(came);
      const variance = exposure * probability * (1 - probability);
      gradient.slope += error * excess;
      gradient.shift += error;
      curvature.slope += variance * excess * excess;
      curvature.both += variance * excess;
      curvature.shift += variance;
    }
    const determinant = curvature.slope * curvature.shift - curvature.both ** 2;
    slope -= (curvature.shift * gradient.slope - curvature.both * gradient.shift) / determinant;
    shift -= (curvature.slope * gradient.shift - curvature.both * gradient.slope) / determinant;
  }
  return { slope, shift };
}

/**
 * The diseases at the top of a list are partly there by luck, so their scores run high. This corrects them on examples
 * that were not learned from, and folds the correction into the coefficients, so that the terms still sum to the score.
 */
export function calibrate(
  coefficients: Coefficients,
  { examples, rules }: TrainingSet,
  heldOut: readonly number[],
): Coefficients {
  const scorer = new Scorer(coefficients, rules, new Features(examples.codes.length, examples));
  const { slope, shift } = fitLine(listingsOf(examples, heldOut, scorer));
  const scaled = (values: Float64Array): Float64Array => values.map((value) => slope * value);
  return {
    ...coefficients,
    biases: coefficients.biases.map((bias) => slope * bias + shift),
    rules: scaled(coefficients.rules),
    consequents: scaled(coefficients.consequents),
    shifts: scaled(coefficients.shifts),
  };
}
