import { largest } from "../support/typed-arrays.ts";
import { ENDING } from "./cumulative-incidence.ts";
import { solve } from "./linear-system.ts";

const MOST_ITERATIONS = 50;
/** Newton's last step is taken unseen, and squares what error is left. */
const CONVERGED = 1e-8;
/** A coefficient beyond this is on its way to infinity, as where one side has no event. */
const LARGEST_COEFFICIENT = 15;

/** Follow-up in whole days, a row each. */
export interface Survival {
  days: Int32Array;
  /** An ENDING. Any but the outcome censors. */
  endings: Uint8Array;
  weights?: Float64Array;
  /** Rows of one patient are adjacent, and share their number here. */
  patients: Int32Array;
}

export interface CoxFit {
  coefficients: Float64Array;
  /** The robust variance of the first coefficient, which allows for weights and for several rows of a patient. */
  variance: number;
}

/** Sums over rows of w·e^η times 1, each covariate, and each product of two; by day. */
class Moments {
  readonly size: number;
  readonly sums: Float64Array;

  constructor(days: number, covariates: number) {
    this.size = 1 + covariates + covariates * covariates;
    this.sums = new Float64Array(days * this.size);
  }
}

class CoxProblem {
  readonly #data: Survival;
  readonly #x: Float64Array;
  readonly #p: number;
  readonly #dayCount: number;
  readonly #risks: Float64Array;
  /** By day: the events, and the sum of their weights. */
  readonly #events: Int32Array;
  readonly #eventWeights: Float64Array;
  /** By day, Efron's sums over its events of the hazard and of the hazard times the mean covariates: for those at risk, and for those with the event. */
  readonly #hazards: Float64Array;
  readonly #ownHazards: Float64Array;
  readonly #means: Float64Array;
  information: Float64Array;
  score: Float64Array;

  constructor(data: Survival, covariates: readonly ArrayLike<number>[]) {
    const rows = data.days.length;
    const p = covariates.length;
    this.#data = data;
    this.#p = p;
    this.#x = new Float64Array(rows * p);
    for (const [j, column] of covariates.entries()) {
      let mean = 0;
      for (let row = 0; row < rows; row++) mean += column[row] / rows;
      for (let row = 0; row < rows; row++) this.#x[row * p + j] = column[row] - mean;
    }
    this.#dayCount = Math.max(0, largest(data.days)) + 1;
    this.#risks = new Float64Array(rows);
    this.#events = new Int32Array(this.#dayCount);
    this.#eventWeights = new Float64Array(this.#dayCount);
    for (let row = 0; row < rows; row++) {
      if (data.endings[row] !== ENDING.outcome) continue;
      this.#events[data.days[row]]++;
      this.#eventWeights[data.days[row]] += data.weights?.[row] ?? 1;
    }
    [this.#hazards, this.#ownHazards, this.#means] = [0, 0, 0].map(() => new Float64Array(this.#dayCount * (p + 1)));
    this.information = new Float64Array(p * p);
    this.score = new Float64Array(p);
  }

  /** Sets the score and the information, and gives the log partial likelihood. */
  evaluate(coefficients: Float64Array): number {
    const { days, endings, weights } = this.#data;
    const [x, p] = [this.#x, this.#p];
    const [leaving, dying] = [0, 0].map(() => new Moments(this.#dayCount, p));
    const { size } = leaving;
    this.score.fill(0);
    let likelihood = 0;
    for (let row = 0, at = 0; row < days.length; row++, at += p) {
      let eta = 0;
      for (let j = 0; j < p; j++) eta += coefficients[j] * x[at + j];
      const weight = weights ? weights[row] : 1;
      const isEvent = endings[row] === ENDING.outcome;
      const { sums } = isEvent ? dying : leaving;
      this.#risks[row] = Math.exp(eta);
      const risk = weight * this.#risks[row];
      const day = days[row] * size;
      sums[day] += risk;
      for (let j = 0; j < p; j++) {
        const part = risk * x[at + j];
        sums[day + 1 + j] += part;
        for (let k = 0, to = day + 1 + p + j * p; k <= j; k++) sums[to + k] += part * x[at + k];
        if (isEvent) this.score[j] += weight * x[at + j];
      }
      if (isEvent) likelihood += weight * eta;
    }
    return likelihood - this.#addEventDays(leaving, dying);
  }

  /** Efron's way with ties: each of a day's events sees a further share of the others gone. */
  #addEventDays(leaving: Moments, dying: Moments): number {
    const p = this.#p;
    const { size } = leaving;
    const { information, score } = this;
    const atRisk = new Float64Array(size);
    const mean = new Float64Array(p);
    for (const table of [information, this.#hazards, this.#ownHazards, this.#means]) table.fill(0);
    let logDenominators = 0;
    for (let day = this.#dayCount - 1; day >= 0; day--) {
      const [at, to, events] = [day * size, day * (p + 1), this.#events[day]];
      for (let i = 0; i < size; i++) atRisk[i] += leaving.sums[at + i] + dying.sums[at + i];
      const weight = this.#eventWeights[day] / events;
      for (let event = 0; event < events; event++) {
        const gone = event / events;
        const denominator = atRisk[0] - gone * dying.sums[at];
        const hazard = weight / denominator;
        logDenominators += weight * Math.log(denominator);
        this.#hazards[to] += hazard;
        this.#ownHazards[to] += hazard * (1 - gone);
        for (let j = 0; j < p; j++) {
          mean[j] = (atRisk[1 + j] - gone * dying.sums[at + 1 + j]) / denominator;
          score[j] -= weight * mean[j];
          this.#hazards[to + 1 + j] += hazard * mean[j];
          this.#ownHazards[to + 1 + j] += hazard * (1 - gone) * mean[j];
          this.#means[to + 1 + j] += mean[j] / events;
          for (let k = 0, i = 1 + p + j * p; k <= j; k++, i++) {
            information[j * p + k] +=
              weight * ((atRisk[i] - gone * dying.sums[at + i]) / denominator - mean[j] * mean[k]);
            information[k * p + j] = information[j * p + k];
          }
        }
      }
    }
    return logDenominators;
  }

  /** Lin and Wei's sandwich for the first coefficient, at the last evaluation. */
  robustVariance(): number {
    const { days, endings, weights, patients } = this.#data;
    const [x, p] = [this.#x, this.#p];
    const influence = solve(
      this.information,
      Float64Array.from({ length: p }, (_, j) => Number(j === 0)),
    );
    const cumulative = this.#hazards.slice();
    for (let i = p + 1; i < cumulative.length; i++) cumulative[i] += cumulative[i - p - 1];
    let [variance, ofPatient] = [0, 0];
    for (let row = 0; row < days.length; row++) {
      const at = days[row] * (p + 1);
      const event = Number(endings[row] === ENDING.outcome);
      const hazard = cumulative[at] + event * (this.#ownHazards[at] - this.#hazards[at]);
      for (let j = 0, i = at + 1; j < p; j++, i++) {
        const value = x[row * p + j];
        const expected = value * hazard - cumulative[i] - event * (this.#ownHazards[i] - this.#hazards[i]);
        ofPatient +=
          (weights ? weights[row] : 1) *
          influence[j] *
          (event * (value - this.#means[i]) - this.#risks[row] * expected);
      }
      if (patients[row + 1] === patients[row]) continue;
      variance += ofPatient ** 2;
      ofPatient = 0;
    }
    return variance;
  }
}

/** Cox's model, with Efron's ties. Undefined where it has no finite solution. */
export function fitCox(data: Survival, covariates: readonly ArrayLike<number>[]): CoxFit | undefined {
  const problem = new CoxProblem(data, covariates);
  let coefficients = new Float64Array(covariates.length);
  let likelihood = problem.evaluate(coefficients);
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const step = solve(problem.information, problem.score);
    if (!step.every(Number.isFinite) || Math.abs(coefficients[0]) > LARGEST_COEFFICIENT) return undefined;
    const gain = step.reduce((sum, value, j) => sum + value * problem.score[j], 0);
    // Another covariate may run to infinity, as a rare one with no event does, and leave the first one sound.
    if (gain < CONVERGED && Math.abs(step[0]) < 1e-5)
      return { coefficients: coefficients.map((value, j) => value + step[j]), variance: problem.robustVariance() };
    const [from, before] = [coefficients, likelihood];
    for (let share = 1; share === 1 || (share > 1e-4 && !(likelihood >= before - 1e-6)); share /= 2) {
      coefficients = from.map((value, j) => value + share * step[j]);
      likelihood = problem.evaluate(coefficients);
    }
  }
  return undefined;
}
