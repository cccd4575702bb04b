import { solve } from "../../statistics/linear-system.ts";
import { probabilityOf } from "../../statistics/logistic.ts";
import type { Coefficients } from "../coefficients.ts";
import { Features } from "../features.ts";
import { highestScores } from "../ranking.ts";
import { Scorer } from "../scorer.ts";
import { describeExample, type Examples, exposureWithOnset, FIELD, FIELDS } from "./examples.ts";
import type { TrainingSet } from "./learner.ts";

const SHORT_LIST = 10;
/** A period's risks are also asked for diseases far down a patient's list, so those count too, for less. */
const LONG_LIST = { length: 40, weight: 0.2 };
const NEWTON_STEPS = 8;
/** The inverse variance of the belief that nothing needs changing, which decides where there are few examples. */
const PRIOR_PRECISIONS = [30, 30, 100];
const UNCHANGED = [1, 1, 0];
/** One onset decides about this many of a patient's periods, which are so much less evidence than they look. */
const OVERLAP_OF_PERIODS = 3;

/** One listed disease of one held-out example. */
interface Listing {
  intercept: number;
  /** What the rules' own coefficients added, what the shared factors did, and 1. */
  parts: number[];
  came: boolean;
  exposure: number;
  weight: number;
}

function listingsOf(examples: Examples, heldOut: readonly number[], scorer: Scorer): Listing[] {
  const { fields, onsets, followed, codes, versions, question } = examples;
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
    return highestScores(scorer, eligible, question.target === "period" ? LONG_LIST.length : SHORT_LIST).map(
      (disease, place) => {
        const came = outcome.includes(disease);
        const exposure = came ? exposureWithOnset(followed[example]) : followed[example];
        const [intercept, own, shared] = scorer.parts(disease);
        return {
          intercept,
          parts: [own, shared, 1],
          came,
          exposure,
          weight: place < SHORT_LIST ? 1 : LONG_LIST.weight,
        };
      },
    );
  });
}

/** The logistic regression of what came on the parts, with the intercept as it is, by Newton's method. */
function fitParts(listings: readonly Listing[], caution: number): number[] {
  const size = UNCHANGED.length;
  let slopes = UNCHANGED;
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const gradient = slopes.map((slope, i) => caution * PRIOR_PRECISIONS[i] * (slope - UNCHANGED[i]));
    const curvature = new Float64Array(size * size);
    for (let i = 0; i < size; i++) curvature[i * size + i] = caution * PRIOR_PRECISIONS[i];
    for (const { intercept, parts, came, exposure, weight } of listings) {
      const probability = probabilityOf(intercept + slopes[0] * parts[0] + slopes[1] * parts[1] + slopes[2]);
      for (let i = 0; i < size; i++) {
        gradient[i] += weight * (exposure * probability - Number(came)) * parts[i];
        for (let j = 0; j < size; j++)
          curvature[i * size + j] += weight * exposure * probability * (1 - probability) * parts[i] * parts[j];
      }
    }
    const change = solve(curvature, gradient);
    slopes = slopes.map((slope, i) => slope - change[i]);
  }
  return slopes;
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
  const [ownSlope, slope, shift] = fitParts(
    listingsOf(examples, heldOut, scorer),
    examples.question.target === "period" ? OVERLAP_OF_PERIODS : 1,
  );
  return {
    ...coefficients,
    biases: coefficients.biases.map((bias) => bias + shift),
    rules: coefficients.rules.map((value) => ownSlope * value),
    consequents: coefficients.consequents.map((value) => slope * value),
  };
}
