import { UNKNOWN_SEX } from "../../cohort/cohort.ts";
import type { Random } from "../../support/random.ts";
import { blankCoefficients, type Coefficients } from "../coefficients.ts";
import { ANY_AGE, circumstanceCount, Features, ROLES, TIMING_STARTS } from "../features.ts";
import { Profile } from "../profile.ts";
import { ConsequentLearner } from "./consequent-learner.ts";
import { DiseaseSampler } from "./disease-sampler.ts";
import { describeExample, type Examples, exposureWithOnset, FIELD, FIELDS, HIDDEN } from "./examples.ts";
import type { CountedRules } from "./pair-rules.ts";
import { ProfileLearner } from "./profile-learner.ts";
import { RuleLearner } from "./rule-learner.ts";

const FACTORS = 32;
/** Factors that all began at 0 would stay there. Slow training begins nearer 0, since it would not undo the noise. */
const LARGEST_FIRST_FACTOR = 0.1;
/** The share of steps that hide the age; as many hide the sex, and as many both. They teach the answer without them. */
const HIDDEN_SHARE = 0.03;
/** Twice this share of steps hide the dates, and fewer the settings or the start of observation. */
const UNTIMED_SHARE = 0.06;
const PERIOD_INTERCEPT_PACE = 6;
const LEAST_TIMES_SEEN = 50;
const HIGHEST_SCORE = 30;

/** What every member of the ensemble learns from. */
export interface TrainingSet extends CountedRules {
  examples: Examples;
  baselines: Float64Array;
  /** The share of the usual work that it gets. */
  effort: number;
}

function firstCoefficients({ examples, baselines }: TrainingSet, learningRate: number, random: Random): Coefficients {
  const largest = LARGEST_FIRST_FACTOR * Math.min(1, Math.sqrt(2 * learningRate));
  const coefficients = blankCoefficients(
    baselines,
    examples.codes.length,
    circumstanceCount(examples.question),
    FACTORS,
  );
  for (let disease = 0; disease < examples.codes.length; disease++) {
    for (let k = 0; k < FACTORS; k++) {
      coefficients.antecedents[disease * ROLES * FACTORS + k] = largest * (2 * random() - 1);
      coefficients.consequents[disease * FACTORS + k] = largest * (2 * random() - 1);
    }
  }
  return coefficients;
}

/** Fits coefficients by stochastic gradient descent on the logistic loss, starting from the baseline. */
export class Learner {
  private readonly coefficients: Coefficients;
  private readonly examples: Examples;
  private readonly random: Random;
  private readonly features: Features;
  private readonly profile: Profile;
  private readonly asked: DiseaseSampler;
  private ruleLearner: RuleLearner;
  private readonly consequentLearner: ConsequentLearner;
  private readonly profileLearner: ProfileLearner;
  /** By circumstance. */
  private readonly timesSeen: Int32Array;
  /** By asked disease. */
  private readonly scores: Float64Array;
  private readonly errors: Float64Array;

  constructor(training: TrainingSet, firstLearningRate: number, random: Random) {
    const { examples, rules } = training;
    this.coefficients = firstCoefficients(training, firstLearningRate, random);
    this.examples = examples;
    this.random = random;
    this.features = new Features(examples.codes.length, examples);
    this.profile = new Profile(this.coefficients);
    this.asked = new DiseaseSampler(examples, rules, random);
    this.ruleLearner = new RuleLearner(training, examples.question);
    // A period is trained slowly, but its few intercepts cannot overfit, and must arrive.
    const interceptPace = examples.question.target === "period" ? PERIOD_INTERCEPT_PACE : 1;
    this.consequentLearner = new ConsequentLearner(this.coefficients, interceptPace);
    this.profileLearner = new ProfileLearner(this.coefficients, interceptPace);
    this.timesSeen = new Int32Array(this.coefficients.shifts.length);
    this.scores = new Float64Array(examples.codes.length);
    this.errors = new Float64Array(examples.codes.length);
  }

  /** Call before the first step. */
  useRules(rules: CountedRules): void {
    this.ruleLearner = new RuleLearner(rules, this.examples.question);
  }

  /** One step on one example. `learningRate` scales every step size. */
  learn(example: number, learningRate: number): void {
    const { features, profile, asked, scores, errors, consequentLearner } = this;
    describeExample(this.examples, example, features, this.drawHidden());
    if (features.size === 0) return;
    this.sometimesHideTraits(example);
    profile.set(features);
    for (const circumstance of features.circumstances) this.timesSeen[circumstance]++;
    asked.draw(example, features);
    this.startScores();
    this.ruleLearner.addScores(features, asked, scores);
    consequentLearner.addScores(profile.total, asked, scores);
    const totalError = this.findErrors(this.examples.followed[example]);
    this.ruleLearner.step(features, errors, learningRate);
    consequentLearner.step(profile.total, asked, errors, learningRate);
    this.profileLearner.step(features, profile, consequentLearner.gradient, totalError, learningRate);
  }

  result(): Coefficients {
    if (this.examples.question.target === "period") this.extendTimings();
    return { ...this.coefficients, rules: this.ruleLearner.coefficients() };
  }

  /** A timing that the data hardly had, such as a longer gap or any setting at all, is taken as the level before it. */
  private extendTimings(): void {
    const { shifts, circumstances, emphases } = this.coefficients;
    for (let level = TIMING_STARTS[0]; level < shifts.length; level++) {
      if (TIMING_STARTS.includes(level) || this.timesSeen[level] >= LEAST_TIMES_SEEN) continue;
      shifts[level] = shifts[level - 1];
      for (const rows of [circumstances, emphases])
        rows.copyWithin(level * FACTORS, (level - 1) * FACTORS, level * FACTORS);
    }
  }

  private drawHidden(): number {
    if (this.examples.question.target !== "period") return 0;
    const draw = this.random() / UNTIMED_SHARE;
    if (draw < 2) return HIDDEN.dates | HIDDEN.settings;
    return draw < 3 ? HIDDEN.settings | HIDDEN.observation : draw < 3.5 ? HIDDEN.observation : 0;
  }

  private sometimesHideTraits(example: number): void {
    const draw = this.random() / HIDDEN_SHARE;
    if (draw >= 3) return;
    const { fields } = this.examples;
    const band = draw < 2 ? ANY_AGE : fields[example * FIELDS + FIELD.ageBand];
    this.features.setPatient(band, draw >= 1 ? UNKNOWN_SEX : fields[example * FIELDS + FIELD.sex]);
  }

  private startScores(): void {
    const { diseases, count } = this.asked;
    const { baselines, biases } = this.coefficients;
    const { shift } = this.profile;
    const row = this.features.group * biases.length;
    for (let i = 0; i < count; i++) this.scores[i] = baselines[row + diseases[i]] + biases[diseases[i]] + shift;
  }

  /** The gradient of the loss on each score. Returns their sum. */
  private findErrors(followed: number): number {
    const { count, onsetCount, chances } = this.asked;
    const { scores, errors } = this;
    const unobserved = 1 - exposureWithOnset(followed);
    let total = 0;
    for (let i = 0; i < count; i++) {
      const odds = Math.exp(Math.min(scores[i], HIGHEST_SCORE));
      // Asking about a disease that did not come only with some chance raises its odds by the inverse of that chance.
      errors[i] = (i < onsetCount ? -chances[i] * (1 + odds * unobserved) : followed * odds) / (odds + chances[i]);
      total += errors[i];
    }
    return total;
  }
}
