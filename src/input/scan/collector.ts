import { SequelaError } from "../../support/errors.ts";
import { withRoom } from "../../support/typed-arrays.ts";
import { normalName } from "../columns/column-names.ts";
import { addExcluded, REASONS } from "../source/exclusions.ts";
import type { DiagnosisRole, Layout } from "../source/roles.ts";
import { isFooterText, isMissing } from "../values/text.ts";
import { type Batch, putInOrder } from "./batch-order.ts";
import { Dictionary } from "./dictionary.ts";
import type { Extent } from "./memory-needs.ts";
import { type CodedColumn, type Ids, idsFor, type RawRecords, type VisitField } from "./raw-records.ts";
import { BATCH_ROWS } from "./text-keys.ts";

export { BATCH_ROWS };

const MOST_DIAGNOSES = 2 ** 31 - 2;
/** How far apart a wide table's columns lie. At a power of two, a row's cells would all contend for one cache line. */
const COLUMN_STRIDE = BATCH_ROWS + 16;

/** What a value of the code column is. Where a row has no CODE, the highest of its others says why. */
const CODE = 0;
const NOTHING = 1;
const FOOTER = 2;
const HEADER = 3;
const REASON_BY_KIND = ["", REASONS.noCode, REASONS.titleOrFooter, REASONS.repeatedHeader];

/** One column to be read: its cells' numbers in `dictionary` go into `ids`, a batch at a time. */
export interface Field {
  column: string;
  dictionary: Dictionary;
  ids: Int32Array;
}

/** Takes in one table. */
export interface BatchSink {
  fields: Field[];
  /** Keeps the rows that now stand in the fields, and gives the batch's number. */
  addBatch(rows: number): number;
}

let picked: Int32Array = new Int32Array(BATCH_ROWS);

/** Growing fourfold saves copying, and room that is never written to takes no memory. */
function withAmpleRoom<T extends Ids>(array: T, length: number): T {
  return length <= array.length ? array : withRoom(array, Math.max(length, Math.min(4 * length, length + 2 ** 27)));
}

/** Writes the picked ids, or all, after the first `size` of a column, widening and lengthening it as needed. */
function append(
  column: CodedColumn,
  size: number,
  ids: Int32Array,
  picks: Int32Array | undefined,
  count: number,
): void {
  picked = withRoom(picked, count);
  let target = withAmpleRoom(column.ids, size + count);
  if (column.dictionary.size > 2 ** (8 * target.BYTES_PER_ELEMENT)) {
    const wider = idsFor(column.dictionary.size, target.length);
    wider.set(target.subarray(0, size));
    target = wider;
  }
  if (picks) for (let i = 0; i < count; i++) picked[i] = ids[picks[i]];
  target.set((picks ? picked : ids).subarray(0, count), size);
  column.ids = target;
}

function markChanges(ids: Int32Array, rows: number, changed: Uint8Array): void {
  for (let row = 1; row < rows; row++) changed[row] |= -(ids[row] ^ ids[row - 1]) >>> 31;
}

function areAllCodes(codes: Int32Array, rows: number, kinds: Uint8Array): boolean {
  let seen = CODE;
  for (let row = 0; row < rows; row++) seen |= kinds[codes[row]];
  return seen === CODE;
}

function findHeads(changed: Uint8Array, rows: number, heads: Int32Array): number {
  let count = 0;
  for (let row = 0; row < rows; row++) {
    heads[count] = row;
    count += changed[row];
  }
  return count;
}

/** Whether a value's second byte is a digit, as no word's is. Nearly every code passes without becoming a string. */
function startsLikeCode(dictionary: Dictionary, id: number): boolean {
  const second = dictionary.bytesOf(id)[dictionary.startOf(id) + 1];
  return second >= 48 && second <= 57;
}

function newColumn(): CodedColumn {
  return { dictionary: new Dictionary(), ids: new Uint8Array(BATCH_ROWS) };
}

/** Gathers the rows of one or more tables, from whatever parses them, as RawRecords. */
export class Collector {
  readonly #raw: RawRecords = {
    starts: new Int32Array(BATCH_ROWS),
    visit: {},
    diagnosis: { code: newColumn() },
    recordsAreVisits: true,
    excluded: {},
  };
  /** Each batch's first record and its end. */
  readonly #batches: Batch[] = [];
  #records = 0;
  #diagnoses = 0;
  /** By value of the code column. */
  #kinds: Uint8Array = new Uint8Array(1024);
  #kindsKnown = 0;
  readonly #codeHeaders = new Set<string>();
  readonly #idHeaders = new Set<string | undefined>();

  get batchCount(): number {
    return this.#batches.length;
  }

  get extent(): Extent {
    const [records, diagnoses] = [this.#records, this.#diagnoses];
    const width = (columns: Record<string, CodedColumn>): number =>
      Object.values(columns).reduce((sum, { ids }) => sum + ids.BYTES_PER_ELEMENT, 0);
    const { visit, diagnosis, starts } = this.#raw;
    const bytes = records * (width(visit) + starts.BYTES_PER_ELEMENT) + diagnoses * width(diagnosis);
    return { records, diagnoses, bytes };
  }

  open(layout: Layout): BatchSink {
    const raw = this.#raw;
    const fields: Field[] = [];
    /** The ids of a role's columns lie side by side. */
    function idsOf(target: CodedColumn, columns: (string | undefined)[]): Int32Array {
      const ids = new Int32Array(columns.length * COLUMN_STRIDE);
      for (const [slot, column] of columns.entries()) {
        const own = ids.subarray(slot * COLUMN_STRIDE, slot * COLUMN_STRIDE + BATCH_ROWS);
        if (column !== undefined) fields.push({ column, dictionary: target.dictionary, ids: own });
      }
      return ids;
    }
    const visitIds = (Object.keys(layout.visit) as VisitField[]).map((role) => {
      raw.visit[role] ??= newColumn();
      return { column: raw.visit[role], ids: idsOf(raw.visit[role], [layout.visit[role]]) };
    });
    const roles = new Set(["code", ...layout.diagnoses.flatMap(Object.keys)] as DiagnosisRole[]);
    const diagnosisIds = [...roles].map((role) => {
      raw.diagnosis[role] ??= newColumn();
      const columns = layout.diagnoses.map((diagnosis) => diagnosis[role]);
      return { column: raw.diagnosis[role], ids: idsOf(raw.diagnosis[role], columns) };
    });
    for (const { code } of layout.diagnoses) this.#codeHeaders.add(normalName(code));
    for (const role of ["patient_id", "visit_id", "date"] as const) this.#idHeaders.add(layout.visit[role]);

    const slots = layout.diagnoses.length;
    const rowsAreRecords = slots > 1 || !(layout.visit.patient_id ?? layout.visit.visit_id);
    raw.recordsAreVisits &&= rowsAreRecords;
    const changed = new Uint8Array(BATCH_ROWS);
    const heads = new Int32Array(BATCH_ROWS);
    const picks = new Int32Array(slots * BATCH_ROWS);
    const addBatch = (rows: number): number => {
      changed.fill(rowsAreRecords ? 1 : 0);
      changed[0] = 1;
      if (!rowsAreRecords) for (const { ids } of visitIds) markChanges(ids, rows, changed);
      const [records, diagnoses] = [this.#records, this.#diagnoses];
      this.#learnKinds();
      raw.starts = withAmpleRoom(raw.starts, records + rows + 1);
      const takesAll = slots === 1 && areAllCodes(diagnosisIds[0].ids, rows, this.#kinds);
      if (takesAll) this.#takeAll(rows, heads, findHeads(changed, rows, heads));
      else this.#pick(diagnosisIds[0].ids, rows, changed, heads, picks);
      for (const { column, ids } of visitIds) append(column, records, ids, heads, this.#records - records);
      for (const { column, ids } of diagnosisIds)
        append(column, diagnoses, ids, takesAll ? undefined : picks, this.#diagnoses - diagnoses);
      if (this.#diagnoses > MOST_DIAGNOSES) {
        throw new SequelaError(
          (option) => `The input has over two billion diagnoses. Mine it with ${option({ engine: "spark" })}.`,
        );
      }
      return this.#batches.push([records, this.#records]) - 1;
    };
    return { fields, addBatch };
  }

  /** Says in which order the latest batches stood in the input. */
  orderLatest(numbers: number[]): void {
    const batches = this.#batches;
    const first = batches.length - numbers.length;
    for (const [place, batch] of numbers.map((number) => batches[number]).entries()) batches[first + place] = batch;
  }

  finish(): RawRecords {
    const raw = this.#raw;
    raw.starts = raw.starts.subarray(0, this.#records + 1);
    raw.starts[this.#records] = this.#diagnoses;
    // A column that the last table lacked is still short.
    const fit = (columns: CodedColumn[], length: number): void => {
      for (const column of columns) column.ids = withRoom(column.ids, length).subarray(0, length);
    };
    fit(Object.values(raw.visit), this.#records);
    fit(Object.values(raw.diagnosis), this.#diagnoses);
    putInOrder(raw, this.#batches);
    return raw;
  }

  #learnKinds(): void {
    const { dictionary } = this.#raw.diagnosis.code;
    this.#kinds = withRoom(this.#kinds, dictionary.size);
    for (; this.#kindsKnown < dictionary.size; this.#kindsKnown++) {
      if (!startsLikeCode(dictionary, this.#kindsKnown))
        this.#kinds[this.#kindsKnown] = this.#kindOf(dictionary.text(this.#kindsKnown));
    }
  }

  #kindOf(text: string): number {
    if (isMissing(text)) return NOTHING;
    if (text.length < 2) return CODE;
    if (this.#codeHeaders.has(normalName(text))) return HEADER;
    if (!this.#idHeaders.has(text)) return isFooterText(text) ? FOOTER : CODE;
    throw new SequelaError(
      `"${text}" stands among the codes, so the header comes again with its columns in another order. Give each table as a file of its own.`,
    );
  }

  #takeAll(rows: number, heads: Int32Array, records: number): void {
    const { starts } = this.#raw;
    const [firstRecord, firstDiagnosis] = [this.#records, this.#diagnoses];
    for (let i = 0; i < records; i++) starts[firstRecord + i] = firstDiagnosis + heads[i];
    this.#records += records;
    this.#diagnoses += rows;
  }

  /** Finds the cells that hold codes, and the rows that start a record. Counts the rows without any code. */
  #pick(codes: Int32Array, rows: number, changed: Uint8Array, heads: Int32Array, picks: Int32Array): void {
    const kinds = this.#kinds;
    const { starts } = this.#raw;
    const [firstRecord, firstDiagnosis] = [this.#records, this.#diagnoses];
    let records = 0;
    let found = 0;
    for (let row = 0, startsRecord = 1; row < rows; row++) {
      startsRecord |= changed[row];
      const before = found;
      let kind = NOTHING;
      for (let cell = row; cell < codes.length; cell += COLUMN_STRIDE) {
        if (kinds[codes[cell]] === CODE) picks[found++] = cell;
        else if (kinds[codes[cell]] > kind) kind = kinds[codes[cell]];
      }
      if (found === before) {
        addExcluded(this.#raw.excluded, REASON_BY_KIND[kind], 1);
        continue;
      }
      heads[records] = row;
      starts[firstRecord + records] = firstDiagnosis + before;
      records += startsRecord;
      startsRecord = 0;
    }
    this.#records += records;
    this.#diagnoses += found;
  }
}
