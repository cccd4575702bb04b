import type { PublicLink, PublicModel } from "../public-model.ts";
import { selectionsOf } from "./disease-reader.ts";
import type { SearchableModel } from "./searchable.ts";
import { createSortedFilter, type RowTest } from "./sorted-filter.ts";

/** What links can be sorted by: each column's name, and its field. */
export const LINK_SORTS = {
  risk_ratio_low: "riskRatioLow",
  risk_ratio: "riskRatio",
  count: "count",
  absolute_risk: "risk",
  q_value: "qValue",
  median_days: "medianDays",
} as const;

/** Each text is as typed: a name or a code. */
export interface LinkQuery {
  /** A disease at either end, or two with a comma between them. */
  search?: string;
  from?: string;
  to?: string;
  minCount?: number;
  minRiskRatio?: number;
  /** Leaves out links with a status or external-cause code. */
  diseasesOnly?: boolean;
  /** Default "risk_ratio_low". */
  sort?: keyof typeof LINK_SORTS;
  ascending?: boolean;
}

/** Gives the links that match, in order. */
export type LinkFinder = (query: LinkQuery) => PublicLink[];

/** Make it once: it keeps its sort orders. */
export function createLinkFinder(model: SearchableModel & Pick<PublicModel, "links">): LinkFinder {
  const {
    diseases,
    links: { links },
  } = model;
  const places = new Map(diseases.map(({ code }, place) => [code, place]));
  const [from, to] = (["from", "to"] as const).map((end) => links.map((link) => places.get(link[end]) ?? -1));
  const filter = createSortedFilter((sort: keyof typeof LINK_SORTS) =>
    links.map((link) => link[LINK_SORTS[sort]] ?? Number.NaN),
  );
  const atEnds = (text: string | undefined, ...ends: number[][]): RowTest[] =>
    selectionsOf(model, text).map((wanted) => (link) => ends.some((end) => wanted[end[link]] === 1));

  return (query) => {
    const { minCount = 0, minRiskRatio = 0, sort = "risk_ratio_low" } = query;
    const tests = [...atEnds(query.from, from), ...atEnds(query.to, to), ...atEnds(query.search, from, to)];
    tests.push((link) => links[link].count >= minCount && links[link].riskRatio >= minRiskRatio);
    if (query.diseasesOnly) tests.push((link) => diseases[from[link]].isDisease && diseases[to[link]].isDisease);
    return Array.from(filter(tests, sort, query.ascending), (link) => links[link]);
  };
}
