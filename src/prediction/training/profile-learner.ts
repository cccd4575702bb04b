import type { Coefficients } from "../coefficients.ts";
import { type Features, PLAIN, ROLES } from "../features.ts";
import type { Profile } from "../profile.ts";
import { meanSquare } from "../vectors.ts";
import { NumberDescent, RowDescent } from "./adagrad.ts";

const SHIFT_RATE = 0.05;
const CIRCUMSTANCE_RATE = 0.1;
const EMPHASIS_RATE = 0.05;
const ANTECEDENT_RATE = 0.15;

/** Fits what a history's profile is made from. */
export class ProfileLearner {
  private readonly shifts: NumberDescent;
  private readonly circumstances: RowDescent;
  private readonly emphases: RowDescent;
  private readonly antecedents: RowDescent;
  private readonly emphasisGradient: Float64Array;
  private readonly diseaseGradient: Float64Array;

  constructor({ factors, shifts, circumstances, emphases, antecedents }: Coefficients, interceptPace: number) {
    this.shifts = new NumberDescent(shifts, interceptPace * SHIFT_RATE);
    this.circumstances = new RowDescent(circumstances, factors, CIRCUMSTANCE_RATE);
    this.emphases = new RowDescent(emphases, factors, EMPHASIS_RATE);
    this.antecedents = new RowDescent(antecedents, factors, ANTECEDENT_RATE);
    this.emphasisGradient = new Float64Array(factors);
    this.diseaseGradient = new Float64Array(factors);
  }

  /** `gradient` is that of the loss on the profile's total, and `shiftGradient` on its shift. */
  step(
    features: Features,
    profile: Profile,
    gradient: Float64Array,
    shiftGradient: number,
    learningRate: number,
  ): void {
    const { emphasisGradient, diseaseGradient } = this;
    for (let k = 0; k < gradient.length; k++) {
      emphasisGradient[k] = gradient[k] * profile.diseases[k];
      diseaseGradient[k] = gradient[k] * profile.emphasis[k];
    }
    const square = meanSquare(gradient);
    const emphasisSquare = meanSquare(emphasisGradient);
    for (let i = 0; i < features.circumstances.length; i++) {
      const row = features.circumstances[i];
      this.shifts.step(row, shiftGradient, learningRate);
      this.circumstances.step(row, 1, gradient, square, learningRate);
      this.emphases.step(row, 1, emphasisGradient, emphasisSquare, learningRate);
    }
    const diseaseSquare = meanSquare(diseaseGradient);
    for (let place = 0; place < features.size; place++) {
      const row = features.diseases[place] * ROLES;
      const role = features.roles[place];
      this.antecedents.step(row, features.scale, diseaseGradient, diseaseSquare, learningRate);
      if (role !== PLAIN)
        this.antecedents.step(row + role, features.roleScales[place], diseaseGradient, diseaseSquare, learningRate);
    }
  }
}
