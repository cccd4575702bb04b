import type { CodeList } from "../codes/ranges.ts";
import { selectCodes } from "../codes/selection.ts";
import { keepsVersionsApart } from "../codes/vocabulary.ts";
import { type Cohort, UNKNOWN_SEX } from "../cohort/cohort.ts";
import type { CohortFilter } from "../cohort/options.ts";
import { strataInUse, stratify } from "../cohort/strata.ts";
import { followCohort } from "../cohort/study.ts";
import { PooledRiskRatios } from "../statistics/mantel-haenszel.ts";
import { DAYS_A_YEAR } from "../support/duration.ts";
import type { Task } from "../support/task.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { adjustPairs } from "./adjustment.ts";
import { findCandidates, type Pairs, type Search } from "./candidates.ts";
import { contactDetail, countReasons } from "./contact.ts";
import { describePairs, noFacts } from "./describe-pairs.ts";
import { type Design, designsOf, whyUnordered } from "./designs.ts";
import type { Detail } from "./detail.ts";
import { checkFollowUpFits } from "./limits.ts";
import type { Adjustment, Link, LinkResult, Measure, StoredLinks } from "./link.ts";
import { addFacts, listLinks } from "./list-links.ts";
import { LINK_OPTIONS, type LinkOptions, type LinkScope } from "./options.ts";
import { partsOf } from "./parts.ts";
import { riskDetail } from "./risks.ts";
import type { Steps } from "./steps.ts";
import { type Subgroups, subgroupDetail } from "./subgroups.ts";
import { trajectoryDetail } from "./trajectories.ts";

function factDetail(links: Link[], pairs: Pairs, task: Task): Detail {
  const [facts, cases] = [links.map(noFacts), Int32Array.from(links, ({ count }) => count)];
  return {
    add: (index) => describePairs(index, pairs, cases, facts, task),
    finish() {
      for (const [pair, link] of links.entries()) addFacts(link, facts[pair]);
    },
  };
}

function addFollowed(
  followed: LinkResult["followed"][number],
  { strata, lengths, stepStarts, ageBandYears }: Steps,
): void {
  followed.patients += indexesWhere(
    stepStarts.length - 1,
    (patient) => stepStarts[patient] < stepStarts[patient + 1],
  ).length;
  followed.extent += lengths
    ? lengths.subarray(0, strata.length).reduce((sum, days) => sum + days, 0) / DAYS_A_YEAR
    : strata.length;
  followed.ageBandYears = Math.max(followed.ageBandYears, ageBandYears);
}

async function analyse(
  cohort: Cohort,
  design: Design,
  search: Search,
  result: LinkResult,
  subgroups?: Subgroups,
): Promise<void> {
  const { measure, version } = design;
  const parts = partsOf(cohort, design, search, search.visitsAPart);
  const candidates = await findCandidates(parts, search);
  const ratios = new PooledRiskRatios(candidates.cases.length);
  const followed = { measure, version, patients: 0, extent: 0, ageBandYears: 0, familySize: candidates.familySize };
  const reasons = { onsets: new Float64Array(design.roles.length), asMain: new Float64Array(design.roles.length) };
  await parts.each(async (index) => {
    addFollowed(followed, index.steps);
    countReasons(index, reasons);
    await adjustPairs(index.steps, candidates, ratios, search);
  });
  if (followed.patients === 0) return;

  const { links, pairs } = listLinks(cohort, design, candidates, ratios, search);
  const details = [factDetail(links, pairs, search), riskDetail(links, pairs, design, search)];
  if (measure !== "stay") details.push(contactDetail(links, pairs, reasons, search));
  if (measure !== "stay" && result.trajectories)
    details.push(trajectoryDetail(links, result.trajectories, parts.count, search));
  if (subgroups) details.push(subgroupDetail(links, pairs, subgroups, search));
  await parts.each(async (index) => {
    for (const detail of details) await detail.add(index);
  });
  for (const detail of details) detail.finish();
  result.links = result.links.concat(links);
  result.tested += candidates.cases.length;
  result.uncompared += indexesWhere(candidates.cases.length, (pair) => !ratios.compares(pair)).length;
  result.followed.push(followed);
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
export async function findLinks(
  cohort: Cohort,
  options: LinkOptions & CohortFilter & Task & Pick<Search, "visitsAPart">,
): Promise<LinkResult> {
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
