import type { Random } from "../../support/random.ts";
import type { Features } from "../features.ts";
import { Shortlist } from "../shortlist.ts";
import type { PairRules } from "../types.ts";
import { type Examples, FIELD, FIELDS } from "./examples.ts";

/** The mean size of a random set, and the power of its onsets to which a disease's share of them is proportional. */
const SET_SIZE = 20;
const SET_POWER = 0.75;
const MOST_SEQUELS = 16;
const LEAST_SEQUEL_RISK = 0.01;
/** Only the newest diseases of a history bring their likely sequels, or a long one would ask about everything. */
const NEWEST_DISEASES = 8;
const SETS = 2048;

/** By disease: in how many of the sets it should be. */
function timesToAsk({ count, fields, onsets, codes }: Examples): Int32Array {
  const counts = new Float64Array(codes.length).fill(1);
  for (let at = 0; at < count * FIELDS; at += FIELDS) {
    for (let i = fields[at + FIELD.known]; i < fields[at + FIELD.reached]; i++) counts[onsets[i]]++;
  }
  const weights = counts.map((each) => each ** SET_POWER);
  const times = new Int32Array(codes.length);
  let weightLeft = weights.reduce((sum, weight) => sum + weight, 0);
  let placesLeft = SET_SIZE;
  // Heaviest first, so that the places which a disease in every set cannot use pass to the others.
  for (const disease of Array.from(codes.keys()).sort((a, b) => weights[b] - weights[a])) {
    times[disease] = Math.max(1, Math.round(SETS * Math.min(1, (placesLeft * weights[disease]) / weightLeft)));
    placesLeft -= times[disease] / SETS;
    weightLeft -= weights[disease];
  }
  return times;
}

function spreadOverSets(times: Int32Array, random: Random): Int32Array[] {
  const sets: number[][] = Array.from({ length: SETS }, () => []);
  for (const [disease, count] of times.entries()) {
    const offset = random();
    for (let time = 0; time < count; time++) sets[Math.floor(((time + offset) * SETS) / count)].push(disease);
  }
  return sets.map((set) => Int32Array.from(set));
}

/** The diseases that often follow `a` and that the sets would often miss. */
function likelySequelsOf(
  a: number,
  { starts, consequents, counts, totals }: PairRules,
  shares: Float64Array,
): Int32Array {
  const sequels = new Shortlist(MOST_SEQUELS, LEAST_SEQUEL_RISK);
  for (let rule = starts[a]; rule < starts[a + 1]; rule++) {
    const b = consequents[rule];
    if (counts[rule] > 0) sequels.offer(b, (counts[rule] / totals[rule]) * (1 - shares[b]));
  }
  return Int32Array.from(sequels.items);
}

/**
 * Picks the few diseases that an example is asked about: its onsets, those that its history makes likely, and a random
 * set in which a common disease always is and a rare one seldom. A step then costs the same however many there are.
 */
export class DiseaseSampler {
  /** The first `count` of these, of which the first `onsetCount` are the onsets. */
  readonly diseases: Int32Array;
  count = 0;
  onsetCount = 0;
  /** For each: the chance that it would have been asked about without an onset. */
  readonly chances: Float64Array;
  private readonly examples: Examples;
  private readonly random: Random;
  private readonly sets: Int32Array[];
  private readonly shares: Float64Array;
  private readonly sequels: Int32Array[];
  /** By disease: its place in `diseases` plus 1, or 0. */
  private readonly places: Int32Array;

  constructor(examples: Examples, rules: PairRules, random: Random) {
    const times = timesToAsk(examples);
    this.examples = examples;
    this.random = random;
    this.sets = spreadOverSets(times, random);
    this.shares = Float64Array.from(times, (count) => count / SETS);
    this.sequels = Array.from(times, (_, a) => likelySequelsOf(a, rules, this.shares));
    this.diseases = new Int32Array(times.length);
    this.chances = new Float64Array(times.length);
    this.places = new Int32Array(times.length);
  }

  draw(example: number, features: Features): void {
    const at = example * FIELDS;
    const { fields, onsets, versions } = this.examples;
    const { places, shares } = this;
    for (let i = 0; i < this.count; i++) places[this.diseases[i]] = 0;
    this.count = 0;
    for (let i = fields[at + FIELD.known]; i < fields[at + FIELD.reached]; i++) this.add(onsets[i], shares[onsets[i]]);
    this.onsetCount = this.count;
    for (let place = Math.max(0, features.size - NEWEST_DISEASES); place < features.size; place++) {
      const sequels = this.sequels[features.diseases[place]];
      for (let i = 0; i < sequels.length; i++) {
        const disease = sequels[i];
        if (places[disease] > 0) this.chances[places[disease] - 1] = 1;
        else if (features.places[disease] === 0) this.add(disease, 1);
      }
    }
    const version = fields[at + FIELD.version];
    const set = this.sets[Math.floor(this.random() * SETS)];
    for (let i = 0; i < set.length; i++) {
      const disease = set[i];
      if (versions && versions[disease] !== version && versions[disease] !== 0) continue;
      if ((places[disease] | features.places[disease]) === 0) this.add(disease, shares[disease]);
    }
  }

  private add(disease: number, chance: number): void {
    this.diseases[this.count] = disease;
    this.chances[this.count] = chance;
    this.places[disease] = ++this.count;
  }
}
