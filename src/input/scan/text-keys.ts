import { withRoom } from "../../support/typed-arrays.ts";

/** As many rows as DuckDB hands over at once. */
export const BATCH_ROWS = 2048;
/** Longer values are kept outside their key. */
export const INLINE_BYTES = 12;

/** Only the high bits are well mixed. */
export function hashWords(seed: number, a: number, b: number, c: number): number {
  return (Math.imul(a, 0x9e3779b1) + Math.imul(b, 0x85ebca6b) + Math.imul(c ^ seed, 0xc2b2ae35)) | 0;
}

export function hashOfKey(length: number, a: number, b: number, c: number): number {
  return length > INLINE_BYTES ? a : hashWords(length, a, b, c);
}

export function sameWords(a: Int32Array, aStart: number, b: Int32Array, bStart: number, bytes: number): boolean {
  for (let i = (bytes - 1) >> 2; i >= 0; i--) if (a[aStart + i] !== b[bStart + i]) return false;
  return true;
}

/**
 * Text values as keys of four words, laid out as DuckDB lays out short text: the length, then up to twelve UTF-8 bytes
 * padded with zeros. A longer value's key holds its length, its hash and its start in `overflow`.
 */
export class TextKeys {
  keys: Int32Array;
  overflow: Int32Array = new Int32Array(256);
  #overflowSize = 0;
  #lastLongRow = -1;

  constructor(rows: number) {
    this.keys = new Int32Array(4 * rows);
  }

  clear(): void {
    this.#overflowSize = 0;
    this.#lastLongRow = -1;
  }

  setBytes(row: number, view: DataView, start: number, length: number): void {
    const whole = length >> 2;
    const at = this.#overflowSize;
    if (at + whole + 3 > this.overflow.length) this.overflow = withRoom(this.overflow, at + whole + 3);
    const { keys, overflow } = this;
    for (let i = 0; i < whole; i++) overflow[at + i] = view.getInt32(start + 4 * i, true);
    let last = 0;
    for (let i = length - 1; i >= 4 * whole; i--) last = (last << 8) | view.getUint8(start + i);
    overflow[at + whole] = last;
    overflow[at + whole + 1] = 0;
    overflow[at + whole + 2] = 0;
    keys[4 * row] = length;
    if (length <= INLINE_BYTES) {
      for (let i = 0; i < 3; i++) keys[4 * row + 1 + i] = overflow[at + i];
      return;
    }
    // A repeat takes the key of the value before it, and so is known for one without being looked up.
    if (
      row > 0 &&
      row - 1 === this.#lastLongRow &&
      keys[4 * row - 4] === length &&
      sameWords(overflow, at, overflow, keys[4 * row - 2], length)
    ) {
      for (let i = 1; i < 4; i++) keys[4 * row + i] = keys[4 * row - 4 + i];
      this.#lastLongRow = row;
      return;
    }
    this.#lastLongRow = row;
    const end = at + ((length + 3) >> 2);
    let hash = length;
    for (let i = at; i < end; i += 3)
      hash = hashWords(hash ^ (hash >>> 15), overflow[i], overflow[i + 1], overflow[i + 2]);
    keys[4 * row + 1] = hash;
    keys[4 * row + 2] = at;
    keys[4 * row + 3] = 0;
    this.#overflowSize = end;
  }
}
