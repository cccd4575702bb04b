import { z } from "@hono/zod-openapi";
import { notesOnLinks } from "../../links/wording.ts";
import { horizonsOf } from "../../prediction/periods.ts";
import { describePopulation } from "../../prediction/population.ts";
import { TARGETS } from "../../prediction/types.ts";
import { describeQuestion } from "../../prediction/wording.ts";
import { ruleCount } from "../../rules/rule-set.ts";
import type { App } from "../context.ts";
import { addGet } from "../endpoint.ts";
import type { ModelSource } from "../model-source.ts";

const ModelFacts = z
  .object({
    sequela_version: z.string().describe("The version that fitted it"),
    synthetic: z.boolean().describe("Whether its patients were invented"),
    stale: z.boolean().describe("The model's file was replaced by one that could not be loaded"),
    fitted_on: z.string().optional().describe("The day on which it was fitted"),
    period: z.array(z.string()).optional().describe("The first and last month of its records"),
    population: z.string().describe("Whom it is for, such as women aged 50 or over"),
    code_system: z.enum(["icd9", "icd10", "mixed", "none"]).describe("`none` is the data's own codes or names"),
    target: z.enum(TARGETS),
    horizon_days: z.array(z.int()).describe("The periods that it predicts"),
    notes: z.array(z.string()).describe("Sentences that qualify its figures"),
    meaning: z.string().describe("What its probabilities are of"),
    patients: z.int().nullable().describe("Those that it was fitted on"),
    diseases: z.int().describe("This and the next two count what is offered, without what is withheld"),
    rules: z.int(),
    links: z.int(),
  })
  .openapi("Model");

export function addModel(app: App, source: ModelSource): void {
  addGet(app, {
    path: "/v1/model",
    id: "describeModel",
    summary: "The model that is being served",
    input: z.strictObject({}),
    output: ModelFacts,
    answer() {
      const { provenance, coding, predictor, diseases, rules, links } = source.current.model;
      return {
        sequela_version: provenance.sequelaVersion,
        synthetic: provenance.synthetic,
        stale: source.isStale,
        fitted_on: provenance.fittedOn,
        period: provenance.period,
        population: describePopulation(source.current.model) ?? "all patients",
        code_system: coding.system,
        target: predictor.question.target,
        horizon_days: horizonsOf(predictor),
        notes: [...(predictor.cautions ?? []), ...notesOnLinks(links)],
        meaning: describeQuestion(predictor.question),
        patients: provenance.cohort.patients,
        diseases: diseases.length,
        rules: ruleCount(rules),
        links: links.links.length,
      };
    },
  });
}
