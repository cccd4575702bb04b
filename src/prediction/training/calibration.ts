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
/** After a step this small, the next would be about its square. */
const SETTLED = 1e-3;
/** The inverse variance of the belief that nothing needs changing, which decides where there are few examples. */
const PRIOR_PRECISIONS = [30, 30, 100];
const UNCHANGED = [1, 1, 0];
/** One onset decides about this many of a patient's periods, which are so much less evidence than they look. */
const OVERLAP_OF_PERIODS = 3;

/** A listed disease of a held-out example is these numbers. OWN is what its rules added, and SHARED what the factors did. */
const [INTERCEPT, OWN, SHARED, CAME, EXPOSURE, WEIGHT, LISTING] = [0, 1, 2, 3, 4, 5, 6];

function listingsOf(examples: Examples, heldOut: readonly number[], scorer: Scorer): Float64Array {
  const { fields, onsets, followed, codes, versions, question } = examples;
  const eligible = new Uint8Array(codes.length);
  const length = question.target === "period" ? LONG_LIST.length : SHORT_LIST;
  const listings = new Float64Array(heldOut.length * length * LISTING);
  let end = 0;
  for (const example of heldOut) {
    const at = example * FIELDS;
    describeExample(examples, example, scorer.features);
    if (scorer.features.size === 0) continue;
    scorer.prepare();
    for (let disease = 0; disease < codes.length; disease++) {
      const fitsVersion = !versions?.[disease] || versions[disease] === fields[at + FIELD.version];
      eligible[disease] = fitsVersion && scorer.features.places[disease] === 0 ? 1 : 0;
    }
    const outcome = onsets.subarray(fields[at + FIELD.known], fields[at + FIELD.reached]);
    const listed = highestScores(scorer, eligible, length);
    for (let place = 0; place < listed.length; place++, end += LISTING) {
      const came = outcome.includes(listed[place]);
      const parts = scorer.parts(listed[place]);
      for (let part = INTERCEPT; part <= SHARED; part++) listings[end + part] = parts[part];
      listings[end + CAME] = Number(came);
      listings[end + EXPOSURE] = came ? exposureWithOnset(followed[example]) : followed[example];
      listings[end + WEIGHT] = place < SHORT_LIST ? 1 : LONG_LIST.weight;
    }
  }
  return listings.subarray(0, end);
}

/** The logistic regression of what came on the two parts and 1, with the intercept as it is, by Newton's method. */
function fitParts(listings: Float64Array, caution: number): number[] {
  let slopes = UNCHANGED;
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const [ownSlope, sharedSlope, shift] = slopes;
    let [byOwn, byShared, byShift] = slopes.map((slope, i) => caution * PRIOR_PRECISIONS[i] * (slope - UNCHANGED[i]));
    let [ownOwn, sharedShared, all] = PRIOR_PRECISIONS.map((precision) => caution * precision);
    let [ownShared, ownAlone, sharedAlone] = [0, 0, 0];
    for (let at = 0; at < listings.length; at += LISTING) {
      const own = listings[at + OWN];
      const shared = listings[at + SHARED];
      const probability = probabilityOf(listings[at + INTERCEPT] + ownSlope * own + sharedSlope * shared + shift);
      const expected = listings[at + EXPOSURE] * probability;
      const error = listings[at + WEIGHT] * (expected - listings[at + CAME]);
      const variance = listings[at + WEIGHT] * expected * (1 - probability);
      byOwn += error * own;
      byShared += error * shared;
      byShift += error;
      ownOwn += variance * own * own;
      ownShared += variance * own * shared;
      sharedShared += variance * shared * shared;
      ownAlone += variance * own;
      sharedAlone += variance * shared;
      all += variance;
    }
    const curvature = Float64Array.of(
      ownOwn,
      ownShared,
      ownAlone,
      ownShared,
      sharedShared,
      sharedAlone,
      ownAlone,
      sharedAlone,
      all,
    );
    const change = solve(curvature, [byOwn, byShared, byShift]);
    slopes = slopes.map((slope, i) => slope - change[i]);
    if (change.every((each) => Math.abs(each) < SETTLED)) break;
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
