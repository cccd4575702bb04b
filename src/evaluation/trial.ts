import type { PatientHistory } from "../prediction/types.ts";
import { checkpoint, isTurnDue, type Task } from "../support/task.ts";
import { METHOD_LABELS } from "./evaluation.ts";
import type { Method } from "./methods.ts";

/** The length of a list that is shown to people, and the part of any list that calibration is judged on. */
export const SHORT_LIST = 10;

/** A history and what truly followed. The cases of one patient must be next to each other. */
export interface Case {
  patient: number;
  history: PatientHistory;
  /** The new diseases, as printed; often none. */
  outcome: readonly string[];
}

/** How one method fared, by case. */
export interface Trial {
  /** The rank of the first true disease in the list, or Infinity. */
  firstHits: Float32Array;
  listLengths: Int32Array;
  /** True diseases in the short list, and in the whole. */
  shortFinds: Int32Array;
  finds: Int32Array;
  /** By case, then by place in the short list: the stated chance, and 1 if it came true. */
  chances: Float64Array;
  cameTrue: Uint8Array;
}

export async function runTrial(method: Method, cases: readonly Case[], task: Task): Promise<Trial> {
  const trial: Trial = {
    firstHits: new Float32Array(cases.length).fill(Infinity),
    listLengths: new Int32Array(cases.length),
    shortFinds: new Int32Array(cases.length),
    finds: new Int32Array(cases.length),
    chances: new Float64Array(cases.length * SHORT_LIST),
    cameTrue: new Uint8Array(cases.length * SHORT_LIST),
  };
  for (let i = 0; i < cases.length; i++) {
    if (isTurnDue()) await checkpoint(task, `Testing: ${METHOD_LABELS[method.name]}`, i / cases.length);
    const { history, outcome } = cases[i];
    // Where nothing followed, only calibration is at stake, and the short list is enough.
    const top = method.rules && outcome.length > 0 ? Infinity : SHORT_LIST;
    const list = method.predict(history, { top, explain: false }).predictions;
    trial.listLengths[i] = list.length;
    for (let place = 0; place < list.length; place++) {
      const entry = list[place];
      const isTrue = Number(outcome.includes(entry.code));
      if (isTrue && trial.finds[i]++ === 0) trial.firstHits[i] = place + 1;
      if (place >= SHORT_LIST) continue;
      trial.shortFinds[i] += isTrue;
      trial.chances[i * SHORT_LIST + place] = "probability" in entry ? entry.probability : entry.confidence;
      trial.cameTrue[i * SHORT_LIST + place] = isTrue;
    }
  }
  return trial;
}

/** The baseline's first hits, had its lists been as long as the longest that any of `trials` gave for that case. */
export async function extendedFirstHits(
  baseline: Method,
  baselineTrial: Trial,
  trials: readonly Trial[],
  cases: readonly Case[],
  task: Task,
): Promise<Float32Array> {
  const firstHits = baselineTrial.firstHits.slice();
  for (let i = 0; i < cases.length; i++) {
    const { history, outcome } = cases[i];
    const longest = Math.max(...trials.map((trial) => trial.listLengths[i]));
    if (firstHits[i] <= SHORT_LIST || longest <= SHORT_LIST) continue;
    if (isTurnDue()) await checkpoint(task, "Testing: frequency at the same lengths", i / cases.length);
    const { predictions } = baseline.predict(history, { top: longest, explain: false });
    firstHits[i] = predictions.findIndex(({ code }) => outcome.includes(code)) + 1 || Infinity;
  }
  return firstHits;
}
