import { z } from "@hono/zod-openapi";
import { SETTINGS } from "../../codes/settings.ts";
import { SEX_NAMES } from "../../codes/sexes.ts";
import { OLDEST_AGE } from "../../cohort/cohort.ts";
import { choice, wholeNumber } from "../../options/values.ts";
import { PREDICT_OPTIONS } from "../../prediction/options.ts";
import { withCommas } from "../../support/wording.ts";
import { type App, refuse } from "../context.ts";
import { addPost } from "../endpoint.ts";
import type { ModelSource } from "../model-source.ts";
import { fieldsOf, optionsIn } from "../option-fields.ts";

const MOST_BYTES = 256 * 2 ** 10;
const MOST_LISTED = 1000;
/** Each listed disease has a reason for each code, and a million of them would hold up every other caller. */
const MOST_REASONS = 100_000;
const LONGEST_CODE = 300;

const REQUEST_OPTIONS = {
  ...PREDICT_OPTIONS,
  top: { ...PREDICT_OPTIONS.top, ...wholeNumber(1, MOST_LISTED) },
  method: {
    ...PREDICT_OPTIONS.method,
    ...choice(["combined", "frequency"]),
    help: "frequency goes by age and sex alone",
  },
};

const Visit = z.strictObject({
  codes: z.array(z.string().max(LONGEST_CODE)).describe("In any usual spelling, the main diagnosis first"),
  version: z
    .literal([9, 10])
    .optional()
    .openapi({ type: "integer", enum: [9, 10], description: "Decides codes that both versions of ICD have" }),
  date: z.iso.date().optional().describe("The day on which it ended. Give it for every visit, or for none"),
  setting: z.enum(SETTINGS).optional(),
});

/** Strict, since a misspelled "sex" that was passed over would change the answer unseen. */
const PredictionRequest = z
  .strictObject({
    visits: z.array(Visit).describe("Oldest first"),
    age: z.number().min(0).max(OLDEST_AGE).nullish().describe("In years, on the day from which the risks run"),
    as_of: z.iso.date().optional().describe("The day from which the risks run. Default: that of the latest visit"),
    observed_since: z.iso.date().optional().describe("The day since which any visit would have been recorded"),
    sex: z.enum(["female", "male", "other", "unknown"]).nullish(),
    ...fieldsOf(REQUEST_OPTIONS),
  })
  .openapi("PredictionRequest", { example: { visits: [{ codes: ["E11.9"] }], age: 67, sex: "female", top: 5 } });

const contribution = z.number().describe("What it added to the log-odds");

const Reason = z
  .discriminatedUnion("kind", [
    z.object({
      kind: z.literal("rule"),
      code: z.string(),
      name: z.string(),
      count: z.int().describe("Those of `total` who went on to get the predicted disease"),
      total: z.int().describe("Patients who had this disease and not yet the predicted one"),
      contribution,
    }),
    z.object({ kind: z.literal("pooled"), codes: z.array(z.string()), contribution }),
    z.object({ kind: z.literal("history"), diseases: z.int(), contribution }),
    z.object({ kind: z.literal("period"), contribution }),
    z.object({ kind: z.literal("baseline"), group: z.string(), contribution }),
  ])
  .openapi("Reason");

const PredictionResponse = z
  .object({
    predictions: z.array(
      z.object({
        code: z.string(),
        name: z.string(),
        probability: z.number(),
        baseline: z.number().describe("The probability for any patient of this age and sex"),
        score: z.number().describe("The log-odds of the probability: the sum of the contributions"),
        because: z.array(Reason),
      }),
    ),
    unknown_codes: z.array(z.string()).describe("Codes that the model does not know, and so did not use"),
    meaning: z.string().describe("What the probabilities are of"),
    notes: z.array(z.string()).describe("Sentences that qualify this answer: show them with it"),
  })
  .openapi("PredictionResponse");

function checkReasonsFit(visits: z.output<typeof Visit>[], { top, explain }: { top: number; explain?: boolean }): void {
  if (explain === false || top * new Set(visits.flatMap(({ codes }) => codes)).size <= MOST_REASONS) return;
  refuse(400, `top times the number of codes is over ${withCommas(MOST_REASONS)}. Lower top, or send explain: false.`);
}

export function addPredictions(app: App, source: ModelSource): void {
  addPost(app, {
    path: "/v1/predictions",
    id: "predict",
    summary: "One patient's likely complications, with their reasons",
    input: PredictionRequest,
    output: PredictionResponse,
    mostBytes: MOST_BYTES,
    answer(request) {
      const { visits, age, sex, as_of: asOf, observed_since: observedSince } = request;
      const options = optionsIn(REQUEST_OPTIONS, request);
      checkReasonsFit(visits, options);
      const { predictions, unknownCodes, meaning, notes } = source.current.methods[options.method](
        { visits, age: age ?? undefined, sex: SEX_NAMES.find((name) => name === sex), asOf, observedSince },
        options,
      );
      return { predictions, unknown_codes: unknownCodes, meaning, notes };
    },
  });
}
