import { z } from "@hono/zod-openapi";
import { createDiseaseSearch } from "../../publish/search/disease-search.ts";
import type { App } from "../context.ts";
import { addGet } from "../endpoint.ts";
import type { ModelSource } from "../model-source.ts";
import { DISEASES_ONLY, PAGE_ANSWER, PAGE_QUERY, pageOf, typedText } from "./list-query.ts";

const DiseasesQuery = z.strictObject({
  q: typedText("A code, its start, or words of a name. Without it, the commonest come first"),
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
      const options = { limit: Number.POSITIVE_INFINITY, diseasesOnly: query.diseases_only };
      const found = createDiseaseSearch(model)(query.q ?? "", options);
      const diseases = pageOf(found, query).map((index) => {
        const { code, name, chapter, patients, weight, isDisease } = model.diseases[index];
        return { code, name, chapter, patients, weight, is_disease: isDisease };
      });
      return { total: found.length, withheld: model.withheld.diseases, diseases };
    },
  });
}
