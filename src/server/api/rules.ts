import { z } from "@hono/zod-openapi";
import { KINDS } from "../../codes/kinds.ts";
import { rowAt } from "../../output/table.ts";
import { MEASURES, type MeasureName } from "../../rules/measures.ts";
import { selectRules } from "../../rules/rule-set.ts";
import { NAME_COLUMNS, RULE_COLUMNS, ruleTable, SIDE_COLUMNS } from "../../rules/rule-table.ts";
import type { App } from "../context.ts";
import { addGet } from "../endpoint.ts";
import type { ModelSource } from "../model-source.ts";
import {
  bound,
  DISEASES_ONLY,
  flag,
  ORDER,
  PAGE_ANSWER,
  PAGE_QUERY,
  pageOf,
  READING_ANSWER,
  readingOf,
  typedText,
} from "./list-query.ts";

const MEASURE_NAMES = Object.keys(MEASURES) as MeasureName[];

const RulesQuery = z.strictObject({
  q: typedText("Diseases on either side, by name or code, with commas between them"),
  antecedent: typedText("Diseases that the antecedent must hold"),
  consequent: typedText("Diseases that the consequent must hold"),
  min_count: bound("The fewest baskets that hold the rule"),
  min_confidence: bound("As a fraction", z.number().max(1)),
  min_lift: bound("Above 1 for diseases that go together"),
  max_lift: bound("Below 1 for diseases that seldom meet"),
  max_length: bound("The most diseases in the rule"),
  diseases_only: DISEASES_ONLY,
  hide_redundant: flag("Leaves out rules that are no more confident than a shorter one"),
  sort: z.enum(MEASURE_NAMES).default("count").describe("The measure to sort by"),
  order: ORDER,
  ...PAGE_QUERY,
});

const Rule = z
  .object({
    ...Object.fromEntries([...SIDE_COLUMNS, ...NAME_COLUMNS].map((name) => [name, z.array(z.string())])),
    ...Object.fromEntries(MEASURE_NAMES.map((name) => [name, z.number().nullable()])),
    kind: z.enum(KINDS),
  })
  .openapi("Rule", { description: "A measure is null where it is infinite or undefined" });

export function addRules(app: App, source: ModelSource): void {
  addGet(app, {
    path: "/v1/rules",
    id: "listRules",
    summary: "Association rules, filtered and sorted",
    input: RulesQuery,
    output: z.object({ ...PAGE_ANSWER, ...READING_ANSWER, rules: z.array(Rule) }),
    answer(query) {
      const { model, names, findRules } = source.current;
      const found = findRules({
        search: query.q,
        antecedent: query.antecedent,
        consequent: query.consequent,
        minCount: query.min_count,
        minConfidence: query.min_confidence,
        minLift: query.min_lift,
        maxLift: query.max_lift,
        maxLength: query.max_length,
        diseasesOnly: query.diseases_only,
        hideRedundant: query.hide_redundant,
        sort: query.sort,
        ascending: query.order === "asc",
      });
      const table = ruleTable(selectRules(model.rules, pageOf(found, query)), {
        columns: RULE_COLUMNS,
        names,
        coding: model.coding,
      });
      const rules = Array.from({ length: table.rowCount }, (_, row) => rowAt(table, row) as z.input<typeof Rule>);
      const reading = readingOf(model, query.q, query.antecedent, query.consequent);
      return { total: found.length, withheld: model.withheld.rules, ...reading, rules };
    },
  });
}
