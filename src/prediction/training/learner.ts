import { UNKNOWN_SEX } from "../../cohort/cohort.ts";
import type { Random } from "../../support/random.ts";
import { blankCoefficients, type Coefficients } from "../coefficients.ts";
import { ANY_AGE, Features, ROLES } from "../features.ts";
import { Profile } from "../profile.ts";
import { ConsequentLearner } from "./consequent-learner.ts";
import { DiseaseSampler } from "./disease-sampler.ts";
import { describeExample, type Examples, exposureWithOnset, FIELD, FIELDS } from "./examples.ts";
import type { CountedRules } from "./pair-rules.ts";
import { ProfileLearner } from "./profile-learner.ts";
import { RuleLearner } from "./rule-learner.ts";

const FACTORS = 32;
/** Factors that all began at 0 would stay there. Slow training begins nearer 0, since it would not undo the noise. */
const LARGEST_FIRST_FACTOR = 0.1;
/** The share of steps that hide the age; as many hide the sex, and as many both. They teach the answer without them. */
const HIDDEN_SHARE = 0.03;
const HIGHEST_SCORE = 30;

/** What every member of the ensemble learns from. */
export interface TrainingSet extends CountedRules {
  examples: Examples;
  baselines: Float64Array;
}

function firstCoefficients({ examples, baselines }: TrainingSet, learningRate: number, random: Random): Coefficients {
  const largest = LARGEST_FIRST_FACTOR * Math.min(1, Math.sqrt(2 * learningRate));
  const coefficients = blankCoefficients(baselines, examples.codes.length, FACTORS);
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
  private readonly ruleLearner: RuleLearner;
  private readonly consequentLearner: ConsequentLearner;
  private readonly profileLearner: ProfileLearner;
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
    this.consequentLearner = new ConsequentLearner(this.coefficients);
    this.profileLearner = new ProfileLearner(this.coefficients);
    this.scores = new Float64Array(examples.codes.length);
    this.errors = new Float64Array(examples.codes.length);
  }

  /** One step on one example. `learningRate` scales every step size. */
  learn(example: number, learningRate: number): void {
    const { features, profile, asked, scores, errors, consequentLearner } = this;
    describeExample(this.examples, example, features);
    if (features.size === 0) return;
    this.sometimesHideTraits(example);
    profile.set(features);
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
    return { ...this.coefficients, rules: this.ruleLearner.coefficients() };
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
