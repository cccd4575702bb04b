import { gather, withRoom } from "../support/typed-arrays.ts";
import type { Steps } from "./steps.ts";

const NONE = -1;

// What a patient held in the stratum is a run of entries, each of these numbers.
const PLACE = 0;
/** For how much of the patient's last time in the stratum the mark held. 0 ends the run. */
const TIME = 1;
const ENTRY = 2;

// An item's holders, and its onsets, are a linked list of nodes, each of these numbers.
const NEXT = 0;
const RUN = 1;
/** For a holder, the time for which it held the item. For an onset, where in the run its step's entries end. */
const EXTENT = 2;
const NODE = 3;

/** What `Steps` says of some of its steps, side by side. */
interface Batch extends Pick<Steps, "knownEnds" | "onsetEnds" | "expiredEnds" | "lengths"> {
  members: Int32Array;
  firstRecords: Int32Array;
}

/** How much the onset of a first record in a step counts for. */
export type OnsetWeight = (step: number, record: number) => number;

/**
 * One stratum at a time, laid out compactly so that it stays in the cache. A mark is an item that was known, or,
 * counted from `expiredMarks` on, one that had expired. Each mark that the stratum holds has a place, from 1 up.
 * Time is in days, or in steps where those have no lengths.
 */
export class Stratum {
  /** 0 where nothing can expire. */
  readonly expiredMarks: number;
  /** By mark: its place, or 0. */
  readonly places: Int32Array;
  /** By place: the time with the mark; and, after `focusOn`, that of it which was free of B, and B's onsets in it. */
  readonly held: Float64Array;
  readonly atRisk: Float64Array;
  readonly cases: Float64Array;
  /** The items that arose in it. */
  arisen: number[] = [];
  time = 0;

  private readonly steps: Steps;
  private readonly stepPatients: Int32Array;
  private readonly weightOf?: OnsetWeight;
  private readonly marks: Int32Array;
  private readonly firstHolders: Int32Array;
  private readonly firstOnsets: Int32Array;
  private entries = new Int32Array(0);
  private nodes = new Int32Array(0);
  /** By node. */
  private weights = new Float64Array(0);
  private heldInUse: Float64Array = new Float64Array(0);
  private lastPlace = 0;
  private entriesEnd = 0;
  private nodesEnd = 0;

  constructor(steps: Steps, stepPatients: Int32Array, weightOf?: OnsetWeight) {
    const marks = 2 * steps.itemCount + 1;
    this.steps = steps;
    this.stepPatients = stepPatients;
    this.weightOf = weightOf;
    this.expiredMarks = steps.expiredEnds ? steps.itemCount : 0;
    this.places = new Int32Array(marks);
    this.held = new Float64Array(marks);
    this.atRisk = new Float64Array(marks);
    this.cases = new Float64Array(marks);
    this.marks = new Int32Array(marks);
    this.firstHolders = new Int32Array(marks).fill(NONE);
    this.firstOnsets = new Int32Array(marks).fill(NONE);
  }

  /** Takes the stratum with these steps, which are in ascending order, in place of the last. */
  load(members: Int32Array): void {
    this.clear();
    const { recordStarts, knownEnds, onsetEnds, expiredEnds, lengths } = this.steps;
    // The steps lie all over memory. Fetched in plain loops, many are on their way at once.
    const patients = gather(this.stepPatients, members);
    const batch: Batch = {
      members,
      firstRecords: gather(recordStarts, patients),
      knownEnds: gather(knownEnds, members),
      onsetEnds: gather(onsetEnds, members),
      expiredEnds: expiredEnds && gather(expiredEnds, members),
      lengths: lengths && gather(lengths, members),
    };
    for (let first = 0, end = 0; first < members.length; first = end) {
      while (end < members.length && patients[end] === patients[first]) end++;
      this.addPatient(batch, first, end);
    }
    this.heldInUse = this.held.subarray(0, this.lastPlace + 1);
  }

  /** Fills `atRisk` and `cases` for an item B, and returns its onsets. */
  focusOn(item: number): number {
    const { nodes, entries, atRisk, cases, weights, weightOf } = this;
    atRisk.set(this.heldInUse);
    cases.fill(0, 0, this.lastPlace + 1);
    for (let node = this.firstHolders[this.places[item]]; node !== NONE; node = nodes[node + NEXT]) {
      const timeWithB = nodes[node + EXTENT];
      for (let at = nodes[node + RUN]; entries[at + TIME] > 0; at += ENTRY) {
        atRisk[entries[at + PLACE]] -= Math.min(entries[at + TIME], timeWithB);
      }
    }
    let onsets = 0;
    for (let node = this.firstOnsets[item]; node !== NONE; node = nodes[node + NEXT]) {
      const weight = weightOf ? weights[node / NODE] : 1;
      onsets += weight;
      for (let at = nodes[node + RUN], end = nodes[node + EXTENT]; at < end; at += ENTRY)
        cases[entries[at + PLACE]] += weight;
    }
    return onsets;
  }

  private clear(): void {
    for (const item of this.arisen) this.firstOnsets[item] = NONE;
    for (; this.lastPlace > 0; this.lastPlace--) {
      this.places[this.marks[this.lastPlace]] = 0;
      this.held[this.lastPlace] = 0;
      this.firstHolders[this.lastPlace] = NONE;
    }
    this.arisen = [];
    this.time = 0;
    this.entriesEnd = 0;
    this.nodesEnd = 0;
  }

  /** All of a patient's steps in the stratum share one run, so a long history costs no more for each further visit. */
  private addPatient(batch: Batch, first: number, end: number): void {
    const { members, knownEnds, onsetEnds, expiredEnds, lengths } = batch;
    const { items } = this.steps;
    const run = this.entriesEnd;
    let known = batch.firstRecords[first];
    let expired = known;
    let timeLeft = 0;
    for (let step = first; step < end; step++) timeLeft += lengths ? lengths[step] : 1;
    this.time += timeLeft;
    this.entries = withRoom(this.entries, run + ENTRY * (2 * (knownEnds[end - 1] - known) + 1));
    for (let step = first; step < end; step++) {
      this.nodes = withRoom(this.nodes, this.nodesEnd + NODE * (onsetEnds[step] - known));
      for (; known < knownEnds[step]; known++) {
        this.addNode(this.firstHolders, this.addEntry(items[known], timeLeft), run, timeLeft);
      }
      for (; expiredEnds && expired < expiredEnds[step]; expired++)
        this.addEntry(items[expired] + this.expiredMarks, timeLeft);
      for (let record = known; record < onsetEnds[step]; record++) this.addOnset(members[step], record, run);
      timeLeft -= lengths ? lengths[step] : 1;
    }
    this.entries[this.entriesEnd + TIME] = 0;
    this.entriesEnd += ENTRY;
  }

  private addOnset(step: number, record: number, run: number): void {
    const item = this.steps.items[record];
    if (this.firstOnsets[item] === NONE) this.arisen.push(item);
    if (this.weightOf) {
      this.weights = withRoom(this.weights, this.nodesEnd / NODE + 1);
      this.weights[this.nodesEnd / NODE] = this.weightOf(step, record);
    }
    this.addNode(this.firstOnsets, item, run, this.entriesEnd);
  }

  /** Returns the mark's place. */
  private addEntry(mark: number, time: number): number {
    if (this.places[mark] === 0) {
      this.places[mark] = ++this.lastPlace;
      this.marks[this.lastPlace] = mark;
    }
    const place = this.places[mark];
    this.entries[this.entriesEnd + PLACE] = place;
    this.entries[this.entriesEnd + TIME] = time;
    this.entriesEnd += ENTRY;
    this.held[place] += time;
    return place;
  }

  private addNode(heads: Int32Array, list: number, run: number, extent: number): void {
    const at = this.nodesEnd;
    this.nodes[at + NEXT] = heads[list];
    this.nodes[at + RUN] = run;
    this.nodes[at + EXTENT] = extent;
    heads[list] = at;
    this.nodesEnd += NODE;
  }
}
