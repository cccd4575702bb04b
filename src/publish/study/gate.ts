import { heterogeneityP } from "../../statistics/heterogeneity.ts";
import { standingAmong } from "../../study/controls.ts";
import { standardisedDifference } from "../../study/covariates.ts";
import { daysShown } from "../../study/incidence.ts";
import { asEstimate, asRatio } from "../../study/ratios.ts";
import type {
  Characteristic,
  Comparison,
  Count,
  Design,
  OutcomeResult,
  Ratio,
  RiskPoint,
  Side,
  Sides,
} from "../../study/study.ts";
import { roundCount, SMALLEST_GROUP } from "../../support/small-counts.ts";
import { publishCount, publishRatio, publishRisk, toDigits } from "../figures.ts";

// The shapes stay the study's own. A figure that rests on fewer than 11 patients becomes NaN.

const HIDDEN = Number.NaN;
const NO_RATIO = { estimate: HIDDEN, low: HIDDEN, high: HIDDEN };

const patientsShown = (patients: number): number => publishCount(patients) ?? HIDDEN;
const isFew = ({ patients }: Count): boolean => patients < SMALLEST_GROUP;

function bothSides<From, To>(
  { exposed, comparators }: Sides<From>,
  convert: (each: From, side: keyof Sides<From>) => To,
): Sides<To> {
  return { exposed: convert(exposed, "exposed"), comparators: convert(comparators, "comparators") };
}

function countShown({ entries, patients }: Count): Count {
  return { entries: publishCount(entries, patients) ?? HIDDEN, patients: patientsShown(patients) };
}

function ratioShown(ratio: Ratio, { exposed, comparators }: Sides<Count>): Ratio {
  if (isFew(exposed) || isFew(comparators) || Number.isNaN(ratio.estimate)) return NO_RATIO;
  return asRatio(publishRatio(asEstimate(ratio), exposed.entries, comparators.entries));
}

function comparisonShown({ hazardRatio, events }: Comparison): Comparison {
  return { hazardRatio: ratioShown(hazardRatio, events), events: bothSides(events, countShown) };
}

const differenceP = (shown: Comparison[]): number =>
  heterogeneityP(shown.map(({ hazardRatio }) => asEstimate(hazardRatio)));

/** A risk or rate that grows with these events. */
const figureShown = (value: number, events: Count): number =>
  isFew(events) ? HIDDEN : (publishRisk(value, events.entries) ?? HIDDEN);

function sideShown({ size, events, deaths, personYears, rate }: Side): Side {
  return {
    size: countShown(size),
    events: countShown(events),
    deaths: countShown(deaths),
    personYears: isFew(size) ? HIDDEN : toDigits(personYears, 3),
    // A rate may pass 1,000, which a risk cannot.
    rate: 1e6 * figureShown(rate / 1e6, events),
  };
}

function characteristicShown(exact: Characteristic, sides: Sides<Side>): Characteristic {
  const { counts, name, isAdjusted } = exact;
  const toTenths = (value: number, side: keyof Sides<Side>): number =>
    isFew(sides[side].size) ? HIDDEN : Math.round(10 * value) / 10;
  const shareShown = (share: number, side: keyof Sides<Side>): number => {
    const [count, size] = [(counts as Sides<Count>)[side], sides[side].size.entries];
    return isFew(count)
      ? HIDDEN
      : Math.min(1, toDigits((share * roundCount(count.entries) * size) / (count.entries * roundCount(size)), 3));
  };
  const mean = bothSides(exact.mean, counts ? shareShown : toTenths);
  const deviation = counts
    ? bothSides(mean, (share) => Math.sqrt(share * (1 - share)))
    : bothSides(exact.deviation, toTenths);
  const difference = counts
    ? standardisedDifference(mean, deviation)
    : Math.round(100 * exact.standardisedDifference) / 100;
  const isHidden = Number.isNaN(mean.exposed + mean.comparators);
  return {
    name,
    isAdjusted,
    mean,
    deviation,
    counts: counts && bothSides(counts, countShown),
    standardisedDifference: isHidden ? HIDDEN : difference,
  };
}

/** Each step of the exact curve is one patient's day. This one is known at even steps, and rises only by five events at a time. */
function curveShown(points: RiskPoint[], withinDays: number): RiskPoint[] {
  const steps = new Set(daysShown(withinDays).steps);
  let last = { entries: 0, risk: 0 };
  return points
    .filter(({ days, atRisk }) => steps.has(days) && !isFew(atRisk))
    .map(({ days, risk, atRisk, events }) => {
      const shown = countShown(events);
      if (shown.entries > last.entries)
        last = { entries: shown.entries, risk: Math.max(last.risk, figureShown(risk, events)) };
      return {
        days,
        risk: days === 0 ? 0 : isFew(events) ? HIDDEN : last.risk,
        atRisk: countShown(atRisk),
        events: shown,
      };
    });
}

/** A result as it may be shared. Each part is passed by name, so that one that is added stays private until it is handled here. */
export function publishOutcome(exact: OutcomeResult, { withinDays }: Design): OutcomeResult {
  const { outcome, label, isDeath, adjustedFor, doubts, flow, sides, proportionalHazards: periods } = exact;
  const adjusted = comparisonShown(exact);
  const [early, late] = periods ? [periods.early, periods.late].map(comparisonShown) : [];
  const controls = exact.controls.outcomes.map(({ code, name, ...comparison }) => ({
    code,
    name,
    ...comparisonShown(comparison),
  }));
  return {
    outcome,
    label,
    isDeath,
    ...adjusted,
    crudeHazardRatio: ratioShown(exact.crudeHazardRatio, exact.events),
    adjustedFor,
    doubts,
    flow: {
      patients: patientsShown(flow.patients),
      exposed: patientsShown(flow.exposed),
      leftOut: flow.leftOut.map(({ reason, patients }) => ({ reason, patients: patientsShown(patients) })),
    },
    sides: bothSides(sides, sideShown),
    characteristics: exact.characteristics
      .filter(({ counts }) => !counts || !isFew(counts.exposed) || !isFew(counts.comparators))
      .map((each) => characteristicShown(each, sides)),
    proportionalHazards: periods && {
      splitDays: toDigits(periods.splitDays),
      early,
      late,
      pValue: differenceP([early, late]),
    },
    subgroups: exact.subgroups.map(({ by, groups: all }) => {
      const groups = all
        .filter(({ size }) => !isFew(size.exposed))
        .map((group) => ({ label: group.label, size: bothSides(group.size, countShown), ...comparisonShown(group) }));
      return { by, groups, heterogeneityP: differenceP(groups) };
    }),
    controls: standingAmong(controls, adjusted.hazardRatio),
    enteredAtFirstVisit: patientsShown(exact.enteredAtFirstVisit),
    cumulativeIncidence: bothSides(exact.cumulativeIncidence, (points) => curveShown(points, withinDays)),
  };
}
