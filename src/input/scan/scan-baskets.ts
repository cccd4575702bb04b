import type { Task } from "../../support/task.ts";
import { detectFileEncoding, textChunks, wholeLines } from "../files/encoding.ts";
import type { Layout } from "../source/roles.ts";
import { BATCH_ROWS, type BatchSink, type Collector } from "./collector.ts";
import { EMPTY } from "./dictionary.ts";
import { TextKeys } from "./text-keys.ts";

const NEWLINE = 10;
const SPACE = 32;

/** A basket file is taken in as a long table whose patient is the number of the line. */
export const BASKET_LAYOUT: Layout = { visit: { patient_id: "(line number)" }, diagnoses: [{ code: "(items)" }] };

class BasketWriter {
  readonly #sink: BatchSink;
  readonly #items = new TextKeys(BATCH_ROWS);
  #rows = 0;
  #lines = 0;
  /** The current line's number in the dictionary of patients, once it has an item. */
  #patient = EMPTY;

  constructor(sink: BatchSink) {
    this.#sink = sink;
  }

  /** Takes in whole lines. */
  addLines(bytes: Buffer): void {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = 0, start = 0; at < bytes.length; at++) {
      if (bytes[at] > SPACE) continue;
      if (at > start) this.#addItem(view, start, at - start);
      start = at + 1;
      if (bytes[at] !== NEWLINE) continue;
      this.#lines++;
      this.#patient = EMPTY;
    }
  }

  #addItem(view: DataView, start: number, length: number): void {
    const { fields } = this.#sink;
    if (this.#patient === EMPTY) this.#patient = fields[0].dictionary.idOfText(String(this.#lines + 1));
    fields[0].ids[this.#rows] = this.#patient;
    this.#items.setBytes(this.#rows, view, start, length);
    if (++this.#rows === BATCH_ROWS) this.flush();
  }

  flush(): void {
    const { dictionary, ids } = this.#sink.fields[1];
    dictionary.numberBatch(this.#items, this.#rows, ids);
    this.#items.clear();
    this.#sink.addBatch(this.#rows);
    this.#rows = 0;
  }
}

/** Reads files of one space-separated basket a line. They need no parser, and DuckDB's start would double the job. */
export async function scanBaskets(
  paths: readonly string[],
  collector: Collector,
  task: Task,
  encoding?: string,
): Promise<void> {
  const writer = new BasketWriter(collector.open(BASKET_LAYOUT));
  for (const path of paths) {
    const chunks = textChunks(path, encoding ?? (await detectFileEncoding(path)), task);
    for await (const lines of wholeLines(chunks)) writer.addLines(Buffer.from(lines));
  }
  writer.flush();
}
