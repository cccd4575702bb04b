import type { Cohort } from "../cohort/cohort.ts";
import { logisticLine, probabilityOf } from "../statistics/logistic.ts";
import { describePeriod } from "../support/duration.ts";
import { SequelaError } from "../support/errors.ts";
import { countToFit, SMALLEST_GROUP } from "../support/small-counts.ts";
import type { Task } from "../support/task.ts";
import { fromFixedPoint, toFixedPoint } from "./coefficients.ts";
import { addForecasts, type Forecasts, noForecasts, patientsWithOnset } from "./forecasts.ts";
import { createPredictor } from "./predictor.ts";
import { testCases } from "./recorded-histories.ts";
import type { Answer, PredictingModel, PredictorParts } from "./types.ts";

/** Every onset is scored, and a sample of the rest that comes to this many chances, or to this many cases. */
const SAMPLED_FORECASTS = 3e6;
const LEAST_SAMPLED_CASES = 3000;
const MOST_CASES = 300_000;
/** What all diseases show counts, for each one, as this many patients who got it. */
const PRIOR_ONSETS = 5;
/** With fewer onsets than this, how steeply risk rises is left as it was. */
const LEAST_ONSETS_FOR_A_SLOPE = 200;
const STEEPNESS = { least: 0.3, most: 2 };

/** One disease's forecasts, each standing for `weights` of its kind, and split into baseline and what the history adds. */
interface Sample extends Forecasts {
  weights: number[];
  added: number[];
  /** Patients who got it. */
  patients: number;
}

function expectedOnsets({ weights, baselines, added }: Sample, shift: number, slope: number): number {
  let sum = 0;
  for (let i = 0; i < weights.length; i++) sum += weights[i] * probabilityOf(baselines[i] + shift + slope * added[i]);
  return sum;
}

/** The shift in log-odds at which `expected` comes to `wanted`. */
function shiftFor(expected: (shift: number) => number, wanted: number, from: number): number {
  let shift = from;
  for (let step = 0, gap = 1; step < 30 && Math.abs(gap) > 1e-3; step++) {
    gap = Math.max(-2, Math.min(2, Math.log(wanted / expected(shift)))) || 0;
    shift += gap;
  }
  return shift;
}

const onsetsOf = ({ happened }: Sample): number => happened.filter(Boolean).length;

/** By disease: the shift that gives the onsets that were seen, drawn toward that of all diseases. It is fitted to rounded counts. */
function shiftsOf(samples: Sample[], slope: number): number[] {
  const sum = (term: (sample: Sample) => number): number => samples.reduce((total, sample) => total + term(sample), 0);
  const common = shiftFor((shift) => sum((sample) => expectedOnsets(sample, shift, slope)), sum(onsetsOf), 0);
  const casesAnOnset = sum(onsetsOf) / sum(({ patients }) => patients);
  return samples.map((sample) => {
    const expected = expectedOnsets(sample, common, slope) / casesAnOnset;
    const seen = countToFit(onsetsOf(sample) / casesAnOnset, expected, sample.patients);
    const wanted = (casesAnOnset * expected * (seen + PRIOR_ONSETS)) / (expected + PRIOR_ONSETS);
    return shiftFor((shift) => expectedOnsets(sample, shift, slope), wanted, common);
  });
}

function slopeOf(samples: Sample[]): number {
  if (samples.reduce((sum, { patients }) => sum + patients, 0) < LEAST_ONSETS_FOR_A_SLOPE) return 1;
  const shifts = shiftsOf(samples, 1);
  const joined = (part: "added" | "happened" | "weights"): number[] => samples.flatMap((sample) => sample[part]);
  const offsets = samples.flatMap(({ baselines }, disease) => baselines.map((baseline) => baseline + shifts[disease]));
  const { slope } = logisticLine(joined("added"), joined("happened"), { weights: joined("weights"), offsets });
  return Math.max(STEEPNESS.least, Math.min(STEEPNESS.most, slope || 1));
}

/** Undefined where too few patients were followed for its period. */
async function recalibrateAnswer(
  model: PredictingModel,
  answer: Answer,
  cohort: Cohort,
  task: Task,
): Promise<Answer | undefined> {
  const { codes } = model.predictor;
  const cases = [...testCases(cohort, answer.question, MOST_CASES)];
  const sampled = Math.min(1, Math.max(LEAST_SAMPLED_CASES, SAMPLED_FORECASTS / codes.length) / cases.length);
  const forecasts = new Map<string, Forecasts>();
  const predictor = createPredictor({
    ...model,
    predictor: { ...model.predictor, ...answer, otherPeriods: undefined },
  });
  await addForecasts(forecasts, cases, () => true, { predictor, codes, wanted: [...codes.keys()], sampled }, task);
  const samples = codes.map((code): Sample => {
    const own = forecasts.get(code) ?? noForecasts();
    const weights = own.happened.map((happened) => (happened ? 1 : 1 / sampled));
    return {
      ...own,
      weights,
      added: own.scores.map((score, i) => score - own.baselines[i]),
      patients: patientsWithOnset(own, cases),
    };
  });
  if (new Set(cases.flatMap(({ patient, outcome }) => (outcome.length > 0 ? patient : []))).size < SMALLEST_GROUP)
    return undefined;
  const slope = slopeOf(samples);
  const shifts = shiftsOf(samples, slope);
  const coefficients = fromFixedPoint(answer.coefficients);
  coefficients.baselines = coefficients.baselines.map((baseline, cell) => baseline + shifts[cell % codes.length]);
  // Between them, these four scale all that a history adds.
  for (const table of ["biases", "rules", "consequents", "shifts"] as const)
    coefficients[table] = coefficients[table].map((value) => slope * value);
  return { question: answer.question, rules: answer.rules, coefficients: toFixedPoint(coefficients) };
}

const RECALIBRATED =
  "This model was recalibrated to other patients than it was fitted to. Its chances are for them, and its counts, rules and links are still the first site's.";

/** The predictor with each disease's baseline, and the weight of a history, fitted to a followed cohort of another site or year. */
export async function recalibrate(model: PredictingModel, cohort: Cohort, task: Task): Promise<PredictorParts> {
  const answers: Answer[] = [];
  for (const answer of [model.predictor, ...(model.predictor.otherPeriods ?? [])]) {
    const fitted = await recalibrateAnswer(model, answer, cohort, task);
    const days = answer.question.horizonDays;
    if (fitted) answers.push(fitted);
    else if (days !== undefined)
      task.onNotice?.(
        `Too few patients were followed for ${describePeriod(days)}, so the model no longer predicts that period.`,
      );
  }
  const [first, ...otherPeriods] = answers;
  if (!first)
    throw new SequelaError(
      `Fewer than ${SMALLEST_GROUP} of these patients got a new disease, which is too few to recalibrate to.`,
    );
  return {
    ...model.predictor,
    ...first,
    otherPeriods: otherPeriods.length > 0 ? otherPeriods : undefined,
    cautions: [RECALIBRATED],
  };
}
