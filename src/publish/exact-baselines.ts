// Format 1 fitted each baseline to exact counts, as (onsets + prior) / (others at risk + prior), which can be solved for
// the onsets. The counts were not stored. So they are solved for here, and the baselines fitted again to rounded ones.
import { FEMALE, MALE, SEX_NAMES, UNKNOWN_SEX } from "../codes/sexes.ts";
import { ageBandLabels, bandOf, DEFAULT_AGE_BANDS } from "../cohort/strata.ts";
import type { Model } from "../model/model.ts";
import { ANY_AGE, ageBand, GROUPS, groupOf } from "../prediction/features.ts";
import { logOddsOf, probabilityOf } from "../statistics/logistic.ts";
import { countToFit, ROUNDING, roundCount, SMALLEST_GROUP } from "../support/small-counts.ts";

const STEPS_PER_UNIT = 256;
const PRIOR_ONSETS = 5;
/** More than the fixed point can have changed the odds by. */
const SLACK = 1.01;
const EVERYONE = groupOf(ANY_AGE, UNKNOWN_SEX);
const YEARS = Array.from({ length: 95 }, (_, year) => year);

/** A group, and the groups from whose log-odds its own are expected: `plus` both, less everyone's. */
interface Group {
  group: number;
  band: number;
  sex: number;
  plus: [number, number];
}

/** Each comes after those that it is expected from. */
const SMOOTHED: Group[] = [ANY_AGE, ...Array(ANY_AGE).keys()]
  .flatMap((band) => [UNKNOWN_SEX, FEMALE, MALE].map((sex) => ({ band, sex, group: groupOf(band, sex) })))
  .filter(({ group }) => group !== EVERYONE)
  .map((each) => {
    const isMargin = each.band === ANY_AGE || each.sex === UNKNOWN_SEX;
    return {
      ...each,
      plus: isMargin ? [EVERYONE, EVERYONE] : [groupOf(each.band, UNKNOWN_SEX), groupOf(ANY_AGE, each.sex)],
    };
  });

/** The onsets and the others that a group was given before its own, for one disease's log-odds by group. */
function priorOf(logOdds: Float64Array, { plus }: Group): { onsets: number; others: number } {
  const odds = Math.exp(logOdds[plus[0]] + logOdds[plus[1]] - logOdds[EVERYONE]);
  return { onsets: PRIOR_ONSETS * Math.max(1, odds), others: PRIOR_ONSETS * Math.max(1, 1 / odds) };
}

/** Roughly what share of the patients are in the group, going by the model's wider bands of age. */
function shareOf({ profiles, provenance }: Model, { band, sex }: Group): number {
  const shareIn = (group: string): number =>
    (profiles.find((profile) => profile.group === group)?.patients ?? 0) / provenance.cohort.patients;
  const wideBands = YEARS.map((year) => ageBandLabels(DEFAULT_AGE_BANDS)[bandOf(year, DEFAULT_AGE_BANDS)]);
  const byAge = YEARS.filter((year) => ageBand(year) === band)
    .map((year) => shareIn(wideBands[year]) / wideBands.filter((each) => each === wideBands[year]).length)
    .reduce((sum, share) => sum + share, 0);
  return (band === ANY_AGE ? 1 : byAge) * (sex === UNKNOWN_SEX ? 1 : shareIn(SEX_NAMES[sex === FEMALE ? 0 : 1]));
}

/**
 * By group: about how many cases it had. A disease with no onset in a group gives its size away, and any other gives
 * less. Erring low takes counts for smaller than they were, and so only rounds them more.
 */
function groupSizes(model: Model, diseases: Float64Array[], leastOnsets: number[]): Float64Array {
  const sizes = new Float64Array(GROUPS);
  const atLeast = (group: number, size: number): void => {
    sizes[group] = Math.max(sizes[group], size);
  };
  for (const [disease, logOdds] of diseases.entries()) {
    atLeast(EVERYONE, leastOnsets[disease] / probabilityOf(logOdds[EVERYONE]));
    for (const each of SMOOTHED) {
      const prior = priorOf(logOdds, each);
      atLeast(each.group, prior.onsets / Math.exp(logOdds[each.group]) - SLACK * prior.others);
    }
  }
  const everyone = sizes[EVERYONE];
  for (const each of SMOOTHED) atLeast(each.group, (everyone * shareOf(model, each)) / 2);
  const total = (groups: number[]): number => groups.reduce((sum, group) => sum + sizes[group], 0);
  const inBands = (sex: number): number[] => Array.from({ length: ANY_AGE }, (_, band) => groupOf(band, sex));
  for (const sex of [FEMALE, MALE]) atLeast(groupOf(ANY_AGE, sex), total(inBands(sex)));
  for (let band = 0; band <= ANY_AGE; band++) {
    atLeast(groupOf(band, UNKNOWN_SEX), total([groupOf(band, FEMALE), groupOf(band, MALE)]));
  }
  atLeast(EVERYONE, total(inBands(UNKNOWN_SEX)));
  return sizes;
}

function refitted(exact: Float64Array, sizes: Float64Array): Float64Array {
  const logOdds = new Float64Array(GROUPS);
  const allOnsets = probabilityOf(exact[EVERYONE]) * (sizes[EVERYONE] + SMALLEST_GROUP) - 0.5;
  const everyone = roundCount(sizes[EVERYONE]);
  logOdds[EVERYONE] = logOddsOf(
    (Math.min(countToFit(allOnsets, ROUNDING), everyone) + 0.5) / (everyone + SMALLEST_GROUP),
  );
  for (const each of SMOOTHED) {
    const [before, prior] = [priorOf(exact, each), priorOf(logOdds, each)];
    const solved =
      probabilityOf(exact[each.group]) * (sizes[each.group] + before.onsets + before.others) - before.onsets;
    const size = roundCount(sizes[each.group]);
    const onsets = Math.min(size, countToFit(solved, (size * prior.onsets) / (prior.onsets + prior.others)));
    logOdds[each.group] = Math.log((onsets + prior.onsets) / (size - onsets + prior.others));
  }
  return logOdds;
}

/** The baselines of a predictor that was fitted to exact counts, as they would be from rounded ones. */
export function refittedBaselines(model: Model): Int16Array {
  const { codes, versions, rules, coefficients } = model.predictor;
  const leastOnsets = codes.map(() => 0);
  for (const [rule, disease] of rules.consequents.entries()) {
    leastOnsets[disease] = Math.max(leastOnsets[disease], rules.counts[rule]);
  }
  const baselines = coefficients.baselines.slice();
  // Each ICD version had its own patients at risk.
  for (const diseases of Map.groupBy(codes.keys(), (disease) => versions?.[disease]).values()) {
    const exact = diseases.map((disease) =>
      Float64Array.from({ length: GROUPS }, (_, group) => baselines[group * codes.length + disease] / STEPS_PER_UNIT),
    );
    const sizes = groupSizes(
      model,
      exact,
      diseases.map((disease) => leastOnsets[disease]),
    );
    for (const [place, disease] of diseases.entries()) {
      for (const [group, logOdds] of refitted(exact[place], sizes).entries()) {
        baselines[group * codes.length + disease] = Math.round(logOdds * STEPS_PER_UNIT);
      }
    }
  }
  return baselines;
}
