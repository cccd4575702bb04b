import { type Random, seededRandom, shuffledIndexes } from "../../support/random.ts";
import { checkpoint, type Task } from "../../support/task.ts";
import type { Coefficients } from "../coefficients.ts";
import { calibrate } from "./calibration.ts";
import { type Examples, FIELD, FIELDS, overlapOf } from "./examples.ts";
import { Learner, type TrainingSet } from "./learner.ts";
import { recountedRules } from "./pair-rules.ts";

const PASSES = 2.5;
/** Large data gets fewer passes, within the usual work, but a whole one unless that takes more than the most. */
const WORK = { usual: 13e6, most: 40e6 };
/** A step costs as much as this many diseases of its history, besides those. */
const WORK_A_STEP = 10;
/** A period's examples overlap, so it takes more patients to calibrate. */
const HELD_OUT_SHARE = { visit: 1 / 16, period: 0.25 };
const MOST_HELD_OUT = 10_000;
/** Training of this many steps goes at half the learning rate, and shorter training slower: few patients should move little. */
const STEPS_AT_HALF_RATE = 15_000;
/** A rule's z-score beyond this is evidence, and a unit of its square allows so many steps at the full rate. */
const Z_BY_CHANCE = 1.5;
const STEPS_FOR_EVIDENCE = 60;
/** In fewer steps than this, all that could be learned without such evidence is noise. */
const LEAST_STEPS = 1000;
const CAUTION_FOR_PERIODS = 1.3;

/**
 * The chance that a pass takes an example. A stay gives one for every number of known diagnoses, and the later ones
 * cost more and teach less, as does a period that was cut short. The chance never depends on the outcome, so it biases no probability.
 */
function chanceOf({ question, fields, followed }: Examples, example: number): number {
  if (question.target === "period") return Math.sqrt(followed[example]);
  const listed = fields[example * FIELDS + FIELD.latestEnd] - fields[example * FIELDS + FIELD.latestStart];
  return question.target === "same-visit" ? 1 / listed : 1;
}

/** How many steps a member takes: a few passes, or as many as the work allows. Counted, not timed, so that it repeats. */
export function stepsFor({ examples, effort }: Pick<TrainingSet, "examples" | "effort">): number {
  const { count, fields } = examples;
  let steps = 0;
  let work = 0;
  for (let example = 0, at = 0; example < count; example++, at += FIELDS) {
    const chance = chanceOf(examples, example);
    steps += chance;
    work += chance * (WORK_A_STEP + fields[at + FIELD.known] - fields[at + FIELD.start]);
  }
  // An onset is in the outcome of several of a patient's periods, so part of a pass sees nearly all of them.
  const wholePass = examples.question.target === "period" ? 0.25 : 1;
  const passes = Math.max(
    Math.min(PASSES, (effort * WORK.usual) / work),
    Math.min(wholePass, (effort * WORK.most) / work),
  );
  return Math.floor(steps * passes);
}

/** The first learning rate, from 0 to 1. Short training is slow, unless its few cases follow rules beyond doubt. */
function firstLearningRate({ zScores }: TrainingSet, steps: number): number {
  const evidence = zScores.reduce((sum, z) => sum + Math.max(0, z - Z_BY_CHANCE) ** 2, 0);
  const bySize = steps < LEAST_STEPS ? 0 : steps / (steps + STEPS_AT_HALF_RATE);
  return Math.max(bySize, Math.min(0.5, (STEPS_FOR_EVIDENCE * evidence) / (steps + 1)));
}

/** For a period: how often training meets each onset. Each meeting must move less, or one patient's luck is learned as a rule. */
function repetitionOf(examples: Examples, steps: number): number {
  if (examples.question.target !== "period") return 1;
  let chances = 0;
  for (let example = 0; example < examples.count; example++) chances += chanceOf(examples, example);
  return Math.max(1, (CAUTION_FOR_PERIODS * overlapOf(examples) * steps) / chances);
}

/** Keeps a few patients aside for calibration. Each member draws its own, so hardly any is lost to both. */
function splitExamples(examples: Examples, steps: number, random: Random): { trained: Int32Array; heldOut: number[] } {
  const { count, fields } = examples;
  const share = Math.min(
    examples.question.target === "period" ? HELD_OUT_SHARE.period : HELD_OUT_SHARE.visit,
    (MOST_HELD_OUT * PASSES) / Math.max(steps, count),
  );
  const trained = new Int32Array(count);
  let size = 0;
  const heldOut: number[] = [];
  let isHeld = false;
  for (let example = 0, at = 0; example < count; example++, at += FIELDS) {
    // The first patient is always trained on, so that there is someone to learn from.
    if (example > 0 && fields[at + FIELD.start] !== fields[at - FIELDS + FIELD.start]) isHeld = random() < share;
    if (!isHeld) trained[size++] = example;
    else if (random() < chanceOf(examples, example)) heldOut.push(example);
  }
  return { trained: trained.subarray(0, size), heldOut };
}

/** Trains one member of the ensemble. The result depends on the training set and the member's number alone. */
export async function trainMember(training: TrainingSet, member: number, task: Task): Promise<Coefficients> {
  const { examples } = training;
  const random = seededRandom(member + 1);
  const steps = stepsFor(training);
  const learningRate = firstLearningRate(training, steps) / repetitionOf(examples, steps);
  const learner = new Learner(training, learningRate, random);
  const { trained, heldOut } = splitExamples(examples, steps, random);
  // A period's rules move by their evidence, which must not come from those who calibrate them.
  if (examples.question.target === "period")
    learner.useRules(await recountedRules(examples, training.rules, trained, task));
  for (let step = 0; step < steps;) {
    const order = shuffledIndexes(trained.length, random);
    for (let i = 0; i < order.length && step < steps; i++) {
      if (random() >= chanceOf(examples, trained[order[i]])) continue;
      if (step % 1024 === 0) await checkpoint(task, "Fitting the predictor", step / steps);
      learner.learn(trained[order[i]], learningRate * (1 - step++ / steps));
    }
  }
  return calibrate(learner.result(), training, heldOut);
}
