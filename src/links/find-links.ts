import type { CodeList } from "../codes/ranges.ts";
import { selectCodes } from "../codes/selection.ts";
import { keepsVersionsApart } from "../codes/vocabulary.ts";
import { type Cohort, UNKNOWN_SEX } from "../cohort/cohort.ts";
import type { CohortFilter } from "../cohort/options.ts";
import { strataInUse, stratify } from "../cohort/strata.ts";
import { followCohort } from "../cohort/study.ts";
import { DAYS_A_YEAR } from "../support/duration.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { adjustPairs } from "./adjustment.ts";
import { findCandidates, type Search } from "./candidates.ts";
import { markContact } from "./contact.ts";
import { type Design, designsOf, whyUnordered } from "./designs.ts";
import { episodesOf } from "./episodes.ts";
import { checkFollowUpFits } from "./limits.ts";
import type { Adjustment, Link, LinkResult, Measure, StoredLinks } from "./link.ts";
import { listLinks } from "./list-links.ts";
import { STEPS_BY_MEASURE } from "./make-steps.ts";
import { LINK_OPTIONS, type LinkOptions, type LinkScope } from "./options.ts";
import { indexRecords } from "./record-index.ts";
import { addRisks } from "./risks.ts";
import { addSubgroups, type Subgroups } from "./subgroups.ts";
import { findTrajectories } from "./trajectories.ts";

async function analyse(
  cohort: Cohort,
  design: Design,
  search: Search,
  result: LinkResult,
  subgroups?: Subgroups,
): Promise<void> {
  const { measure, version } = design;
  const episodes = await episodesOf(cohort, design, search);
  const steps = STEPS_BY_MEASURE[measure](episodes);
  const { strata, lengths, stepStarts, ageBandYears } = steps;
  if (strata.length === 0) return;
  const index = indexRecords(episodes, steps);
  const candidates = await findCandidates(index, search);
  const ratios = await adjustPairs(steps, candidates, search);
  const { links, pairs } = await listLinks(index, candidates, ratios, search);
  await addRisks(links, pairs, index, search);
  if (measure !== "stay") await markContact(links, pairs, index, search);
  if (subgroups) await addSubgroups(links, pairs, index, subgroups, search);
  result.links = result.links.concat(links);
  result.tested += candidates.cases.length;
  result.uncompared += indexesWhere(candidates.cases.length, (pair) => !ratios.compares(pair)).length;
  result.followed.push({
    measure,
    version,
    patients: indexesWhere(stepStarts.length - 1, (patient) => stepStarts[patient] < stepStarts[patient + 1]).length,
    extent: lengths
      ? lengths.subarray(0, strata.length).reduce((sum, days) => sum + days, 0) / DAYS_A_YEAR
      : strata.length,
    ageBandYears,
    familySize: candidates.familySize,
  });
  if (!result.trajectories || measure === "stay") return;
  const established = links.filter((link) => link.established);
  result.trajectories = result.trajectories.concat(await findTrajectories(index, established, search));
}

function adjustmentsOf(cohort: Cohort, designs: Design[]): Adjustment[] {
  const has = (wanted: Measure): boolean => designs.some(({ measure }) => measure === wanted);
  const allowed: [Adjustment, unknown][] = [
    ["age", cohort.ages?.some((age) => !Number.isNaN(age))],
    ["sex", cohort.sexes?.some((sex) => sex !== UNKNOWN_SEX)],
    ["earlier diagnoses", true],
    ["new diagnoses", has("later")],
    ["visit number", has("rate") || has("later")],
    ["time since the last visit", has("rate")],
    ["calendar period", has("rate")],
    ["ICD version", keepsVersionsApart(cohort.vocabulary.coding)],
  ];
  return allowed.filter(([, isAllowed]) => isAllowed).map(([adjustment]) => adjustment);
}

function subgroupsOf(cohort: Cohort, options: LinkOptions & Task): Subgroups | undefined {
  if (options.by === undefined) return undefined;
  const strata = stratify(cohort, options.by, options.ageBands);
  return { ...strata, inUse: strataInUse(strata, options) };
}

/** Established links first, then by lower limit; a pair with no estimate is last. */
function strongestFirst(a: Link, b: Link): number {
  return Number(b.established) - Number(a.established) || (b.riskRatioLow || 0) - (a.riskRatioLow || 0);
}

/** The links of a cohort from `followCohort`. Where it can give none, `unavailable` says why. */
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
  const subgroups = subgroupsOf(cohort, options);
  const result: LinkResult = { links: [], adjustments: [], tested: 0, uncompared: 0, followed: [] };
  if (options.trajectories) result.trajectories = [];
  if (designs.length === 0) return { ...result, unavailable: whyUnordered(cohort) };

  checkFollowUpFits(cohort, designs[0].mostRecords, options);
  for (const design of designs) await analyse(cohort, design, search, result, subgroups);
  if (result.followed.length === 0) {
    const unavailable =
      "No patient can be followed. That takes time after a visit that is within any filters, and after any washout.";
    return { ...result, unavailable };
  }
  result.links.sort(strongestFirst);
  result.trajectories?.sort((a, b) => b.count - a.count);
  return { ...result, adjustments: adjustmentsOf(cohort, designs), followUp: cohort.followUpSummary };
}

/** The established links, as a model keeps them. `options` may be a larger job's, whose `minCount` is not theirs. */
export async function linksForModel(cohort: Cohort, options: LinkScope & CohortFilter & Task): Promise<StoredLinks> {
  const scope = {
    ...options,
    minCount: LINK_OPTIONS.minCount.default,
    ageBands: [],
    by: undefined,
    onNotice: undefined,
  };
  const { links, adjustments, tested, followUp, unavailable } = await findLinks(
    cohort.followUpSummary ? cohort : followCohort(cohort, scope),
    scope,
  );
  return {
    links,
    adjustments,
    tested,
    ...(followUp && { followUp }),
    ...(unavailable === undefined ? {} : { unavailable }),
  };
}
