import { probabilityOf } from "../../statistics/logistic.ts";
import { withRoom } from "../../support/typed-arrays.ts";
import { type Features, PLAIN, ROLES } from "../features.ts";
import type { Question } from "../types.ts";
import type { DiseaseSampler } from "./disease-sampler.ts";
import type { CountedRules } from "./pair-rules.ts";

/** A rule is one fetch from memory: each coefficient with AdaGrad's sum of its squared gradients, then the rule's rate. */
const RATE_AT = 2 * ROLES;
const RULE_SIZE = RATE_AT + 1;
/**
 * Most pairs of diseases have nothing to do with each other, and a few have much. So a rule moves slowly unless its count
 * is a z. The diagnoses of one stay are more tightly tied than those of two visits.
 */
const RATES = {
  "same-visit": { slow: 0.08, fast: 0.5, steep: 0 },
  "next-visit": { slow: 0.035, fast: 0.35, steep: 0 },
  // A period is trained slowly, so a rule that has far to go is faster still, by the square of its log ratio.
  period: { slow: 0.05, fast: 0.3, steep: 2.5 },
};
const Z_AT_MIDDLE_RATE = 3.5;
/** Where the sums begin, which keeps a rule with few cases near 0. */
const CAUTION = 3;

/** Fits the rules' own coefficients. */
export class RuleLearner {
  private readonly starts: Int32Array;
  private readonly values: Float32Array;
  /** By A, then B: the rule's place among A's plus 1, or 0 where there is none. */
  private readonly places: Uint16Array;
  /** The rules that the present example matched, as pairs of where in `values` and which of the asked diseases. */
  private matches = new Int32Array(0);
  /** By disease of the history: where its matches end. */
  private readonly matchEnds: Int32Array;

  constructor({ rules: { starts, consequents }, zScores, logRatios }: CountedRules, { target }: Question) {
    const diseases = starts.length - 1;
    this.starts = starts;
    this.values = new Float32Array(consequents.length * RULE_SIZE);
    const { slow, fast, steep } = RATES[target];
    for (let rule = 0, at = 0; rule < zScores.length; rule++, at += RULE_SIZE) {
      for (let role = 0; role < ROLES; role++) this.values[at + 2 * role + 1] = CAUTION;
      const fastest = fast + steep * Math.max(0, logRatios[rule]) ** 2;
      this.values[at + RATE_AT] = slow + (fastest - slow) * probabilityOf(2 * (zScores[rule] - Z_AT_MIDDLE_RATE));
    }
    this.places = new Uint16Array(diseases * diseases);
    this.matchEnds = new Int32Array(diseases);
    for (let a = 0; a < diseases; a++) {
      for (let rule = starts[a]; rule < starts[a + 1]; rule++)
        this.places[a * diseases + consequents[rule]] = rule - starts[a] + 1;
    }
  }

  /** By rule, then role. */
  coefficients(): Float64Array {
    const coefficients = new Float64Array((this.values.length / RULE_SIZE) * ROLES);
    return coefficients.map((_, i) => this.values[Math.floor(i / ROLES) * RULE_SIZE + 2 * (i % ROLES)]);
  }

  /** Adds to each asked disease's score the rules that lead to it from the history. */
  addScores(features: Features, asked: DiseaseSampler, scores: Float64Array): void {
    this.matches = withRoom(this.matches, 2 * features.size * asked.count + 2);
    const { values, matches } = this;
    const scale = features.ruleScale;
    for (let place = 0, start = 0; place < features.size; place++) {
      const end = this.match(features.diseases[place], asked, start);
      const role = 2 * features.roles[place];
      const roleScale = features.roleScales[place];
      for (let i = start; i < end; i += 2) {
        const at = matches[i];
        scores[matches[i + 1]] += scale * values[at] + roleScale * values[at + role];
      }
      this.matchEnds[place] = start = end;
    }
  }

  /** Steps the rules that `addScores` last matched. */
  step(features: Features, errors: Float64Array, learningRate: number): void {
    for (let place = 0, start = 0; place < features.size; start = this.matchEnds[place++]) {
      const role = features.roles[place];
      this.stepRole(start, this.matchEnds[place], PLAIN, features.ruleScale, errors, learningRate);
      if (role !== PLAIN)
        this.stepRole(start, this.matchEnds[place], role, features.roleScales[place], errors, learningRate);
    }
  }

  /** Writes every candidate and moves on only past a real rule: a branch here would be mispredicted all the time. */
  private match(a: number, { diseases, count }: DiseaseSampler, start: number): number {
    const { places, matches } = this;
    const row = a * this.matchEnds.length;
    const before = this.starts[a] - 1;
    let end = start;
    for (let i = 0; i < count; i++) {
      const place = places[row + diseases[i]];
      matches[end] = (before + place) * RULE_SIZE;
      matches[end + 1] = i;
      end += ((0 - place) >>> 31) << 1;
    }
    return end;
  }

  private stepRole(
    start: number,
    end: number,
    role: number,
    scale: number,
    errors: Float64Array,
    learningRate: number,
  ): void {
    const { values, matches } = this;
    for (let i = start; i < end; i += 2) {
      const at = matches[i] + 2 * role;
      const gradient = scale * errors[matches[i + 1]];
      const square = values[at + 1] + gradient * gradient;
      values[at + 1] = square;
      values[at] -= (learningRate * values[matches[i] + RATE_AT] * gradient) / Math.sqrt(square);
    }
  }
}
