import { bandTable, FINE_AGE_BANDS } from "../cohort/strata.ts";
import type { Survival } from "../statistics/cox.ts";
import { sortOrder } from "../support/sort-order.ts";
import { gather, indexesWhere } from "../support/typed-arrays.ts";
import type { Entries, FollowedCohort } from "./entries.ts";

/** The analysed entries, in the order of the patients. */
export interface Rows extends Omit<Entries, "count">, Survival {
  /** 1 for the exposed; a comparator has its share of its set. */
  weights: Float64Array;
  /** The number of its matched set, from 1. */
  sets: Int32Array;
}

export const NEAR_DAYS = 365;

const ageBand = bandTable(FINE_AGE_BANDS);
const episodeBand = bandTable([2, 3, 4, 6, 10, 20]);
const newBand = bandTable([1, 2, 3, 5, 8]);
/** Exact up to 15, and beyond that each band is a sixth wider than the last. */
const diagnosisBand = bandTable(
  Array.from({ length: 40 }, (_, band) => (band < 15 ? band + 1 : 15 * 1.17 ** (band - 14))),
);

/** What a match is alike in: first closely, and then, for those who found nobody so alike, in the main things. */
function strataOf(
  { ages, sexes, settings, stratum }: FollowedCohort,
  entries: Entries,
  isClose: boolean,
): Float64Array {
  const keys = new Float64Array(entries.count);
  for (let entry = 0; entry < keys.length; entry++) {
    const visit = entries.visits[entry];
    const age = ages && ages[visit] >= 0 ? ageBand(ages[visit] | 0) : 63;
    const diagnoses = diagnosisBand(entries.diagnoses[entry]);
    const levels = isClose
      ? ((diagnoses * 64 + age) * 8 + episodeBand(entries.episodes[entry])) * 8 + newBand(entries.newDiagnoses[entry])
      : (diagnoses > 8 ? 9 + ((diagnoses - 9) >> 1) : diagnoses) * 64 + (age >> 1);
    const site = stratum ? stratum.values[visit] + 1 : 0;
    keys[entry] =
      ((site * 2 ** 19 + levels) * 4 + (sexes?.[entries.patients[entry]] ?? 0)) * 4 + (settings?.[visit] ?? 0);
  }
  return keys;
}

export function matchedOn({ ages, sexes, settings, stratum }: FollowedCohort): string[] {
  const traits = [
    sexes && "sex",
    ages && "age",
    settings && "the setting of the visit",
    stratum?.column,
    "the number of diagnoses so far",
  ];
  return traits.filter((trait) => trait !== undefined);
}

/** The comparators of one stratum by day, from which each exposed entry takes the nearest that is left. */
class Pool {
  readonly #entries: Int32Array;
  readonly #days: Int32Array;
  /** Past any that are taken: the next place to the right, and that to the left plus 1. */
  readonly #skips: [Int32Array, Int32Array];

  /** `entries` are in the order of their days. */
  constructor(entries: number[], days: Int32Array) {
    this.#entries = new Int32Array(entries);
    this.#days = gather(days, this.#entries);
    const places = new Int32Array(entries.length + 1).map((_, place) => place);
    this.#skips = [places, places.slice()];
  }

  #skip(side: 0 | 1, start: number): number {
    const skips = this.#skips[side];
    let place = start;
    while (skips[place] !== place) place = skips[place] = skips[skips[place]];
    return place;
  }

  /** -1 if none is near. */
  take(day: number): number {
    const days = this.#days;
    let low = 0;
    for (let high = days.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (days[middle] < day) low = middle + 1;
      else high = middle;
    }
    const [right, left] = [this.#skip(0, low), this.#skip(1, low) - 1];
    const [after, before] = [
      (days[right] ?? Number.POSITIVE_INFINITY) - day,
      day - (days[left] ?? Number.NEGATIVE_INFINITY),
    ];
    if (Math.min(after, before) > NEAR_DAYS) return -1;
    const place = after <= before ? right : left;
    this.#skips[0][place] = place + 1;
    this.#skips[1][place + 1] = place;
    return this.#entries[place];
  }
}

/**
 * Gives each exposed entry up to `most` comparators, one a round, so that nobody goes without for another's fifth. A visit is
 * used once. Its patient may be used again at another, since to forbid that would choose them by their future.
 */
export function matchEntries(
  cohort: FollowedCohort,
  entries: Entries,
  most: number,
): { rows: Rows; unmatched: number } {
  const days = gather(cohort.followUp.from, entries.visits.subarray(0, entries.count));
  const byDay = sortOrder(new Float64Array(days), "ascending");
  const exposed = indexesWhere(entries.count, (entry) => entries.isExposed[entry] === 1);
  const sizes = new Int32Array(exposed.length);
  const setOf = new Int32Array(entries.count).fill(-1);
  for (const isClose of [true, false]) {
    const seeking = indexesWhere(exposed.length, (set) => sizes[set] === 0);
    if (seeking.length === 0) break;
    const keys = strataOf(cohort, entries, isClose);
    const members = new Map(Array.from(seeking, (set): [number, number[]] => [keys[exposed[set]], []]));
    for (let place = 0; place < byDay.length; place++) {
      const entry = byDay[place];
      if (!entries.isExposed[entry] && setOf[entry] < 0) members.get(keys[entry])?.push(entry);
    }
    const pools = new Map(members.entries().map(([key, own]) => [key, new Pool(own, days)]));
    const poolOf = Array.from(seeking, (set) => pools.get(keys[exposed[set]]) as Pool);
    for (let round = 0; round < most; round++) {
      for (const [place, set] of seeking.entries()) {
        const found = sizes[set] === round ? poolOf[place].take(days[exposed[set]]) : -1;
        if (found < 0) continue;
        setOf[found] = setOf[exposed[set]] = set;
        sizes[set]++;
      }
    }
  }
  const kept = indexesWhere(entries.count, (entry) => setOf[entry] >= 0);
  const { count: _count, ...columns } = entries;
  const rows = {
    ...(Object.fromEntries(
      Object.entries(columns).map(([name, values]) => [name, gather(values, kept)]),
    ) as typeof columns),
    weights: Float64Array.from(kept, (entry) => (entries.isExposed[entry] ? 1 : 1 / sizes[setOf[entry]])),
    sets: kept.map((entry) => setOf[entry] + 1),
  };
  return { rows, unmatched: sizes.filter((size) => size === 0).length };
}
