import { SMALLEST_GROUP } from "../support/small-counts.ts";
import { sortOrder } from "../support/sort-order.ts";
import { gather, indexesWhere } from "../support/typed-arrays.ts";
import type { Calibration } from "./evaluation.ts";
import { type Case, SHORT_LIST, type Trial } from "./trial.ts";

const BINS = 10;

/** The places of all short lists that were filled, from the lowest stated chance to the highest. */
export function placesByChance({ chances, listLengths }: Trial): Int32Array {
  const order = sortOrder(chances, "ascending");
  return order.filter((place) => place % SHORT_LIST < listLengths[Math.floor(place / SHORT_LIST)]);
}

/** Of the places, in that order, that belong to the cases for which `includes` is true. */
export function calibrate(
  trial: Trial,
  cases: readonly Case[],
  places: Int32Array,
  includes: (index: number) => boolean,
): Calibration | undefined {
  const isIncluded = new Uint8Array(cases.length).map((_, index) => Number(includes(index)));
  const kept = gather(
    places,
    indexesWhere(places.length, (i) => isIncluded[Math.floor(places[i] / SHORT_LIST)] === 1),
  );
  const binCount = Math.min(BINS, Math.floor(kept.length / SMALLEST_GROUP));
  if (binCount === 0) return undefined;
  // A patient is known by their first case.
  const firstCases = new Int32Array(cases.length);
  for (let i = 1; i < cases.length; i++)
    firstCases[i] = cases[i].patient === cases[i - 1].patient ? firstCases[i - 1] : i;
  let gaps = 0;
  const gapsByPatient = new Float64Array(cases.length);
  const bins = Array.from({ length: binCount }, (_, bin) => {
    const [start, end] = [bin, bin + 1].map((edge) => Math.ceil((edge * kept.length) / binCount));
    let predicted = 0;
    let observed = 0;
    gapsByPatient.fill(0);
    for (let i = start; i < end; i++) {
      predicted += trial.chances[kept[i]];
      observed += trial.cameTrue[kept[i]];
      gapsByPatient[firstCases[Math.floor(kept[i] / SHORT_LIST)]] += trial.cameTrue[kept[i]] - trial.chances[kept[i]];
    }
    gaps += Math.abs(predicted - observed);
    const size = end - start;
    const standardError = Math.sqrt(gapsByPatient.reduce((sum, gap) => sum + gap * gap, 0)) / size;
    return { predicted: predicted / size, observed: observed / size, size, standardError };
  });
  return { error: gaps / kept.length, bins };
}
