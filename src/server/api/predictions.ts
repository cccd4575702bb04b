import { z } from "@hono/zod-openapi";
import { SEX_NAMES } from "../../codes/sexes.ts";
import { OLDEST_AGE } from "../../cohort/cohort.ts";
import { RANKINGS } from "../../prediction/types.ts";
import { withCommas } from "../../support/wording.ts";
import { type App, refuse } from "../context.ts";
import { addPost } from "../endpoint.ts";
import type { ModelSource } from "../model-source.ts";

const MOST_BYTES = 256 * 2 ** 10;
const MOST_LISTED = 1000;
/** Each listed disease has a reason for each code, and a million of them would hold up every other caller. */
const MOST_REASONS = 100_000;
const LONGEST_CODE = 300;

const Visit = z.strictObject({
  codes: z.array(z.string().max(LONGEST_CODE)).describe("In any usual spelling, the main diagnosis first"),
  version: z
    .literal([9, 10])
    .optional()
    .openapi({ type: "integer", enum: [9, 10], description: "Decides codes that both versions of ICD have" }),
});

/** Strict, since a misspelled "sex" that was passed over would change the answer unseen. */
const PredictionRequest = z
  .strictObject({
    visits: z.array(Visit).describe("Oldest first"),
    age: z.number().min(0).max(OLDEST_AGE).nullish().describe("In years, at the latest visit"),
    sex: z.enum(["female", "male", "other", "unknown"]).nullish(),
    top: z.int().min(1).max(MOST_LISTED).optional().describe("The length of the list. Default 10"),
    method: z.enum(["combined", "frequency"]).optional().describe("`frequency` goes by age and sex alone"),
    rank_by: z.enum(RANKINGS).optional().describe("`excess` ranks by probability minus baseline"),
    linked_only: z.boolean().optional().describe("Only diseases to which an established link leads"),
    diseases_only: z.boolean().optional().describe("Leaves status and external-cause codes out of the list"),
    explain: z.boolean().optional().describe("With false, `because` is empty"),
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

function checkReasonsFit({ visits, top = 0, explain }: z.output<typeof PredictionRequest>): void {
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
      checkReasonsFit(request);
      const { visits, age, sex, top, method = "combined", explain } = request;
      const { predictions, unknownCodes, meaning, notes } = source.current.methods[method](
        { visits, age: age ?? undefined, sex: SEX_NAMES.find((name) => name === sex) },
        {
          top,
          explain,
          rankBy: request.rank_by,
          linkedOnly: request.linked_only,
          diseasesOnly: request.diseases_only,
        },
      );
      return { predictions, unknown_codes: unknownCodes, meaning, notes };
    },
  });
}
