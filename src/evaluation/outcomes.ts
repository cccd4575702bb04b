import { selectCodes } from "../codes/selection.ts";
import { namesOf } from "../codes/titles.ts";
import type { Vocabulary } from "../codes/vocabulary.ts";
import { type Table, tableOf } from "../output/table.ts";
import { writeTable } from "../output/write.ts";
import { addForecasts, type Forecasts, patientsWithOnset } from "../prediction/forecasts.ts";
import { createPredictor } from "../prediction/predictor.ts";
import type { PredictorParts, Question } from "../prediction/types.ts";
import { probabilityOf } from "../statistics/logistic.ts";
import { SequelaError } from "../support/errors.ts";
import { SMALLEST_GROUP } from "../support/small-counts.ts";
import type { Task } from "../support/task.ts";
import { firstFew } from "../support/wording.ts";
import type { Evaluation } from "./evaluation.ts";
import type { EvaluationOptions } from "./options.ts";
import { accuracyByDisease, createOutcomeEvaluator } from "./risks.ts";
import type { TestSet } from "./test-set.ts";
import { SHORT_LIST } from "./trial.ts";

/** Chances, over all diseases: the most that are tested in full, and as many as a brief test of every disease samples. */
const MOST_FORECASTS = 40e6;
const SAMPLED_FORECASTS = 1.5e6;

/** What each fold learned, and how to ask it. */
export interface Tested {
  testSet: TestSet;
  predictors: PredictorParts[];
  vocabulary: Vocabulary;
  question: Question;
}

async function forecastsOf(
  { testSet, predictors, vocabulary, question }: Tested,
  wantedCodes: Set<string>,
  sampled: number,
  task: Task,
) {
  const { cases, foldOf } = testSet;
  const forecasts = new Map<string, Forecasts>();
  for (const [fold, parts] of predictors.entries()) {
    const { codes } = parts;
    const predictor = createPredictor({
      coding: vocabulary.coding,
      diseases: [],
      links: { links: [] },
      predictor: parts,
    });
    const wanted = [...codes.keys()].filter((disease) => wantedCodes.has(codes[disease]));
    const isOwn = (index: number): boolean => (foldOf.get(cases[index].history) ?? 0) === fold;
    await addForecasts(
      forecasts,
      cases,
      isOwn,
      { predictor, codes, wanted, horizon: question.horizonDays, sampled },
      task,
    );
  }
  return forecasts;
}

function casesTable(code: string, { cases, scores, baselines, happened }: Forecasts, { cases: all }: TestSet): Table {
  return tableOf([...cases.keys()], {
    patient_number: (i) => all[cases[i]].patient + 1,
    code: () => code,
    probability: (i) => probabilityOf(scores[i]),
    baseline: (i) => probabilityOf(baselines[i]),
    happened: (i) => happened[i],
  });
}

/** The risks that were asked for by `for`, or by leaving few consequents; and for a model, every disease's in brief. */
export async function evaluateRisks(
  tested: Tested,
  options: EvaluationOptions & Task,
): Promise<Pick<Evaluation, "outcomes" | "byDisease" | "notes">> {
  const { testSet, vocabulary, predictors } = tested;
  const { cases, barred } = testSet;
  if (options.isForModel) {
    const sampled = SAMPLED_FORECASTS / (cases.length * predictors[0].codes.length);
    return {
      byDisease: accuracyByDisease(await forecastsOf(tested, new Set(vocabulary.codes), sampled, options), cases),
      notes: [],
    };
  }
  const selected = options.for === undefined ? undefined : selectCodes(options.for, vocabulary, "for", options);
  const wanted = vocabulary.codes.filter((code, item) => !barred.has(code) && selected?.[item] !== 0);
  if (!selected && (barred.size === 0 || wanted.length > SHORT_LIST)) return { notes: [] };
  if (wanted.length * cases.length > MOST_FORECASTS) {
    throw new SequelaError(
      (option) =>
        `That is too many diseases to test at once. Give ${option("for")} fewer, or lower ${option("maxTestVisits")}.`,
    );
  }
  const forecasts = await forecastsOf(tested, new Set(wanted), 1, options);
  const forecastsFor = (code: string): Forecasts => forecasts.get(code) as Forecasts;
  const codes = wanted.filter((code) => forecasts.has(code) && patientsWithOnset(forecastsFor(code), cases) > 0);
  if (selected && codes.length === 0) {
    throw new SequelaError(
      (option) =>
        `No disease of ${option("for")} is both known to the predictor and new in a test patient. Give more data.`,
    );
  }
  if (options.casesOutput !== undefined) {
    await writeTable(
      codes.values().map((code) => casesTable(code, forecastsFor(code), testSet)),
      options.casesOutput,
      options,
    );
  }
  const untested = wanted.filter((code) => !codes.includes(code));
  const few = codes.filter((code) => patientsWithOnset(forecastsFor(code), cases) < SMALLEST_GROUP);
  const evaluateOutcome = createOutcomeEvaluator(cases);
  const names = namesOf({ ...vocabulary, codes });
  return {
    outcomes: codes.map((code, place) => ({ code, name: names[place], ...evaluateOutcome(forecastsFor(code)) })),
    notes: [
      ...(untested.length > 0 ? [`Too rare to learn or to test: ${firstFew(untested)}.`] : []),
      ...(few.length > 0
        ? [
            `Fewer than ${SMALLEST_GROUP} test patients got these, so their figures may well be chance: ${firstFew(few)}.`,
          ]
        : []),
    ],
  };
}
