import { fullCodesNamed } from "../codes/grouping.ts";
import { HIGHLIGHTS } from "../codes/options.ts";
import { namesOf } from "../codes/titles.ts";
import { ROWS_ON_SCREEN } from "../codes/variety.ts";
import type { CohortSummary } from "../cohort/cohort.ts";
import { FOLLOW_UP_OPTIONS } from "../cohort/options.ts";
import { stratumColumn } from "../cohort/strata.ts";
import { followCohort } from "../cohort/study.ts";
import { findLinks } from "../links/find-links.ts";
import { leadingLinks } from "../links/highlights.ts";
import type { LinkResult } from "../links/link.ts";
import type { Names } from "../links/link-table.ts";
import { describeAnalysis } from "../links/notices.ts";
import { LINK_OPTIONS } from "../links/options.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions } from "../options/parse.ts";
import { wholeNumber } from "../options/values.ts";
import { SequelaError } from "../support/errors.ts";
import { COHORT_OPTIONS, type CohortInput, loadHistories } from "./load-cohort.ts";

export const LINKS_OPTIONS = {
  highlights: { ...HIGHLIGHTS, heading: "Output" },
  show: {
    ...wholeNumber(),
    default: ROWS_ON_SCREEN,
    heading: "Output",
    help: "rows on screen, or among the highlights",
  },
  ...LINK_OPTIONS,
  ...FOLLOW_UP_OPTIONS,
  ...COHORT_OPTIONS,
};
export type LinksOptions = Given<typeof LINKS_OPTIONS>;

export interface LinksResult extends Omit<LinkResult, "unavailable"> {
  /** By printed code, for every code that is listed; empty where it has no name. */
  names: Names;
  cohort: CohortSummary;
  /** How many links, and other pairs with `all`, there are. With `highlights`, `links` has only some. */
  total: number;
  established: number;
}

/** Finds directed, adjusted complication links. Rejects data that has no order in time. */
export async function links(input: CohortInput, given?: LinksOptions): Promise<LinksResult> {
  const options = parseOptions("links", LINKS_OPTIONS, given);
  const keepApart = fullCodesNamed(options.keepApart, options.from, options.to);
  const stratum = stratumColumn(options.by) ?? options.stratum;
  const cohort = followCohort(await loadHistories(input, { ...options, keepApart, stratum }), options);
  const { unavailable, ...result } = await findLinks(cohort, options);
  if (unavailable) throw new SequelaError(unavailable);
  for (const notice of describeAnalysis(result)) options.onNotice?.(notice);

  const listed = new Set<string>();
  for (const { from, to } of result.links) listed.add(from).add(to);
  const codes = [...listed];
  const names = namesOf({ ...cohort.vocabulary, codes });
  return {
    ...result,
    links: options.highlights ? leadingLinks(result.links, options.show, cohort.vocabulary.coding) : result.links,
    total: result.links.length,
    established: result.links.filter((link) => link.established).length,
    names: Object.fromEntries(codes.map((code, i) => [code, names[i]])),
    cohort: cohort.summary,
  };
}
