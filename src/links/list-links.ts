import { KINDS, KindFinder } from "../codes/kinds.ts";
import type { Cohort } from "../cohort/cohort.ts";
import { benjaminiHochberg } from "../statistics/false-discovery.ts";
import type { PooledRiskRatios } from "../statistics/mantel-haenszel.ts";
import { SIGNIFICANCE } from "../statistics/normal.ts";
import { DAYS_A_YEAR } from "../support/duration.ts";
import { indexesWhere } from "../support/typed-arrays.ts";
import { runOfEach } from "./buckets.ts";
import { type Candidates, type Pairs, type Search, selectPairs } from "./candidates.ts";
import { medianLag, type PairFacts } from "./describe-pairs.ts";
import { type Design, FOLLOWED } from "./designs.ts";
import { testDirection } from "./direction.ts";
import { checkListFits } from "./limits.ts";
import type { Link } from "./link.ts";

/** In a large cohort a trace of confounding is significant, so a link must also be clearly raised. */
const LEAST_LOWER_LIMIT = 1.25;

/**
 * The established links or, with `all`, every candidate, in the order of `pairs`. Only these go on to be described, which
 * is dear, so their figures of time are still to come.
 */
export function listLinks(
  { vocabulary }: Cohort,
  { measure, roles }: Design,
  candidates: Candidates,
  ratios: PooledRiskRatios,
  search: Search,
): { links: Link[]; pairs: Pairs } {
  const { from, cases, familySize } = candidates;
  const codes = vocabulary.codes.filter((_, item) => roles[item] === FOLLOWED);
  const pValues = new Float64Array(cases.length).map((_, pair) => ratios.pValue(pair));
  const qValues = benjaminiHochberg(pValues, familySize);
  const isEstablished = (pair: number): boolean =>
    qValues[pair] < SIGNIFICANCE && ratios.estimate(pair).low > LEAST_LOWER_LIMIT;
  const listed = indexesWhere(cases.length, search.all ? () => true : isEstablished);
  checkListFits(listed.length, search.all ? "pairs" : "links", search);
  const pairs = selectPairs(candidates, listed);
  const to = runOfEach(pairs.starts);
  const kinds = new KindFinder({ codes, coding: vocabulary.coding });
  const links = Array.from(listed, (pair, place): Link => {
    const { value, low, high } = ratios.estimate(pair);
    return {
      kind: KINDS[kinds.between(from[pair], to[place])],
      from: codes[from[pair]],
      to: codes[to[place]],
      onset: measure === "stay" ? "same-stay" : "later-visit",
      measure,
      count: cases[pair],
      exposed: 0,
      riskRatio: value,
      riskRatioLow: low,
      riskRatioHigh: high,
      crudeRiskRatio: Number.NaN,
      unexposedCount: 0,
      unexposed: 0,
      pValue: pValues[pair],
      qValue: qValues[pair],
      established: isEstablished(pair),
      contactCouldExplain: false,
      reverseCount: 0,
      directionP: 1,
      direction: "unclear",
    };
  });
  return { links, pairs };
}

export function addFacts(link: Link, facts: PairFacts): void {
  const { count, measure } = link;
  const { exposedPatients, exposedTime, unexposedCases, unexposedTime, reverseCases } = facts;
  // Half a case keeps the ratio finite.
  const half = unexposedCases === 0 ? 0.5 : 0;
  link.exposed = exposedPatients;
  if (unexposedTime > 0)
    link.crudeRiskRatio = ((count + half) * unexposedTime) / (exposedTime * (unexposedCases + half));
  link.unexposedCount = unexposedCases;
  link.unexposed = measure === "rate" ? unexposedTime / DAYS_A_YEAR : unexposedTime;
  link.reverseCount = reverseCases;
  Object.assign(link, testDirection(count, reverseCases));
  if (measure === "stay") return;
  link.medianVisits = medianLag(facts, "visits");
  const medianDays = medianLag(facts, "days");
  if (medianDays !== undefined) link.medianDays = medianDays;
  if (measure === "rate") link.personYears = exposedTime / DAYS_A_YEAR;
}
