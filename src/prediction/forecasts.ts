import { seededRandom } from "../support/random.ts";
import { checkpoint, type Task } from "../support/task.ts";
import type { PatientHistory, Predictor } from "./types.ts";

const CASES_BETWEEN_CHECKPOINTS = 2048;

/** What was predicted of one disease for the cases that were free of it, and what happened. */
export interface Forecasts {
  /** Indexes of the cases. */
  cases: number[];
  scores: number[];
  baselines: number[];
  happened: number[];
}

export const noForecasts = (): Forecasts => ({ cases: [], scores: [], baselines: [], happened: [] });

export interface Forecasting {
  predictor: Predictor;
  /** The predictor's own, and those of them that are wanted. */
  codes: readonly string[];
  wanted: readonly number[];
  horizon?: number;
  /** Every onset is scored, and this share of the other cases, drawn at random. */
  sampled?: number;
}

/** Adds, by printed code, the forecasts for those of the cases that are `chosen`. */
export async function addForecasts(
  forecasts: Map<string, Forecasts>,
  cases: readonly { history: PatientHistory; outcome: readonly string[] }[],
  chosen: (index: number) => boolean,
  { predictor, codes, wanted, horizon, sampled = 1 }: Forecasting,
  task: Task,
): Promise<void> {
  const numbers = new Map(wanted.map((disease) => [codes[disease], disease]));
  const own: Forecasts[] = [];
  for (const disease of wanted) own[disease] = forecasts.getOrInsertComputed(codes[disease], noForecasts);
  const random = seededRandom(1);
  for (const [index, { history, outcome }] of cases.entries()) {
    if (index % CASES_BETWEEN_CHECKPOINTS === 0) await checkpoint(task, "Scoring diseases", index / cases.length);
    if (!chosen(index)) continue;
    const onsets = outcome.flatMap((code) => numbers.get(code) ?? []);
    const diseases = random() < sampled ? wanted : onsets;
    if (diseases.length === 0) continue;
    const { scores, baselines } = predictor.score(history, diseases, horizon);
    for (let i = 0; i < diseases.length; i++) {
      if (Number.isNaN(scores[i])) continue;
      const each = own[diseases[i]];
      each.cases.push(index);
      each.scores.push(scores[i]);
      each.baselines.push(baselines[i]);
      each.happened.push(Number(onsets.includes(diseases[i])));
    }
  }
}

/** How many patients got the disease. */
export function patientsWithOnset({ cases, happened }: Forecasts, all: readonly { patient: number }[]): number {
  return new Set(cases.filter((_, i) => happened[i]).map((index) => all[index].patient)).size;
}
