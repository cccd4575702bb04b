import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { EVALUATE_OPTIONS, type EvaluateOptions } from "../../src/api/evaluate.ts";
import { loadCohort } from "../../src/api/load-cohort.ts";
import type { Coding } from "../../src/codes/vocabulary.ts";
import { inCanonicalOrder } from "../../src/cohort/canonical-order.ts";
import { followCohort } from "../../src/cohort/study.ts";
import { compareMethods } from "../../src/evaluation/compare.ts";
import type { WeightEffect } from "../../src/evaluation/evaluation.ts";
import { learnMethods, learnRuleMethods } from "../../src/evaluation/methods.ts";
import type { Case } from "../../src/evaluation/trial.ts";
import { parseOptions } from "../../src/options/parse.ts";
import { chooseQuestions } from "../../src/prediction/question.ts";
import { HistoryReader } from "../../src/prediction/recorded-histories.ts";

export interface DataSet {
  name: string;
  folder: string;
  file: string;
  about: string;
  /** By the name of its files in `split/`: what the task asks. */
  tasks: Record<string, string>;
}

/** A reference predictor's scores, in percent. */
export type Reference = Record<`hit@${1 | 3 | 5 | 10}` | "recall@10" | "calibrationError", number>;

export interface WeightTrial {
  weights: string;
  rules: [weighted?: number, unweighted?: number];
  effects: WeightEffect[];
}

export interface TaskResult {
  title: string;
  comparison: Awaited<ReturnType<typeof compareMethods>>;
  references: Record<string, Reference>;
  weightTrials: WeightTrial[];
}

/** Beside the default. Weights decide most where few rules may be kept. */
const OTHER_WEIGHTINGS: EvaluateOptions[] = [
  { weights: "learned", maxRules: 5000 },
  { weights: "published" },
  { weights: "published", maxRules: 5000 },
];

export async function casesOf(split: string, task: string, coding: Coding): Promise<Case[]> {
  const queries = await loadCohort(join(split, `${task}.queries.csv.gz`), { coding, patientIds: true });
  const patients = new Map(queries.patientIds?.map((id, patient) => [id, patient]));
  const [, ...lines] = String(gunzipSync(readFileSync(join(split, `${task}.truth.csv.gz`))))
    .trimEnd()
    .split(/\r?\n/);
  return lines.map((line) => {
    const [id, codes] = line.split(",");
    const patient = patients.get(id);
    if (patient === undefined) throw new Error(`Patient ${id} of ${task} has no query.`);
    return {
      patient,
      history: new HistoryReader(queries, false).wholeHistoryOf(patient),
      outcome: codes ? codes.split("|") : [],
    };
  });
}

function referencesOf(data: string, folder: string, task: string): Record<string, Reference> {
  const path = join(data, "../answers/predictions.json");
  if (!existsSync(path)) return {};
  const all: { split: string; task: string; scores: Record<string, Reference> }[] = JSON.parse(
    readFileSync(path, "utf8"),
  );
  return all.find((each) => each.split === `${folder}/split` && each.task === task)?.scores ?? {};
}

function weightTrialOf(weights: string, { methods, weightEffects }: TaskResult["comparison"]): WeightTrial {
  const rulesOf = (name: string): number | undefined => methods.find((method) => method.name === name)?.rules;
  return { weights, rules: [rulesOf("backoff"), rulesOf("arm")], effects: weightEffects };
}

/** Learns every method once, with default options, from the data set's `train` file, and tests it on each task. */
export async function runTasks(data: string, { name, folder, tasks }: DataSet): Promise<TaskResult[]> {
  const split = join(data, folder, "split");
  const train = followCohort(inCanonicalOrder(await loadCohort(join(split, "train.csv.gz"))), {});
  const { methods, weights } = await learnMethods(
    train,
    chooseQuestions(train, {})[0],
    parseOptions("evaluate", EVALUATE_OPTIONS, {}),
  );
  const others = [];
  for (const options of OTHER_WEIGHTINGS)
    others.push(await learnRuleMethods(train, parseOptions("evaluate", EVALUATE_OPTIONS, options)));

  const results: TaskResult[] = [];
  for (const [task, title] of Object.entries(tasks)) {
    const cases = await casesOf(split, task, train.vocabulary.coding);
    const comparison = await compareMethods(methods, cases, {});
    const weightTrials = [weightTrialOf(weights, comparison)];
    for (const other of others) {
      const contrasted = [methods[0], ...other.methods.filter((method) => method.name !== "rar")];
      weightTrials.push(weightTrialOf(other.weights, await compareMethods(contrasted, cases, {})));
    }
    results.push({
      title: `${name}: ${title}`,
      comparison,
      references: referencesOf(data, folder, task),
      weightTrials,
    });
  }
  return results;
}
