import type { Coefficients } from "../coefficients.ts";
import { INDEX_BITS, meanSquare } from "../vectors.ts";
import { NumberDescent, RowDescent } from "./adagrad.ts";
import type { DiseaseSampler } from "./disease-sampler.ts";

const BIAS_RATE = 0.05;
const FACTOR_RATE = 0.15;

/**
 * Fits what belongs to each predicted disease. The loops take four factors at a time, which stay in registers while
 * the asked diseases go by.
 */
export class ConsequentLearner {
  /** After `step`: the gradient of the loss on the history's profile. */
  readonly gradient: Float64Array;
  private readonly factors: number;
  private readonly consequents: Float64Array;
  private readonly biasDescent: NumberDescent;
  private readonly factorDescent: RowDescent;
  private readonly stepSizes: Float64Array;

  constructor({ factors, biases, consequents }: Coefficients, interceptPace: number) {
    this.gradient = new Float64Array(factors);
    this.factors = factors;
    this.consequents = consequents;
    this.biasDescent = new NumberDescent(biases, interceptPace * BIAS_RATE);
    this.factorDescent = new RowDescent(consequents, factors, FACTOR_RATE);
    this.stepSizes = new Float64Array(biases.length);
  }

  addScores(profile: Float64Array, { diseases, count }: DiseaseSampler, scores: Float64Array): void {
    const { factors, consequents } = this;
    for (let k = 0; k < factors; k += 4) {
      const p0 = profile[k];
      const p1 = profile[k + 1];
      const p2 = profile[k + 2];
      const p3 = profile[k + 3];
      for (let i = 0; i < count; i++) {
        const at = (Math.imul(diseases[i], factors) + k) & INDEX_BITS;
        scores[i] +=
          p0 * consequents[at] + p1 * consequents[at + 1] + (p2 * consequents[at + 2] + p3 * consequents[at + 3]);
      }
    }
  }

  step(profile: Float64Array, asked: DiseaseSampler, errors: Float64Array, learningRate: number): void {
    const square = meanSquare(profile);
    for (let i = 0; i < asked.count; i++) {
      this.biasDescent.step(asked.diseases[i], errors[i], learningRate);
      this.stepSizes[i] = this.factorDescent.stepSize(asked.diseases[i], errors[i], square, learningRate);
    }
    for (let k = 0; k < this.factors; k += 4) this.stepFourFactors(k, profile, asked, errors);
  }

  private stepFourFactors(
    k: number,
    profile: Float64Array,
    { diseases, count }: DiseaseSampler,
    errors: Float64Array,
  ): void {
    const { factors, consequents, stepSizes, gradient } = this;
    const p0 = profile[k];
    const p1 = profile[k + 1];
    const p2 = profile[k + 2];
    const p3 = profile[k + 3];
    let g0 = 0;
    let g1 = 0;
    let g2 = 0;
    let g3 = 0;
    for (let i = 0; i < count; i++) {
      const at = (Math.imul(diseases[i], factors) + k) & INDEX_BITS;
      const error = errors[i];
      const stepSize = stepSizes[i];
      g0 += error * consequents[at];
      consequents[at] -= stepSize * p0;
      g1 += error * consequents[at + 1];
      consequents[at + 1] -= stepSize * p1;
      g2 += error * consequents[at + 2];
      consequents[at + 2] -= stepSize * p2;
      g3 += error * consequents[at + 3];
      consequents[at + 3] -= stepSize * p3;
    }
    gradient[k] = g0;
    gradient[k + 1] = g1;
    gradient[k + 2] = g2;
    gradient[k + 3] = g3;
  }
}
