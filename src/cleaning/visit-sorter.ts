import { type Dictionary, EMPTY } from "../input/scan/dictionary.ts";
import type { Ids, RawRecords } from "../input/scan/raw-records.ts";
import { sortRun } from "./sort-run.ts";
import type { VisitValues } from "./visit-values.ts";

/** Follows a visit's last span. */
export const NO_SPAN = -1;

/** Records of one id or number that are further apart are other visits, as where the numbers start again each year. */
const LONGEST_VISIT_DAYS = 90;

/** Room for the days from the year 1000 to 2999, as keys. */
const DAYS_BEFORE_1970 = 360_000;
const DAYS_SINCE_1970 = 380_000;

/**
 * Gathers one patient's records at a time into visits, and puts those in order. A visit is a chain of spans, each a
 * run of neighbouring records. Visits and spans are numbered from 0 for each patient.
 */
export class VisitSorter {
  /** The visits, oldest first. */
  readonly order: Int32Array;
  /** By visit. */
  readonly firstSpans: Int32Array;
  /** By visit: the earliest moment among its records. */
  readonly times: Float64Array;
  /** Span s holds the records from `spanStarts[s]` up to `spanStarts[s + 1]`. */
  readonly spanStarts: Int32Array;
  /** By span: the next of the same visit. */
  readonly nextSpans: Int32Array;

  readonly #lastSpans: Int32Array;
  readonly #places: Int32Array;
  /** By key: the visit that has it, counted over all patients from 1, so that nothing need be cleared between them. */
  readonly #visitsByKey: Int32Array;
  #earlierVisits = 0;
  readonly #visitIds?: Ids;
  readonly #dictionary?: Dictionary;
  readonly #dateIds?: Ids;
  readonly #orderIds?: Ids;
  readonly #dates: Float64Array;
  readonly #placesById: Int32Array;
  readonly #placeKeys: number;
  readonly #dayKeys: number;
  readonly #hasKeys: boolean;
  readonly #recordsAreVisits: boolean;

  /** `most` is the largest number of records that one patient has. */
  constructor({ visit, recordsAreVisits }: RawRecords, values: VisitValues, most: number) {
    this.order = new Int32Array(most);
    this.firstSpans = new Int32Array(most);
    this.times = new Float64Array(most);
    this.spanStarts = new Int32Array(most + 1);
    this.nextSpans = new Int32Array(most).fill(NO_SPAN);
    this.#lastSpans = new Int32Array(most);
    this.#places = new Int32Array(most);
    this.#visitIds = visit.visit_id?.ids;
    this.#dictionary = visit.visit_id?.dictionary;
    this.#dateIds = visit.date?.ids;
    this.#orderIds = visit.visit_order?.ids;
    this.#dates = values.date ?? new Float64Array();
    this.#placesById = values.places ?? new Int32Array();
    this.#placeKeys = this.#dictionary?.size ?? 1;
    this.#dayKeys = this.#placeKeys + this.#placesById.length + DAYS_BEFORE_1970;
    this.#visitsByKey = new Int32Array(this.#dayKeys + (visit.date ? DAYS_SINCE_1970 : 0));
    this.#hasKeys = !!(visit.visit_id || visit.date || visit.visit_order);
    this.#recordsAreVisits = recordsAreVisits;
  }

  /** Takes the records from `first` up to `end`, and gives the number of visits. */
  sort(first: number, end: number): number {
    if (this.#hasKeys) return this.#sortByKeys(first, end);
    const visits = this.#recordsAreVisits ? end - first : 1;
    for (let visit = 0; visit < visits; visit++) {
      this.order[visit] = visit;
      this.firstSpans[visit] = visit;
      this.spanStarts[visit] = first + visit;
    }
    this.spanStarts[visits] = end;
    return visits;
  }

  #sortByKeys(first: number, end: number): number {
    let visits = 0;
    let spans = 0;
    for (let record = first, latest = -1; record < end; record++) {
      const time = this.#dateIds ? this.#dates[this.#dateIds[record]] : 0;
      const place = this.#orderIds ? this.#placesById[this.#orderIds[record]] : 0;
      let key = this.#keyOf(record, place, time);
      let visit = this.#visitsByKey[key] - this.#earlierVisits - 1;
      if (visit >= 0 && Math.abs(time - this.times[visit]) > LONGEST_VISIT_DAYS) {
        key = this.#dayKeys + Math.floor(time);
        visit = this.#visitsByKey[key] - this.#earlierVisits - 1;
      }
      if (visit < 0) {
        visit = visits++;
        this.#visitsByKey[key] = this.#earlierVisits + visits;
        this.order[visit] = visit;
        this.firstSpans[visit] = spans;
        this.times[visit] = time;
        this.#places[visit] = place;
      } else {
        if (visit !== latest) this.nextSpans[this.#lastSpans[visit]] = spans;
        if (time < this.times[visit]) this.times[visit] = time;
        if (place > this.#places[visit]) this.#places[visit] = place;
      }
      if (visit === latest) continue;
      latest = visit;
      this.#lastSpans[visit] = spans;
      this.nextSpans[spans] = NO_SPAN;
      this.spanStarts[spans++] = record;
    }
    this.spanStarts[spans] = end;
    this.#earlierVisits += visits;
    sortRun(this.order, 0, visits, this.#compare);
    return visits;
  }

  /** What the records of one visit share: its id, else its order, else its calendar day. */
  #keyOf(record: number, place: number, time: number): number {
    if (this.#visitIds && this.#visitIds[record] !== EMPTY) return this.#visitIds[record];
    return place > 0 ? this.#placeKeys + place : this.#dayKeys + Math.floor(time);
  }

  readonly #compare = (a: number, b: number): number => {
    const difference = this.times[a] - this.times[b] || this.#places[a] - this.#places[b];
    if (difference !== 0 || !this.#visitIds || !this.#dictionary) return difference;
    const { spanStarts, firstSpans } = this;
    return this.#dictionary.compare(
      this.#visitIds[spanStarts[firstSpans[a]]],
      this.#visitIds[spanStarts[firstSpans[b]]],
    );
  };
}
