import type * as Bindings from "@duckdb/node-bindings";
import type { Field } from "./collector.ts";
import { BATCH_ROWS, INLINE_BYTES, TextKeys } from "./text-keys.ts";

// DuckDB's text vectors hold four words a cell: the length, then the bytes themselves or, for longer text, its first
// four bytes and its address.

const batch = new TextKeys(BATCH_ROWS);
let joined = new DataView(new ArrayBuffer(256));

function blankNulls(cells: Int32Array, validity: Uint8Array, rows: number): void {
  for (let row = 0; row < rows; row++) {
    if (validity[row >> 3] === 0xff) row |= 7;
    else if ((validity[row >> 3] & (1 << (row & 7))) === 0)
      for (let at = 4 * row; at < 4 * row + 4; at++) cells[at] = 0;
  }
}

/** SQL for a column's long values, each as a list of pieces that are short enough to lie within their cells. */
export function piecesSql(text: string): string {
  const piece = `encode(${text})[" start" + 1 : " start" + ${INLINE_BYTES}]`;
  const pieces = `[${piece} FOR " start" IN range(0, strlen(${text}), ${INLINE_BYTES})]`;
  return `CASE WHEN strlen(${text}) > ${INLINE_BYTES} THEN ${pieces} END`;
}

function wordsOf(duckdb: typeof Bindings, vector: Bindings.Vector, rows: number): Int32Array {
  const data = duckdb.vector_get_data(vector, 16 * rows);
  return new Int32Array(data.buffer, data.byteOffset, 4 * rows);
}

/** Joins the pieces. Asking DuckDB for each long value instead makes a file with long ids twice as slow to read. */
function readLongCells(duckdb: typeof Bindings, lists: Bindings.Vector, rows: number): void {
  const cells = batch.keys;
  const entries = wordsOf(duckdb, lists, rows);
  const pieces = wordsOf(duckdb, duckdb.list_vector_get_child(lists), duckdb.list_vector_get_size(lists));
  for (let row = 0; row < rows; row++) {
    const length = cells[4 * row];
    if (length <= INLINE_BYTES) continue;
    if (length + INLINE_BYTES > joined.byteLength) joined = new DataView(new ArrayBuffer(2 * length));
    for (let at = 0, word = 4 * entries[4 * row]; at < length; at += INLINE_BYTES, word += 4) {
      for (let i = 0; i < 3; i++) joined.setInt32(at + 4 * i, pieces[word + 1 + i], true);
    }
    batch.setBytes(row, joined, 0, length);
  }
}

function hasLongCell(cells: Int32Array, rows: number): boolean {
  for (let row = 0; row < rows; row++) if (cells[4 * row] > INLINE_BYTES) return true;
  return false;
}

/** Fills a field with the numbers of a chunk's text, whose pieces are in the next column. NULL is the empty value. */
export function readTextColumn(duckdb: typeof Bindings, chunk: Bindings.DataChunk, column: number, field: Field): void {
  const rows = duckdb.data_chunk_get_size(chunk);
  const vector = duckdb.data_chunk_get_vector(chunk, column);
  const cells = batch.keys;
  batch.clear();
  cells.set(wordsOf(duckdb, vector, rows));
  const validity = duckdb.vector_get_validity(vector, Math.ceil(rows / 8));
  if (validity) blankNulls(cells, validity, rows);
  if (hasLongCell(cells, rows)) readLongCells(duckdb, duckdb.data_chunk_get_vector(chunk, column + 1), rows);
  field.dictionary.numberBatch(batch, rows, field.ids);
}
