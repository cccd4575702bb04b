import type { Strata } from "../cohort/strata.ts";
import { fitCox, type Survival } from "../statistics/cox.ts";
import { ENDING } from "../statistics/cumulative-incidence.ts";
import { heterogeneityP } from "../statistics/heterogeneity.ts";
import { independentColumns } from "../statistics/linear-system.ts";
import { median } from "../statistics/median.ts";
import { type Estimate, ratioEstimate } from "../statistics/normal.ts";
import { gather, indexesWhere } from "../support/typed-arrays.ts";
import { countRows } from "./counts.ts";
import type { Comparison, OutcomeResult, Ratio } from "./study.ts";

export type Followed = Survival & { isExposed: Uint8Array };

const NO_RATIO: Ratio = { estimate: Number.NaN, low: Number.NaN, high: Number.NaN };

export const asEstimate = ({ estimate, low, high }: Ratio): Estimate => ({ value: estimate, low, high });
export const asRatio = ({ value, low, high }: Estimate): Ratio => ({ estimate: value, low, high });

/** The hazard ratio of the exposure, among the `chosen` rows or all. A covariate that adds nothing there is left out. */
export function compare(all: Followed, covariates: readonly Float64Array[], chosen?: Int32Array): Comparison {
  const pick = <T extends Uint8Array | Int32Array | Float64Array>(values: T): T =>
    chosen ? gather(values, chosen) : values;
  const rows = {
    days: pick(all.days),
    endings: pick(all.endings),
    patients: pick(all.patients),
    isExposed: pick(all.isExposed),
    weights: all.weights && pick(all.weights),
  };
  const events = countRows(rows, (row) => rows.endings[row] === ENDING.outcome);
  const hasBoth = events.exposed.entries > 0 && events.comparators.entries > 0;
  const columns = [rows.isExposed, ...covariates.map(pick)];
  const used = columns.length > 1 ? independentColumns(columns).map((place) => columns[place]) : columns;
  const fit = hasBoth ? fitCox(rows, used) : undefined;
  return { events, hazardRatio: fit ? asRatio(ratioEstimate(Math.exp(fit.coefficients[0]), fit.variance)) : NO_RATIO };
}

const differenceP = (comparisons: Comparison[]): number =>
  heterogeneityP(comparisons.map(({ hazardRatio }) => asEstimate(hazardRatio)));

export function checkProportionalHazards(
  rows: Followed,
  covariates: Float64Array[],
): OutcomeResult["proportionalHazards"] {
  const eventDays = rows.days.filter((_, row) => rows.endings[row] === ENDING.outcome);
  if (eventDays.length === 0) return undefined;
  const splitDays = Math.floor(median(eventDays, 0, eventDays.length));
  const endings = rows.endings.map((ending, row) => (rows.days[row] > splitDays ? ENDING.censored : ending));
  const early = compare({ ...rows, endings }, covariates);
  const late = compare(
    rows,
    covariates,
    indexesWhere(rows.days.length, (row) => rows.days[row] > splitDays),
  );
  const pValue = differenceP([early, late]);
  return Number.isNaN(pValue) ? undefined : { splitDays, early, late, pValue };
}

export function compareSubgroups(
  rows: Followed & { visits: Int32Array },
  covariates: Float64Array[],
  { column, labels, values }: Strata,
): OutcomeResult["subgroups"] {
  const groupOf = gather(values, rows.visits);
  const groups = labels.flatMap((label, group) => {
    const chosen = indexesWhere(groupOf.length, (row) => groupOf[row] === group);
    const size = countRows(rows, (row) => groupOf[row] === group);
    return size.exposed.entries === 0 ? [] : { label, size, ...compare(rows, covariates, chosen) };
  });
  return groups.length > 1 ? [{ by: column, groups, heterogeneityP: differenceP(groups) }] : [];
}
