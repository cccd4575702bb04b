import { z } from "@hono/zod-openapi";
import { KINDS } from "../../codes/kinds.ts";
import { notesOnLinks } from "../../links/wording.ts";
import type { PublicLink } from "../../publish/public-model.ts";
import { LINK_SORTS } from "../../publish/search/link-query.ts";
import type { App } from "../context.ts";
import { addGet } from "../endpoint.ts";
import type { ModelSource } from "../model-source.ts";
import {
  bound,
  DISEASES_ONLY,
  ORDER,
  PAGE_ANSWER,
  PAGE_QUERY,
  pageOf,
  READING_ANSWER,
  readingOf,
  typedText,
} from "./list-query.ts";

const SORTS = Object.keys(LINK_SORTS) as (keyof typeof LINK_SORTS)[];

const LinksQuery = z.strictObject({
  q: typedText("A disease at either end, by name or code"),
  from: typedText("The earlier disease"),
  to: typedText("The complication"),
  min_count: bound("The fewest cases"),
  min_risk_ratio: bound("The lowest adjusted risk ratio"),
  diseases_only: DISEASES_ONLY,
  sort: z.enum(SORTS).default("risk_ratio_low").describe("The field to sort by"),
  order: ORDER,
  ...PAGE_QUERY,
});

const Link = z
  .object({
    from: z.string(),
    to: z.string(),
    count: z.int().describe("Patients who had `from` and then `to` for the first time"),
    risk_ratio: z.number().describe("Adjusted; `risk_ratio_low` and `risk_ratio_high` are its 95% interval"),
    risk_ratio_low: z.number(),
    risk_ratio_high: z.number(),
    q_value: z.number(),
    crude_risk_ratio: z.number(),
    exposed: z.int().describe("Patients who had `from` and were followed while free of `to`"),
    measure: z.enum(["rate", "later", "stay", "return-visit"]).describe("What the ratio compares"),
    absolute_risk: z
      .number()
      .nullish()
      .describe("The risk of `to` with `from`; within `risk_days`, where those are given. Null for under 11 cases"),
    baseline_risk: z.number().nullish().describe("That of similar patients without `from`"),
    risk_days: z.int().optional(),
    person_years: z.number().optional(),
    contact_could_explain: z.boolean().optional().describe("Whether more visits alone could raise the ratio"),
    onset: z.enum(["later-visit", "same-stay"]).describe("When `to` arose; a pair can be listed once for each"),
    median_days: z.number().optional().describe("From the first record of `from` to that of `to`, among the cases"),
    median_visits: z.number().optional(),
    reverse_count: z.int().nullable().describe("Cases in the other order; null where they are under 11"),
    direction: z.enum(["forward", "reverse", "unclear"]).describe("Whether `from` more often comes first, or `to`"),
    kind: z.enum(KINDS),
    from_name: z.string(),
    to_name: z.string(),
  })
  .openapi("Link");

const LinksAnswer = z.object({
  ...PAGE_ANSWER,
  ...READING_ANSWER,
  adjustments: z.array(z.string()).describe("What the comparisons held equal"),
  unavailable: z.string().optional().describe("Why the data can give no links"),
  notes: z.array(z.string()).describe("Sentences that qualify these links: show them with them"),
  links: z.array(Link),
});

function rowOf(link: PublicLink, nameOf: (code: string) => string): z.input<typeof Link> {
  return {
    from: link.from,
    to: link.to,
    count: link.count,
    risk_ratio: link.riskRatio,
    risk_ratio_low: link.riskRatioLow,
    risk_ratio_high: link.riskRatioHigh,
    q_value: link.qValue,
    crude_risk_ratio: link.crudeRiskRatio,
    exposed: link.exposed,
    measure: link.measure,
    absolute_risk: link.risk,
    baseline_risk: link.baselineRisk,
    risk_days: link.riskDays,
    person_years: link.personYears,
    contact_could_explain: link.contactCouldExplain,
    onset: link.onset,
    median_days: link.medianDays,
    median_visits: link.medianVisits,
    reverse_count: link.reverseCount,
    direction: link.direction,
    kind: link.kind,
    from_name: nameOf(link.from),
    to_name: nameOf(link.to),
  };
}

export function addLinks(app: App, source: ModelSource): void {
  addGet(app, {
    path: "/v1/links",
    id: "listLinks",
    summary: "Established complication links, filtered and sorted",
    input: LinksQuery,
    output: LinksAnswer,
    answer(query) {
      const { model, nameOf, findLinks } = source.current;
      const found = findLinks({
        search: query.q,
        from: query.from,
        to: query.to,
        minCount: query.min_count,
        minRiskRatio: query.min_risk_ratio,
        diseasesOnly: query.diseases_only,
        sort: query.sort,
        ascending: query.order === "asc",
      });
      const { adjustments, unavailable } = model.links;
      const links = pageOf(found, query).map((link) => rowOf(link, nameOf));
      return {
        total: found.length,
        withheld: model.withheld.links,
        ...readingOf(model, query.q, query.from, query.to),
        adjustments,
        unavailable,
        notes: notesOnLinks(model.links),
        links,
      };
    },
  });
}
