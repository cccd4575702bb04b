import { z } from "@hono/zod-openapi";
import { diseaseReaderOf } from "../../publish/search/disease-reader.ts";
import type { App } from "../context.ts";
import { addGet } from "../endpoint.ts";
import type { ModelSource } from "../model-source.ts";
import { DISEASES_ONLY, PAGE_ANSWER, PAGE_QUERY, pageOf, typedText } from "./list-query.ts";

const DiseasesQuery = z.strictObject({
  q: typedText("A code, its start, a range, a name or an abbreviation. Without it, the commonest come first"),
  diseases_only: DISEASES_ONLY,
  ...PAGE_QUERY,
});

const Disease = z
  .object({
    code: z.string(),
    name: z.string(),
    chapter: z.string().optional(),
    patients: z.int(),
    weight: z.number(),
    term: z.string().optional().describe("The subcode's title or inclusion term that matched, if its name did not"),
    is_disease: z.boolean().describe("False for status and external-cause codes"),
  })
  .openapi("Disease");

export function addDiseases(app: App, source: ModelSource): void {
  addGet(app, {
    path: "/v1/diseases",
    id: "searchDiseases",
    summary: "The model's diseases, best match first",
    input: DiseasesQuery,
    output: z.object({ ...PAGE_ANSWER, diseases: z.array(Disease) }),
    answer(query) {
      const { model } = source.current;
      const found = diseaseReaderOf(model)
        .suggest(query.q ?? "")
        .filter(({ disease }) => !query.diseases_only || model.diseases[disease].isDisease);
      const diseases = pageOf(found, query).map(({ disease, term }) => {
        const { code, name, chapter, patients, weight, isDisease } = model.diseases[disease];
        return { code, name, chapter, patients, weight, term, is_disease: isDisease };
      });
      return { total: found.length, withheld: model.withheld.diseases, diseases };
    },
  });
}
