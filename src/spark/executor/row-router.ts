import type { BuildOptions } from "../../cleaning/build-cohort.ts";
import { BATCH_ROWS, type BatchSink, Collector, type Field } from "../../input/scan/collector.ts";
import { columnsOfLayout, type Layout } from "../../input/source/roles.ts";
import { isNoId, tidyId } from "../../input/values/text.ts";
import { SequelaError } from "../../support/errors.ts";
import { withRoom } from "../../support/typed-arrays.ts";
import { type Block, sparkHash } from "../blocks.ts";
import { type Survey, surveyRecords } from "../survey.ts";
import { type LineSplitter, NEWLINE } from "./lines.ts";

/** Each line that Spark sends starts with its origin, `FILE:OFFSET<tab>`: the file's id, and where its split begins. */
export interface RouteJob {
  /** In the order in which they are to be read. */
  files: { id: string; name: string }[];
  /** The columns of each line. */
  columns: string[];
  separator: string;
  /** The header of every file, if they are delimited text, and the lines above it. */
  header?: string;
  titles?: string[];
  layout: Layout;
  /** The key of each partition of the patients. */
  keys: number[];
  options: BuildOptions;
}

/** Rows for one partition. */
export interface RowBlock {
  /** Where they stood in the input, since the order of rows may be their rank: file, split and part. */
  place: [number, number, number];
  /** The cells of `columnsOfLayout(layout)`, row after row, each followed by a newline. */
  cells: Uint8Array;
}

/** What Spark leaves of a byte that is not UTF-8. */
const REPLACEMENT = "\uFFFD";
const NO_ID = -1;

/** One column of ids, and the partition of each. */
class IdColumn {
  readonly #field: Field;
  readonly #count: number;
  #partitions = new Int32Array(1024);
  #known = 0;

  constructor(field: Field, partitionCount: number) {
    this.#field = field;
    this.#count = partitionCount;
  }

  partitionAt(row: number): number {
    const id = this.#field.ids[row];
    while (this.#known <= id) this.#learn(tidyId(this.#field.dictionary.text(this.#known)));
    return this.#partitions[id];
  }

  #learn(text: string): void {
    let hash = 0;
    for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
    this.#partitions = withRoom(this.#partitions, this.#known + 1);
    this.#partitions[this.#known++] = isNoId(text) ? NO_ID : (sparkHash(hash) >>> 0) % this.#count;
  }
}

/** Gathers rows by partition, so that all of a patient's meet in one. */
export class RowRouter {
  /** Lines that were no rows, by reason. */
  excluded: Record<string, number> = {};
  /** Gathered since the last flush. */
  bytes = 0;
  readonly #job: RouteJob;
  readonly #place: RowBlock["place"];
  /** The places in a line of the columns that are sent on. */
  readonly #sent: number[];
  readonly #cells: Uint8Array[];
  readonly #sizes: Int32Array;
  #collector!: Collector;
  #sink!: BatchSink;
  #fieldPlaces!: number[];
  #idColumns!: IdColumn[];
  #rows = 0;

  constructor(job: RouteJob, file: number, offset: number) {
    this.#job = job;
    this.#place = [file, offset, 0];
    this.#sent = columnsOfLayout(job.layout).map((column) => job.columns.indexOf(column));
    this.#cells = job.keys.map(() => new Uint8Array(0));
    this.#sizes = new Int32Array(job.keys.length);
    this.#begin();
  }

  add(line: Uint8Array, view: DataView, splitter: LineSplitter): void {
    const { starts, ends } = splitter;
    const { fields } = this.#sink;
    const row = this.#rows++ % BATCH_ROWS;
    for (let i = 0; i < fields.length; i++) {
      const place = this.#fieldPlaces[i];
      fields[i].ids[row] = fields[i].dictionary.idOfBytes(view, starts[place], ends[place] - starts[place]);
    }
    this.#copy(line, splitter, this.#partitionAt(row));
    if (row === BATCH_ROWS - 1) this.#sink.addBatch(BATCH_ROWS);
  }

  /** Yields the rows gathered, which must be used before another is added, and returns their survey. */
  *flush(): Generator<Block<RowBlock>, Survey> {
    const { keys, files, options } = this.#job;
    for (const [partition, key] of keys.entries()) {
      const cells = this.#cells[partition].subarray(0, this.#sizes[partition]);
      if (Buffer.from(cells.buffer, 0, cells.length).includes(REPLACEMENT)) {
        throw new SequelaError(`${files[this.#place[0]].name} is not in UTF-8, which Spark needs. Convert it first.`);
      }
      if (cells.length > 0) yield { key, body: { place: this.#place, cells } };
    }
    this.#sink.addBatch(this.#rows % BATCH_ROWS);
    const survey = surveyRecords(this.#collector.finish(), { rows: this.#rows, excluded: this.excluded }, options);
    this.#place[2]++;
    this.#begin();
    return survey;
  }

  #begin(): void {
    const { layout, columns, keys } = this.#job;
    this.#collector = new Collector();
    this.#sink = this.#collector.open(layout);
    const { fields } = this.#sink;
    this.#fieldPlaces = fields.map(({ column }) => columns.indexOf(column));
    this.#idColumns = [layout.visit.patient_id, layout.visit.visit_id]
      .flatMap((name) => fields.find(({ column }) => column === name) ?? [])
      .map((field) => new IdColumn(field, keys.length));
    this.#sizes.fill(0);
    this.#rows = 0;
    this.bytes = 0;
    this.excluded = {};
  }

  /** By the patient, or else the visit. A row with neither stands alone, and may go anywhere. */
  #partitionAt(row: number): number {
    for (const column of this.#idColumns) {
      const partition = column.partitionAt(row);
      if (partition !== NO_ID) return partition;
    }
    return this.#rows % this.#sizes.length;
  }

  #copy(line: Uint8Array, { starts, ends }: LineSplitter, partition: number): void {
    const sent = this.#sent;
    const size = this.#sizes[partition];
    const cells = withRoom(this.#cells[partition], size + ends[ends.length - 1] - starts[0] + sent.length);
    let to = size;
    for (let i = 0; i < sent.length; i++) {
      for (let from = starts[sent[i]], end = ends[sent[i]]; from < end; from++) cells[to++] = line[from];
      cells[to++] = NEWLINE;
    }
    this.#cells[partition] = cells;
    this.#sizes[partition] = to;
    this.bytes += to - size;
  }
}
