import type { Converted } from "../cohort/cohort.ts";
import { ADMISSION_UNKNOWN, PRESENT_ON_ADMISSION } from "../cohort/cohort.ts";
import type { CodedColumn, Ids, RawRecords } from "../input/scan/raw-records.ts";
import { parseAdmissionFlags, parseRank } from "../input/values/diagnosis.ts";
import { parseOptionalNumber } from "../input/values/text.ts";
import { tally } from "../support/typed-arrays.ts";
import { BAD_ROW, EITHER_VERSION, LEFT_OUT, type Readings, UNCLEAR_VERSION } from "./code-readings.ts";
import type { ParsedColumn, RecordFilter } from "./record-filter.ts";
import { sortRun } from "./sort-run.ts";

/** The columns beside the code, with what their values mean. */
export type Details = Partial<Record<"rank" | "importance" | "flag", ParsedColumn & { column: CodedColumn }>>;

export function readDetails({ diagnosis }: RawRecords, filter: RecordFilter): Details {
  const { rank, importance, present_on_admission: flag } = diagnosis;
  return {
    rank: rank && { column: rank, ...filter.parse("rank", rank, parseRank) },
    importance: importance && { column: importance, ...filter.parse("importance", importance, parseOptionalNumber) },
    flag: flag && { column: flag, meanings: Float64Array.from(parseAdmissionFlags(flag.dictionary.texts())) },
  };
}

function mostItems(spellings: Ids, { items, moreItems, alternatives }: Readings): number {
  if (moreItems.size === 0) return spellings.length;
  const moreOf = (id = -1): number => moreItems.get(id)?.length ?? 0;
  const counts = tally(spellings, items.length);
  return counts.reduce(
    (sum, rows, id) =>
      sum + rows * (1 + Math.max(moreOf(id), moreOf(alternatives[9].get(id)), moreOf(alternatives[10].get(id)))),
    0,
  );
}

/** Writes each visit's items: once each, in order, with what is known of them. */
export class DiagnosisWriter {
  readonly items: Int32Array;
  readonly flags?: Uint8Array;
  readonly importance?: Float32Array;
  size = 0;
  /** The diagnoses without an item, by their reason's place in LEFT_OUT. */
  readonly leftOut = new Float64Array(LEFT_OUT.length);

  readonly converted: Converted = { exact: 0, approximate: 0, unconverted: 0 };

  readonly #spellings: Ids;
  readonly #readings: Readings;
  readonly #details: Details;
  readonly #isPlain: boolean;
  /** Whether any spelling needs more than one look-up: it has several items, is converted, or is of either version. */
  readonly #isMapped: boolean;
  /** By item: the last visit that had it in the items' own version. */
  readonly #lastUnconverted: Int32Array;
  /** By item: the last visit that had it, and what that visit said of it. */
  readonly #lastVisits: Int32Array;
  readonly #ranks: Float64Array;
  readonly #flags: Uint8Array;
  readonly #importance: Float32Array;
  #visit = 0;
  #first = 0;

  constructor(raw: RawRecords, readings: Readings, details: Details) {
    this.#spellings = raw.diagnosis.code.ids;
    this.#readings = readings;
    this.#details = details;
    this.#isPlain = !(details.rank || details.importance || details.flag);
    const { moreItems, conversions, alternatives } = readings;
    this.#isMapped = moreItems.size + conversions.size + alternatives[9].size > 0;
    this.items = new Int32Array(mostItems(this.#spellings, readings));
    this.flags = details.flag && new Uint8Array(this.items.length);
    this.importance = details.importance && new Float32Array(this.items.length);
    const codes = readings.codes.length;
    this.#lastVisits = new Int32Array(codes);
    this.#lastUnconverted = new Int32Array(codes);
    this.#ranks = new Float64Array(codes);
    this.#flags = new Uint8Array(codes);
    this.#importance = new Float32Array(codes);
  }

  startVisit(): void {
    this.#visit++;
    this.#first = this.size;
  }

  /** Adds the diagnoses from `first` up to `end`, and gives how many have an item. `version` is the visit's, or 0. */
  add(first: number, end: number, version: number): number {
    if (this.#isMapped) return this.#addMapped(first, end, version);
    const { items } = this;
    const spellings = this.#spellings;
    const itemsBySpelling = this.#readings.items;
    const lastVisits = this.#lastVisits;
    const visit = this.#visit;
    const isPlain = this.#isPlain;
    let { size } = this;
    let kept = 0;
    for (let row = first; row < end; row++) {
      let item = itemsBySpelling[spellings[row]];
      if (item >= 0 && !isPlain && !this.#noteDetails(item, row, lastVisits[item] !== visit)) item = BAD_ROW;
      if (item < 0) {
        this.leftOut[-1 - item]++;
        continue;
      }
      kept++;
      if (lastVisits[item] === visit) continue;
      lastVisits[item] = visit;
      items[size++] = item;
    }
    this.size = size;
    return kept;
  }

  /** Orders the visit's items: by rank where there is a column of ranks, else as they came if `isRanked`, else by code. */
  endVisit(isRanked: boolean): void {
    const { items, flags, importance, size } = this;
    if (this.#details.rank || !isRanked) sortRun(items, this.#first, size, this.#compare);
    if (flags) for (let i = this.#first; i < size; i++) flags[i] = this.#flags[items[i]];
    if (importance) for (let i = this.#first; i < size; i++) importance[i] = this.#importance[items[i]];
  }

  /** In a visit that has both versions, call this with all its rows before adding any. */
  noteUnconverted(first: number, end: number): void {
    const { items, conversions } = this.#readings;
    for (let row = first; row < end; row++) {
      const spelling = this.#spellings[row];
      if (items[spelling] >= 0 && !conversions.has(spelling)) this.#lastUnconverted[items[spelling]] = this.#visit;
    }
  }

  #addMapped(first: number, end: number, version: number): number {
    const { items, alternatives, moreItems, conversions } = this.#readings;
    let kept = 0;
    for (let row = first; row < end; row++) {
      let spelling = this.#spellings[row];
      if (items[spelling] === EITHER_VERSION && version)
        spelling = alternatives[version as 9 | 10].get(spelling) as number;
      const conversion = conversions.get(spelling);
      // A diagnosis that the visit gives in both versions is one, even where its conversion would be a neighbour.
      const twin = version ? undefined : conversion?.twins.find((item) => this.#lastUnconverted[item] === this.#visit);
      let item = twin ?? (items[spelling] === EITHER_VERSION ? UNCLEAR_VERSION : items[spelling]);
      if (item >= 0 && !this.#addItem(item, row)) item = BAD_ROW;
      if (item < 0) {
        this.leftOut[-1 - item]++;
        continue;
      }
      kept++;
      if (conversion) this.converted[conversion.outcome]++;
      for (const more of moreItems.get(spelling) ?? []) this.#addItem(more, row);
    }
    return kept;
  }

  /** False for a bad row. */
  #addItem(item: number, row: number): boolean {
    const isNew = this.#lastVisits[item] !== this.#visit;
    if (!this.#isPlain && !this.#noteDetails(item, row, isNew)) return false;
    this.#lastVisits[item] = this.#visit;
    if (isNew) this.items[this.size++] = item;
    return true;
  }

  /** Of an item's repeats, it takes the best rank, the highest importance, and "present" if any was. False for a bad row. */
  #noteDetails(item: number, row: number, isNew: boolean): boolean {
    const { rank, importance, flag } = this.#details;
    if (rank?.bad?.[rank.column.ids[row]] || importance?.bad?.[importance.column.ids[row]]) return false;
    if (rank) {
      const value = rank.meanings[rank.column.ids[row]];
      if (isNew) this.#ranks[item] = Number.MAX_VALUE;
      if (value < this.#ranks[item]) this.#ranks[item] = value;
    }
    if (importance) {
      const value = importance.meanings[importance.column.ids[row]];
      if (isNew || value > this.#importance[item] || Number.isNaN(this.#importance[item]))
        this.#importance[item] = value;
    }
    if (flag) {
      const value = flag.meanings[flag.column.ids[row]];
      if (isNew || value === PRESENT_ON_ADMISSION || this.#flags[item] === ADMISSION_UNKNOWN) this.#flags[item] = value;
    }
    return true;
  }

  readonly #compare = (a: number, b: number): number => {
    const ranks = this.#ranks;
    return ranks[a] === ranks[b] ? a - b : ranks[a] < ranks[b] ? -1 : 1;
  };
}
