import type { CodeList } from "../codes/ranges.ts";
import { selectCodes } from "../codes/selection.ts";
import { type Cohort, UNKNOWN_SEX } from "../cohort/cohort.ts";
import type { CohortFilter } from "../cohort/options.ts";
import { markStudied } from "../cohort/study.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { adjustPairs } from "./adjustment.ts";
import { findCandidates, type Search } from "./candidates.ts";
import { designsOf, whyUnordered } from "./designs.ts";
import { type Design, followPatients } from "./follow-up.ts";
import { checkFollowUpFits } from "./limits.ts";
import type { Adjustment, Link, LinkResult, StoredLinks } from "./link.ts";
import { listLinks } from "./list-links.ts";
import { LINK_OPTIONS, type LinkOptions, type LinkScope } from "./options.ts";
import { indexRecords } from "./record-index.ts";
import { findTrajectories } from "./trajectories.ts";

async function analyse(cohort: Cohort, design: Design, search: Search, result: LinkResult): Promise<void> {
  const followUp = await followPatients(cohort, design, search);
  if (followUp.strata.length === 0) return;
  const candidates = await findCandidates(followUp, search);
  const ratios = await adjustPairs(followUp, candidates, search);
  const index = indexRecords(followUp);
  const links = await listLinks(followUp, index, candidates, ratios, search);
  result.links = result.links.concat(links);
  result.tested += candidates.cases.length;
  result.uncompared += indexesWhere(candidates.cases.length, (pair) => !ratios.compares(pair)).length;
  result.followed.push({
    onset: design.onset,
    version: design.version,
    patients: followUp.stepStarts.length - 1,
    steps: followUp.strata.length,
    ageBandYears: followUp.ageBandYears,
    familySize: candidates.familySize,
  });
  if (!result.trajectories || design.onset !== "later-visit") return;
  const established = links.filter((link) => link.established);
  result.trajectories = result.trajectories.concat(await findTrajectories(followUp, index, established, search));
}

function adjustmentsOf(cohort: Cohort, designs: Design[]): Adjustment[] {
  const isFollowed = designs.some(({ onset }) => onset === "later-visit");
  const allowed: [Adjustment, unknown][] = [
    ["age", cohort.ages?.some((age) => !Number.isNaN(age))],
    ["sex", cohort.sexes?.some((sex) => sex !== UNKNOWN_SEX)],
    ["visit number", isFollowed],
    ["time between visits", isFollowed && cohort.days],
    ["earlier diagnoses", true],
    ["ICD version", cohort.versions],
  ];
  return allowed.filter(([, isAllowed]) => isAllowed).map(([adjustment]) => adjustment);
}

/** Established links first, then by lower limit; a pair with no estimate is last. */
function strongestFirst(a: Link, b: Link): number {
  return Number(b.established) - Number(a.established) || (b.riskRatioLow || 0) - (a.riskRatioLow || 0);
}

/** The links of a cohort that has not been filtered yet. Where it can give none, `unavailable` says why. */
export async function findLinks(cohort: Cohort, options: LinkOptions & CohortFilter & Task): Promise<LinkResult> {
  const select = (list: CodeList | undefined, key: string): Uint8Array =>
    list === undefined
      ? new Uint8Array(cohort.vocabulary.codes.length).fill(1)
      : selectCodes(list, cohort.vocabulary, key, options);
  const search: Search = {
    ...options,
    mayLead: select(options.from, "from"),
    mayFollow: select(options.to, "to"),
  };
  const designs = designsOf(cohort, options);
  const studied = markStudied(cohort, options);
  const result: LinkResult = { links: [], adjustments: [], tested: 0, uncompared: 0, followed: [] };
  if (options.trajectories) result.trajectories = [];
  if (designs.length === 0) return { ...result, unavailable: whyUnordered(cohort) };

  checkFollowUpFits(cohort, designs[0].mostRecords, options);
  for (const design of designs) await analyse(studied, design, search, result);
  if (result.followed.length === 0) {
    const unavailable =
      "No patient can be followed from one visit to another. That takes two visits on different days and in one ICD " +
      "version, both within any filters, no further apart than any period given, and the second after any washout.";
    return { ...result, unavailable };
  }
  result.links.sort(strongestFirst);
  result.trajectories?.sort((a, b) => b.count - a.count);
  return { ...result, adjustments: adjustmentsOf(cohort, designs) };
}

/** The established links, as a model keeps them. `options` may be a larger job's, whose `minCount` is not theirs. */
export async function linksForModel(
  cohort: Cohort,
  options: LinkScope & CohortFilter & Task = {},
): Promise<StoredLinks> {
  const scope = { ...options, minCount: LINK_OPTIONS.minCount.default, onNotice: undefined };
  const { links, adjustments, tested, unavailable } = await findLinks(cohort, scope);
  return { links, adjustments, tested, ...(unavailable === undefined ? {} : { unavailable }) };
}
