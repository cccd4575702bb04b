import { SMALLEST_GROUP } from "../../support/small-counts.ts";
import { checkpoint, type Task } from "../../support/task.ts";
import type { PairRules } from "../types.ts";
import { type Examples, FIELD, FIELDS } from "./examples.ts";

const LEAST_CASES = 5;
/** Bounds the size of the model. The rules with the fewest cases go first; the shared factors still speak for them. */
const MOST_RULES = 150_000;

/** Patients, by A and then B. Each patient counts once, however many cases they give. */
interface PairTally {
  /** By A alone: had it in some history. */
  exposed: Int32Array;
  /** Already had B in the first history with A. */
  alreadyHad: Int32Array;
  /** Got B in the outcome of a history with A. */
  wentOn: Int32Array;
}

function tallyPairs(table: Int32Array, onsets: Int16Array, a: number, start: number, end: number, row: number): void {
  for (let i = start; i < end; i++) table[a * row + onsets[i]]++;
}

async function tallyPatients(
  { count, fields, onsets, codes }: Examples,
  task: Task,
  isCounted?: Uint8Array,
): Promise<PairTally> {
  const diseases = codes.length;
  const exposed = new Int32Array(diseases);
  const alreadyHad = new Int32Array(diseases * diseases);
  const wentOn = new Int32Array(diseases * diseases);
  // Onsets before this one have been tallied as A. Positions only rise, within a timeline and from one to the next.
  let tallied = 0;
  for (let example = 0, at = 0; example < count; example++, at += FIELDS) {
    if (example % 16384 === 0) await checkpoint(task, "Counting rules", example / count);
    if (isCounted?.[example] === 0) continue;
    const start = fields[at + FIELD.start];
    const known = fields[at + FIELD.known];
    for (tallied = Math.max(tallied, start); tallied < known; tallied++) {
      exposed[onsets[tallied]]++;
      tallyPairs(alreadyHad, onsets, onsets[tallied], start, known, diseases);
    }
    // An onset is tallied as B by the last case that has it in its outcome, whose history holds all the earlier ones.
    const hasNext = example + 1 < count && fields[at + FIELDS + FIELD.start] === start;
    const end = Math.min(fields[at + FIELD.reached], hasNext ? fields[at + FIELDS + FIELD.known] : onsets.length);
    if (end > known) for (let i = start; i < known; i++) tallyPairs(wentOn, onsets, onsets[i], known, end, diseases);
  }
  return { exposed, alreadyHad, wentOn };
}

/** For a period: of those free of B on their first day with A, who could be followed to its end, those who got B in it. */
function tallyFirstPeriods({ count, fields, followed, onsets, codes }: Examples): PairTally {
  const diseases = codes.length;
  const exposed = new Int32Array(diseases);
  const [alreadyHad, wentOn] = [0, 0].map(() => new Int32Array(diseases * diseases));
  for (let example = 0, at = 0, tallied = 0; example < count; example++, at += FIELDS) {
    const [start, known] = [fields[at + FIELD.start], fields[at + FIELD.known]];
    for (tallied = Math.max(tallied, start); tallied < known; tallied++) {
      if (followed[example] < 1) continue;
      exposed[onsets[tallied]]++;
      tallyPairs(alreadyHad, onsets, onsets[tallied], start, known, diseases);
      tallyPairs(wentOn, onsets, onsets[tallied], known, fields[at + FIELD.reached], diseases);
    }
  }
  return { exposed, alreadyHad, wentOn };
}

/** What a count would be if no A favoured any B. */
function createExpectation(wentOn: Int32Array, diseases: number): (a: number, b: number) => number {
  const from = new Float64Array(diseases);
  const to = new Float64Array(diseases);
  for (let a = 0; a < diseases; a++) {
    for (let b = 0; b < diseases; b++) {
      from[a] += wentOn[a * diseases + b];
      to[b] += wentOn[a * diseases + b];
    }
  }
  const all = from.reduce((sum, count) => sum + count, 0);
  return (a, b) => (from[a] * to[b]) / all;
}

export interface CountedRules {
  rules: PairRules;
  /** By rule: how far its count is above what chance would give, in standard errors and as a log ratio. Not stored: they would give it away. */
  zScores: Float32Array;
  logRatios: Float32Array;
}

/** The rules with enough cases for a coefficient of their own, with their counts where those are 11 or more. */
export async function pairRulesOf(examples: Examples, task: Task): Promise<CountedRules> {
  const diseases = examples.codes.length;
  const ever = await tallyPatients(examples, task);
  const { wentOn } = ever;
  const shown = examples.question.target === "period" ? tallyFirstPeriods(examples) : ever;
  const candidates = wentOn.filter((count) => count >= LEAST_CASES).sort();
  const least = candidates.length > MOST_RULES ? candidates[candidates.length - MOST_RULES - 1] + 1 : LEAST_CASES;
  const size = candidates.filter((count) => count >= least).length;
  const rules = {
    starts: new Int32Array(diseases + 1),
    consequents: new Uint16Array(size),
    counts: new Int32Array(size),
    totals: new Int32Array(size),
  };
  for (let a = 0, rule = 0; a < diseases; a++) {
    for (let b = 0; b < diseases; b++) {
      if (wentOn[a * diseases + b] < least) continue;
      const count = shown.wentOn[a * diseases + b];
      const total = shown.exposed[a] - shown.alreadyHad[a * diseases + b];
      if (count >= SMALLEST_GROUP) {
        rules.counts[rule] = count;
        rules.totals[rule] = total;
      }
      rules.consequents[rule++] = b;
    }
    rules.starts[a + 1] = rule;
  }
  return withEvidence(rules, wentOn);
}

function withEvidence(rules: PairRules, wentOn: Int32Array): CountedRules {
  const { starts, consequents } = rules;
  const diseases = starts.length - 1;
  const expectedOf = createExpectation(wentOn, diseases);
  const [zScores, logRatios] = [0, 0].map(() => new Float32Array(consequents.length));
  for (let a = 0; a < diseases; a++) {
    for (let rule = starts[a]; rule < starts[a + 1]; rule++) {
      const [count, expected] = [wentOn[a * diseases + consequents[rule]], expectedOf(a, consequents[rule])];
      // Square roots even out the error.
      zScores[rule] = 2 * (Math.sqrt(count) - Math.sqrt(expected));
      logRatios[rule] = count > 0 ? Math.log(count / expected) : 0;
    }
  }
  return { rules, zScores, logRatios };
}

/** The same rules, judged by some of the examples alone, so that the others can test them fairly. */
export async function recountedRules(
  examples: Examples,
  rules: PairRules,
  counted: Int32Array,
  task: Task,
): Promise<CountedRules> {
  const isCounted = new Uint8Array(examples.count);
  for (const example of counted) isCounted[example] = 1;
  return withEvidence(rules, (await tallyPatients(examples, task, isCounted)).wentOn);
}
