import { daysOf, describePeriod } from "../support/duration.ts";
import { SequelaError } from "../support/errors.ts";
import { listed } from "../support/wording.ts";
import type { Answer, PredictorParts } from "./types.ts";

type Asked = Pick<Answer, "question">;

const daysAsked = ({ question }: Asked): number => question.horizonDays ?? 0;

/** The periods that a predictor offers, in days and ascending. */
export function horizonsOf(parts: PredictorParts): number[] {
  return [parts, ...(parts.otherPeriods ?? [])]
    .map(daysAsked)
    .filter(Boolean)
    .sort((a, b) => a - b);
}

/** The part of a predictor that answers for a period, or its default. */
export function answerFor(parts: PredictorParts, horizon?: number | string): Answer {
  if (horizon === undefined) return parts;
  const days = daysOf(horizon);
  const found = [parts, ...(parts.otherPeriods ?? [])].find((answer) => daysAsked(answer) === days);
  if (found) return found;
  const offered = horizonsOf(parts).map(describePeriod);
  throw new SequelaError((option) =>
    offered.length > 0
      ? `This model predicts risk within ${listed(offered)}. Give one of those as ${option("horizon")}, or fit it with this one.`
      : `This model predicts no period, so drop ${option("horizon")}, or fit it on records with dates.`,
  );
}

/**
 * The shorter periods and the longer ones, each from the nearest to the default on. Each period is fitted by itself, so
 * `bound` holds its risks to those of the one before, and a longer period's are never lower.
 */
export function outwardPeriods<T extends Asked>(
  first: Asked,
  others: readonly T[],
): { periods: T[]; bound: (a: number, b: number) => number }[] {
  const ascending = others.toSorted((a, b) => daysAsked(a) - daysAsked(b));
  return [
    { periods: ascending.filter((each) => daysAsked(each) < daysAsked(first)).reverse(), bound: Math.min },
    { periods: ascending.filter((each) => daysAsked(each) > daysAsked(first)), bound: Math.max },
  ];
}
