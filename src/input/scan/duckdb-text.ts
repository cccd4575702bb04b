import type * as Bindings from "@duckdb/node-bindings";
import type { Field } from "./collector.ts";
import { BATCH_ROWS, INLINE_BYTES, TextKeys } from "./text-keys.ts";

// DuckDB's text vectors hold four words a cell: the length, then the bytes themselves or, for longer text, its first
// four bytes and its address.

/** Two addresses that are nearer than a page have nothing unmapped between them. */
const PAGE_BYTES = 4096;

const batch = new TextKeys(BATCH_ROWS);
const longRows = new Int32Array(BATCH_ROWS);
const addresses = new Float64Array(BATCH_ROWS);

function blankNulls(cells: Int32Array, validity: Uint8Array, rows: number): void {
  for (let row = 0; row < rows; row++) {
    if (validity[row >> 3] === 0xff) row |= 7;
    else if ((validity[row >> 3] & (1 << (row & 7))) === 0)
      for (let at = 4 * row; at < 4 * row + 4; at++) cells[at] = 0;
  }
}

function findLongCells(cells: Int32Array, rows: number): number {
  let count = 0;
  for (let row = 0; row < rows; row++) if (cells[4 * row] > INLINE_BYTES) longRows[count++] = row;
  return count;
}

/** Notes each long cell's address, and puts those cells in order of address. */
function locateLongCells(cells: Int32Array, count: number): void {
  let ascending = true;
  for (let i = 0; i < count; i++) {
    const row = longRows[i];
    addresses[row] = (cells[4 * row + 2] >>> 0) + cells[4 * row + 3] * 2 ** 32;
    if (i > 0 && addresses[row] < addresses[longRows[i - 1]]) ascending = false;
  }
  if (!ascending) longRows.subarray(0, count).sort((a, b) => addresses[a] - addresses[b]);
}

/** Asking DuckDB for each value costs far more than reading it, so neighbours in memory are fetched as one stretch. */
function readLongCells(duckdb: typeof Bindings, data: Uint8Array, count: number): void {
  const cells = batch.keys;
  for (let first = 0, next = 0; first < count; first = next) {
    const start = addresses[longRows[first]];
    let end = start;
    for (; next < count && addresses[longRows[next]] < end + PAGE_BYTES; next++) {
      end = Math.max(end, addresses[longRows[next]] + cells[4 * longRows[next]]);
    }
    const pointer = data.byteOffset + 16 * longRows[first] + 8;
    const bytes = duckdb.get_data_from_pointer(data.buffer as ArrayBuffer, pointer, end - start);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let i = first; i < next; i++) {
      const row = longRows[i];
      batch.setBytes(row, view, addresses[row] - start, cells[4 * row]);
    }
  }
}

/** Fills a field with the numbers of a DuckDB vector's text. NULL is the empty value. */
export function readTextVector(duckdb: typeof Bindings, vector: Bindings.Vector, rows: number, field: Field): void {
  const data = duckdb.vector_get_data(vector, 16 * rows);
  const cells = batch.keys;
  batch.clear();
  cells.set(new Int32Array(data.buffer, data.byteOffset, 4 * rows));
  const validity = duckdb.vector_get_validity(vector, Math.ceil(rows / 8));
  if (validity) blankNulls(cells, validity, rows);
  const long = findLongCells(cells, rows);
  locateLongCells(cells, long);
  readLongCells(duckdb, data, long);
  field.dictionary.numberBatch(batch, rows, field.ids);
}
