import { testDirection } from "../links/direction.ts";
import type { Link, StoredLinks } from "../links/link.ts";
import { benjaminiHochberg } from "../statistics/false-discovery.ts";
import { SIGNIFICANCE } from "../statistics/normal.ts";
import { roundCount, SMALLEST_GROUP } from "../support/small-counts.ts";
import {
  eventsShown,
  type Maskable,
  publishCount,
  publishRatio,
  publishRisk,
  publishShare,
  pValueOf,
  toDigits,
} from "./figures.ts";
import type { PublicLink, PublicLinks } from "./public-model.ts";

/** Every established link's lower limit is above this, so rounding need never take one below it. */
const LEAST_LIMIT = 1.25;

function publishRisks(link: Link): Pick<PublicLink, "risk" | "baselineRisk" | "riskDays" | "personYears"> {
  const { count, exposed, risk, baselineRisk, riskDays, personYears, unexposedCount } = link;
  // A period holds only some of the cases, and its risk times the patients tells about how many.
  const shownRisk = (exact: number): Maskable =>
    link.measure === "rate"
      ? publishRisk(exact, Math.min(count, Math.round(exact * exposed)))
      : publishShare(count, exposed);
  return {
    risk: risk === undefined ? undefined : shownRisk(risk),
    baselineRisk: baselineRisk === undefined ? undefined : publishRisk(baselineRisk, unexposedCount),
    riskDays,
    personYears: personYears && toDigits(personYears),
  };
}

function publishLink(link: Link): PublicLink {
  const [count, exposed] = [roundCount(link.count), roundCount(link.exposed)];
  const exact = { value: link.riskRatio, low: link.riskRatioLow, high: link.riskRatioHigh };
  const ratio = publishRatio(exact, link.count, link.unexposedCount);
  const pValue = pValueOf(ratio);
  const low = Math.max(ratio.low, LEAST_LIMIT);
  const reverseCount = publishCount(link.reverseCount);
  const { direction, directionP } = testDirection(count, eventsShown(link.reverseCount));
  return {
    from: link.from,
    to: link.to,
    onset: link.onset,
    kind: link.kind,
    measure: link.measure,
    count,
    exposed,
    ...publishRisks(link),
    contactCouldExplain: link.contactCouldExplain,
    riskRatio: Math.max(ratio.value, low),
    riskRatioLow: low,
    riskRatioHigh: Math.max(ratio.high, low),
    // Nothing but counts goes into a crude ratio, so it is given only as a rough multiple of the adjusted one.
    crudeRiskRatio: toDigits(ratio.value * (toDigits(link.crudeRiskRatio / link.riskRatio) || 0)),
    unexposedCount: publishCount(link.unexposedCount),
    unexposed: roundCount(toDigits(link.unexposed)),
    pValue,
    qValue: pValue,
    established: link.established,
    medianDays: link.medianDays && toDigits(link.medianDays),
    medianVisits: link.medianVisits && Math.round(link.medianVisits),
    reverseCount,
    directionP: reverseCount && directionP,
    direction,
  };
}

/** Strongest first by the published limit: the stored order would rank the exact ones. */
function strongestFirst(a: PublicLink, b: PublicLink): number {
  const key = ({ from, to, onset }: PublicLink): string => `${from} ${to} ${onset}`;
  return b.riskRatioLow - a.riskRatioLow || (key(a) < key(b) ? -1 : 1);
}

/** Every link of 11 or more cases between published diseases. */
export function publishLinks(stored: StoredLinks, isPublished: (code: string) => boolean): PublicLinks {
  const { adjustments, tested, followUp, cautions, unavailable } = stored;
  const kept = stored.links
    .filter(({ from, to, count }) => count >= SMALLEST_GROUP && isPublished(from) && isPublished(to))
    .map(publishLink)
    .sort(strongestFirst);
  const qValues = benjaminiHochberg(
    kept.map(({ pValue }) => pValue),
    tested,
  );
  const links = kept.map((link, i) => ({ ...link, qValue: toDigits(Math.min(qValues[i], SIGNIFICANCE)) }));
  return { links, adjustments, tested, followUp, cautions, unavailable };
}
