import { FactorCeiling } from "./ceiling.ts";
import type { Coefficients } from "./coefficients.ts";
import { type Features, ROLES } from "./features.ts";
import { Profile } from "./profile.ts";
import type { PairRules } from "./types.ts";
import { dot } from "./vectors.ts";

/** What one disease of the history added to one prediction. `rule` is -1 where only the shared factors spoke. */
export interface Term {
  disease: number;
  rule: number;
  contribution: number;
}

/** The log-odds of each disease for the history in `features`, whole or term by term. */
export class Scorer {
  readonly features: Features;
  /** By disease, after `prepare`: what its score cannot exceed. */
  readonly ceilings: Float64Array;
  private readonly coefficients: Coefficients;
  private readonly rules: PairRules;
  private readonly profile: Profile;
  /** By disease: all of the score but what the factors add. */
  private readonly known: Float64Array;
  private readonly factorCeiling: FactorCeiling;

  constructor(coefficients: Coefficients, rules: PairRules, features: Features) {
    this.features = features;
    this.coefficients = coefficients;
    this.rules = rules;
    this.profile = new Profile(this.coefficients);
    this.known = new Float64Array(coefficients.biases.length);
    this.ceilings = new Float64Array(coefficients.biases.length);
    this.factorCeiling = new FactorCeiling(coefficients);
  }

  /** Call after `features` has changed. With `only`, no other disease can then be scored, which is far quicker for a few. */
  prepare(only?: readonly number[]): void {
    const { features, profile, known } = this;
    const { starts, consequents } = this.rules;
    const { rules } = this.coefficients;
    profile.set(features);
    if (only) {
      for (const disease of only) this.prepareOne(disease);
      return;
    }
    known.fill(0);
    for (let place = 0; place < features.size; place++) {
      const end = starts[features.diseases[place] + 1];
      const scale = features.ruleScale;
      const role = features.roles[place];
      const roleScale = features.roleScales[place];
      for (let rule = starts[features.diseases[place]]; rule < end; rule++) {
        known[consequents[rule]] += scale * rules[rule * ROLES] + roleScale * rules[rule * ROLES + role];
      }
    }
    this.addBaselines();
    this.factorCeiling.fill(this.ceilings, known, profile.total);
  }

  baseline(disease: number): number {
    return this.coefficients.baselines[this.features.group * this.known.length + disease];
  }

  /** The log-odds. */
  score(disease: number): number {
    const { factors, consequents } = this.coefficients;
    return this.known[disease] + dot(this.profile.total, consequents, disease * factors);
  }

  /** The score in three parts: its intercepts, the rules' own coefficients, and the shared factors. */
  parts(disease: number): [intercept: number, own: number, shared: number] {
    const intercept = this.baseline(disease) + this.coefficients.biases[disease] + this.profile.shift;
    return [intercept, this.known[disease] - intercept, this.score(disease) - this.known[disease]];
  }

  /** The part of the score that is due to the circumstances, whichever diseases the history holds. */
  adjustment(disease: number): number {
    const { factors, biases, consequents } = this.coefficients;
    return biases[disease] + this.profile.shift + dot(this.profile.circumstances, consequents, disease * factors);
  }

  /** For each of `predicted`, the rest of its score above the baseline: a term for each disease of the history. */
  terms(predicted: readonly number[]): Term[][] {
    const { features, profile } = this;
    const { factors, consequents } = this.coefficients;
    const terms = predicted.map((): Term[] => []);
    const share = new Float64Array(factors);
    for (let place = 0; place < features.size; place++) {
      const disease = features.diseases[place];
      profile.addDisease(share.fill(0), features, place);
      for (let k = 0; k < factors; k++) share[k] *= profile.emphasis[k];
      for (let i = 0; i < predicted.length; i++) {
        const rule = this.ruleOf(disease, predicted[i]);
        const own = this.ownTerm(rule, place);
        terms[i].push({ disease, rule, contribution: own + dot(share, consequents, predicted[i] * factors) });
      }
    }
    return terms;
  }

  private ownTerm(rule: number, place: number): number {
    const { ruleScale, roles, roleScales } = this.features;
    const { rules } = this.coefficients;
    return rule < 0 ? 0 : ruleScale * rules[rule * ROLES] + roleScales[place] * rules[rule * ROLES + roles[place]];
  }

  private prepareOne(b: number): void {
    const { size, diseases } = this.features;
    let sum = 0;
    for (let place = 0; place < size; place++) sum += this.ownTerm(this.ruleOf(diseases[place], b), place);
    this.known[b] = sum + (this.baseline(b) + this.coefficients.biases[b] + this.profile.shift);
    this.ceilings[b] = Number.POSITIVE_INFINITY;
  }

  private addBaselines(): void {
    const { known } = this;
    const { baselines, biases } = this.coefficients;
    const { shift } = this.profile;
    const row = this.features.group * known.length;
    for (let b = 0; b < known.length; b++) known[b] += baselines[row + b] + biases[b] + shift;
  }

  private ruleOf(a: number, b: number): number {
    const { starts, consequents } = this.rules;
    for (let low = starts[a], high = starts[a + 1]; low < high;) {
      const middle = (low + high) >> 1;
      if (consequents[middle] === b) return middle;
      if (consequents[middle] < b) low = middle + 1;
      else high = middle;
    }
    return -1;
  }
}
