import { listPosition } from "../codes/traits.ts";
import type { Vocabulary } from "../codes/vocabulary.ts";
import { isGrouped } from "../codes/vocabulary.ts";
import { printedCategory } from "./item-finder.ts";
import { INPUTS } from "./network.ts";
import { type ItemTallies, PARTS } from "./tallies.ts";

/** The network's inputs by item, each from 0 to 1, or NaN where the data does not give it. */
export interface Features {
  /** Place in the ICD list. */
  position: Float64Array;
  /** The mean of the importance column, else the share of the item's diagnoses that are the main one. */
  importance: Float64Array;
  /** Mean place among a visit's diagnoses: 0 is first and 1 last. */
  order: Float64Array;
}

function quotients(sums: Float64Array, counts: Float64Array): Float64Array {
  return sums.map((sum, item) => sum / counts[item]);
}

/** A hospital's scale of importance is its own, so the lowest mean becomes 0 and the highest 1. */
function rescaled(means: Float64Array): Float64Array {
  const known = means.filter(Number.isFinite).sort();
  const spread = known[known.length - 1] - known[0];
  return means.map((mean) => (mean - known[0]) / (spread || 1));
}

/** The codes of a category are neighbours in the vocabulary and share a position, so only the first is parsed. */
function positionsOf({ codes, coding }: Vocabulary): Float64Array {
  const positions = new Float64Array(codes.length).fill(Number.NaN);
  for (let item = 0; item < codes.length && coding.system !== "none"; item++) {
    const isSibling =
      item > 0 && !isGrouped(coding) && printedCategory(codes[item]) === printedCategory(codes[item - 1]);
    positions[item] = isSibling ? positions[item - 1] : (listPosition(codes[item], coding) ?? Number.NaN);
  }
  return positions;
}

export function featuresOf(vocabulary: Vocabulary, tallies: ItemTallies): Features {
  const { ranked, mains, places, rated, importance } = tallies;
  return {
    position: positionsOf(vocabulary),
    importance: rated.some(Boolean) ? rescaled(quotients(importance, rated)) : quotients(mains, ranked),
    order: quotients(places, ranked).map((place) => Math.min(place / PARTS, 1)),
  };
}

export function hasEveryInput({ position, importance, order }: Features, item: number): boolean {
  return !Number.isNaN(position[item] + importance[item] + order[item]);
}

/** A row for each item, spread about 0, where logistic units learn in fewer epochs. */
export function inputRows({ position, importance, order }: Features): Float64Array {
  const rows = new Float64Array(position.length * INPUTS);
  for (const [input, values] of [position, importance, order].entries()) {
    for (let item = 0; item < values.length; item++) rows[item * INPUTS + input] = 4 * values[item] - 2;
  }
  return rows;
}
