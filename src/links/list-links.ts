import { KINDS, KindFinder } from "../codes/kinds.ts";
import { benjaminiHochberg } from "../statistics/false-discovery.ts";
import type { PooledRiskRatios } from "../statistics/mantel-haenszel.ts";
import { SIGNIFICANCE } from "../statistics/normal.ts";
import { DAYS_A_YEAR } from "../support/duration.ts";
import { checkpoint } from "../support/task.ts";
import { gather, indexesWhere } from "../support/typed-arrays.ts";
import { type Candidates, type Pairs, type Search, selectPairs } from "./candidates.ts";
import { PairDescriber, type PairFacts } from "./describe-pairs.ts";
import { testDirection } from "./direction.ts";
import { checkListFits } from "./limits.ts";
import type { Link } from "./link.ts";
import type { RecordIndex } from "./record-index.ts";

/** In a large cohort a trace of confounding is significant, so a link must also be clearly raised. */
const LEAST_LOWER_LIMIT = 1.25;

/** The established links or, with `all`, every candidate, in the order of `pairs`. Only these are described, which is dear. */
export async function listLinks(
  index: RecordIndex,
  candidates: Candidates,
  ratios: PooledRiskRatios,
  search: Search,
): Promise<{ links: Link[]; pairs: Pairs }> {
  const { from, cases, familySize } = candidates;
  const { cohort, cohortItems, design } = index.episodes;
  const { measure } = design;
  const codes = Array.from(cohortItems, (item) => cohort.vocabulary.codes[item]);
  const pValues = new Float64Array(cases.length).map((_, pair) => ratios.pValue(pair));
  const qValues = benjaminiHochberg(pValues, familySize);
  const isEstablished = (pair: number): boolean =>
    qValues[pair] < SIGNIFICANCE && ratios.estimate(pair).low > LEAST_LOWER_LIMIT;

  const kinds = new KindFinder({ codes, coding: cohort.vocabulary.coding });
  function linkOf(pair: number, to: number, facts: PairFacts): Link {
    const count = cases[pair];
    const { exposedPatients, exposedTime, unexposedCases, unexposedTime, reverseCases } = facts;
    const { value, low, high } = ratios.estimate(pair);
    const { directionP, direction } = testDirection(count, reverseCases);
    // Half a case keeps the ratio finite.
    const half = unexposedCases === 0 ? 0.5 : 0;
    const link: Link = {
      kind: KINDS[kinds.between(from[pair], to)],
      from: codes[from[pair]],
      to: codes[to],
      onset: measure === "stay" ? "same-stay" : "later-visit",
      measure,
      count,
      exposed: exposedPatients,
      riskRatio: value,
      riskRatioLow: low,
      riskRatioHigh: high,
      crudeRiskRatio:
        unexposedTime > 0 ? ((count + half) * unexposedTime) / (exposedTime * (unexposedCases + half)) : Number.NaN,
      unexposedCount: unexposedCases,
      unexposed: measure === "rate" ? unexposedTime / DAYS_A_YEAR : unexposedTime,
      pValue: pValues[pair],
      qValue: qValues[pair],
      established: isEstablished(pair),
      contactCouldExplain: false,
      reverseCount: reverseCases,
      directionP,
      direction,
    };
    if (measure === "stay") return link;
    link.medianVisits = facts.medianVisits;
    if (facts.medianDays !== undefined) link.medianDays = facts.medianDays;
    if (measure === "rate") link.personYears = exposedTime / DAYS_A_YEAR;
    return link;
  }

  const listed = indexesWhere(cases.length, search.all ? () => true : isEstablished);
  checkListFits(listed.length, search.all ? "pairs" : "links", search);
  const pairs = selectPairs(candidates, listed);
  const describer = new PairDescriber(index);
  const links: Link[] = [];
  for (let to = 0; to < codes.length; to++) {
    const own = listed.subarray(pairs.starts[to], pairs.starts[to + 1]);
    if (own.length === 0) continue;
    await checkpoint(search, "Describing links", index.holderStarts[to] / index.holders.length);
    const facts = describer.describe(gather(from, own), to, gather(cases, own));
    for (let slot = 0; slot < own.length; slot++) links.push(linkOf(own[slot], to, facts[slot]));
  }
  return { links, pairs };
}
