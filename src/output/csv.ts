import { MOST_NUMBER_BYTES, writeNumber, writeWhole } from "./number-bytes.ts";
import type { Column, ListColumn, Table } from "./table.ts";

export interface CsvOptions {
  /** Default true. */
  header?: boolean;
  /** Puts an apostrophe before text that a spreadsheet would run as a formula. Default true. */
  guardFormulas?: boolean;
  /** Writes into two buffers by turns, for a reader that is done with each piece before it asks for the next but one. */
  reuseBuffers?: boolean;
}

const CHUNK_BYTES = 1 << 18;
const [NEWLINE, QUOTE, APOSTROPHE, COMMA] = [10, 34, 39, 44];
// Some spreadsheets split on semicolons and tabs, which would let a formula start in mid-cell.
const NEEDS_QUOTES = /[",;\t\r\n]/;
const STARTS_FORMULA = /^(?!-\d+(?:\.\d+)?$)(?:\s*[=+\-@]|[\t\r])/;

const encoder = new TextEncoder();

function csvCell(text: string, guardFormulas: boolean): string {
  const safe = guardFormulas && STARTS_FORMULA.test(text) ? `'${text}` : text;
  return NEEDS_QUOTES.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** Texts encoded once and padded to whole words, so that writing one is a few word copies. */
class EncodedTexts {
  /** Four numbers a text: its length, its first two words, and where in `words` it starts. */
  private readonly heads: Int32Array;
  private readonly words: Int32Array;
  readonly longest: number = 0;

  constructor(texts: readonly string[]) {
    const heads = new Int32Array(texts.length * 4);
    const words = new Int32Array(texts.reduce((sum, text) => sum + text.length + 1, 1));
    const bytes = new Uint8Array(words.buffer);
    for (let i = 0, word = 0; i < texts.length; i++) {
      const { written } = encoder.encodeInto(texts[i], bytes.subarray(word * 4));
      heads[4 * i] = written;
      heads[4 * i + 1] = words[word];
      heads[4 * i + 2] = words[word + 1];
      heads[4 * i + 3] = word;
      this.longest = Math.max(this.longest, written);
      word += (written + 3) >> 2;
    }
    this.heads = heads;
    this.words = words;
  }

  write(out: DataView, at: number, index: number): number {
    const { heads } = this;
    const head = index << 2;
    const length = heads[head];
    // Two words hold any code, and copying both costs less than asking how many are needed.
    out.setInt32(at, heads[head + 1], true);
    out.setInt32(at + 4, heads[head + 2], true);
    for (let i = 8; i < length; i += 4) out.setInt32(at + i, this.words[heads[head + 3] + (i >> 2)], true);
    return at + length;
  }
}

interface CellWriter {
  mostBytes: number;
  write(out: DataView, at: number, row: number): number;
}

function longestList({ starts, ends }: ListColumn): number {
  let longest = 0;
  for (let row = 0; row < ends.length; row++) longest = Math.max(longest, ends[row] - starts[row]);
  return longest;
}

function listWriter(column: ListColumn, guardFormulas: boolean): CellWriter {
  const { labels, items, starts, ends } = column;
  const texts = new EncodedTexts(labels.map((label) => `${label.replaceAll('"', '""')}|`));
  const needsQuotes = Uint8Array.from(labels, (label) => Number(NEEDS_QUOTES.test(label)));
  const needsGuard = Uint8Array.from(labels, (label) => Number(guardFormulas && STARTS_FORMULA.test(label)));
  const writePlain = (out: DataView, at: number, row: number): number => {
    let end = at;
    for (let i = starts[row], last = ends[row]; i < last; i++) end = texts.write(out, end, items[i]);
    return end > at ? end - 1 : at;
  };
  const writeEscaped = (out: DataView, at: number, row: number): number => {
    let quoted = 0;
    for (let i = starts[row]; i < ends[row]; i++) quoted |= needsQuotes[items[i]];
    const guarded = starts[row] < ends[row] ? needsGuard[items[starts[row]]] : 0;
    // Each mark is written, then overwritten unless it is needed.
    out.setUint8(at, QUOTE);
    out.setUint8(at + quoted, APOSTROPHE);
    const end = writePlain(out, at + quoted + guarded, row);
    out.setUint8(end, QUOTE);
    return end + quoted;
  };
  return {
    mostBytes: longestList(column) * texts.longest + 12,
    write: needsQuotes.includes(1) || needsGuard.includes(1) ? writeEscaped : writePlain,
  };
}

function numberWriter(values: ArrayLike<number>): CellWriter["write"] {
  if (values instanceof Int32Array) return (out, at, row) => writeWhole(out, at, values[row]);
  if (values instanceof Uint8Array) return (out, at, row) => writeWhole(out, at, values[row]);
  const doubles = values instanceof Float64Array ? values : new Float64Array(values);
  return (out, at, row) => writeNumber(out, at, doubles, row);
}

function cellWriter(column: Column, guardFormulas: boolean): CellWriter {
  if (column.kind === "list") return listWriter(column, guardFormulas);
  if (column.kind === "number") return { mostBytes: MOST_NUMBER_BYTES, write: numberWriter(column.values) };
  const texts = new EncodedTexts(
    (column.kind === "text" ? column.values : column.labels).map((text) => csvCell(text, guardFormulas)),
  );
  const indexes = column.kind === "label" ? column.indexes : undefined;
  return { mostBytes: texts.longest + 8, write: (out, at, row) => texts.write(out, at, indexes ? indexes[row] : row) };
}

function writeRow(writers: CellWriter[], out: DataView, at: number, row: number): number {
  let end = at;
  for (let i = 0; i < writers.length; i++) {
    end = writers[i].write(out, end, row);
    out.setUint8(end++, COMMA);
  }
  out.setUint8(end - 1, NEWLINE);
  return end;
}

/** The table as UTF-8 CSV, in pieces. */
export function* csvChunks(
  table: Table,
  { header = true, guardFormulas = true, reuseBuffers }: CsvOptions = {},
): Generator<Uint8Array<ArrayBuffer>> {
  if (header) yield encoder.encode(`${table.columns.map(({ name }) => csvCell(name, guardFormulas)).join(",")}\n`);
  const writers = table.columns.map((column) => cellWriter(column, guardFormulas));
  const mostRowBytes = writers.reduce((sum, { mostBytes }) => sum + mostBytes + 1, 0);
  const buffers: DataView<ArrayBuffer>[] = [];
  for (let row = 0, turn = 0; row < table.rowCount; turn ^= 1) {
    const out = buffers[turn] ?? new DataView(new ArrayBuffer(CHUNK_BYTES + mostRowBytes));
    if (reuseBuffers) buffers[turn] = out;
    let end = 0;
    while (row < table.rowCount && end < CHUNK_BYTES) end = writeRow(writers, out, end, row++);
    yield new Uint8Array(out.buffer, 0, end);
  }
}
