import { withRoom } from "../../support/typed-arrays.ts";
import { hashOfKey, hashWords, INLINE_BYTES, sameWords, TextKeys } from "./text-keys.ts";

/** The number of the empty value, in every dictionary. */
export const EMPTY = 0;

/** A table up to this size stays in the processor's cache, and is kept emptier so that look-ups seldom collide. */
const CACHED_SLOTS = 2 ** 17;

const single = new TextKeys(1);
let encoded = Buffer.alloc(256);
let encodedView = new DataView(encoded.buffer);

/**
 * Numbers rows from `first` on while they repeat the row before or are short and known, and gives the row at which it
 * stopped. Nearly every cell of the input passes through here, so it does nothing else.
 */
function numberKnown(
  cells: Int32Array,
  first: number,
  rows: number,
  ids: Int32Array,
  slots: Int32Array,
  keys: Int32Array,
): number {
  const mask = slots.length - 1;
  const shift = Math.clz32(mask);
  let id = first > 0 ? ids[first - 1] : EMPTY;
  let lastLength = first > 0 ? cells[4 * first - 4] : 0;
  let lastA = first > 0 ? cells[4 * first - 3] : 0;
  let lastB = first > 0 ? cells[4 * first - 2] : 0;
  let lastC = first > 0 ? cells[4 * first - 1] : 0;
  for (let row = first; row < rows; row++) {
    const at = row << 2;
    const length = cells[at];
    const a = cells[at | 1];
    const b = cells[at | 2];
    const c = cells[at | 3];
    if (((length ^ lastLength) | (a ^ lastA) | (b ^ lastB) | (c ^ lastC)) !== 0) {
      if (length > INLINE_BYTES) return row;
      id = EMPTY;
      for (let slot = hashWords(length, a, b, c) >>> shift; length !== 0; slot = (slot + 1) & mask) {
        id = slots[slot];
        if (id === EMPTY) return row;
        const key = id << 2;
        if (((keys[key] ^ length) | (keys[key | 1] ^ a) | (keys[key | 2] ^ b) | (keys[key | 3] ^ c)) === 0) break;
      }
      lastLength = length;
      lastA = a;
      lastB = b;
      lastC = c;
    }
    ids[row] = id;
  }
  return rows;
}

/**
 * Numbers the distinct values of a column, straight from their bytes: a hundred million cells never become strings.
 * It keeps them as TextKeys does.
 */
export class Dictionary {
  size = 1;
  #keys: Int32Array = new Int32Array(1024);
  #keyBytes = Buffer.from(this.#keys.buffer);
  #overflow: Int32Array = new Int32Array(256);
  #overflowBytes = Buffer.from(this.#overflow.buffer);
  #overflowSize = 0;
  /** Open addressing. EMPTY marks a free slot. */
  #slots: Int32Array = new Int32Array(2048);

  /** Fills `ids` with the numbers of a batch's values. */
  numberBatch(batch: TextKeys, rows: number, ids: Int32Array): void {
    for (let row = 0; ; row++) {
      row = numberKnown(batch.keys, row, rows, ids, this.#slots, this.#keys);
      if (row === rows) return;
      ids[row] = this.#find(batch, 4 * row);
    }
  }

  idOfBytes(view: DataView, start: number, length: number): number {
    single.clear();
    single.setBytes(0, view, start, length);
    return this.#find(single, 0);
  }

  idOfText(text: string): number {
    if (3 * text.length > encoded.length) {
      encoded = Buffer.alloc(3 * text.length);
      encodedView = new DataView(encoded.buffer);
    }
    // For a short ASCII value, this loop is several times quicker than a call out to the encoder.
    let length = 0;
    while (length < text.length && text.charCodeAt(length) < 0x80) encoded[length] = text.charCodeAt(length++);
    return this.idOfBytes(encodedView, 0, length === text.length ? length : encoded.write(text));
  }

  lengthOf(id: number): number {
    return this.#keys[4 * id];
  }

  /** The buffer that holds the value, from `startOf(id)`. */
  bytesOf(id: number): Buffer {
    return this.#keys[4 * id] <= INLINE_BYTES ? this.#keyBytes : this.#overflowBytes;
  }

  startOf(id: number): number {
    return this.#keys[4 * id] <= INLINE_BYTES ? 16 * id + 4 : 4 * this.#keys[4 * id + 2];
  }

  text(id: number): string {
    const start = this.startOf(id);
    return this.bytesOf(id).toString("utf8", start, start + this.lengthOf(id));
  }

  /** Every value, by number. */
  texts(): string[] {
    return Array.from({ length: this.size }, (_, id) => this.text(id));
  }

  /** Shorter values first and then by their bytes, so that 9 precedes 10 and V9 precedes V10. */
  compare(first: number, second: number): number {
    const length = this.lengthOf(first);
    if (length !== this.lengthOf(second)) return length - this.lengthOf(second);
    const bytes = this.bytesOf(first);
    const a = this.startOf(first);
    const b = this.startOf(second);
    for (let i = 0; i < length; i++) if (bytes[a + i] !== bytes[b + i]) return bytes[a + i] - bytes[b + i];
    return 0;
  }

  #find(batch: TextKeys, at: number): number {
    const sought = batch.keys;
    const length = sought[at];
    if (length === 0) return EMPTY;
    const slots = this.#slots;
    const keys = this.#keys;
    const mask = slots.length - 1;
    const hash = hashOfKey(length, sought[at + 1], sought[at + 2], sought[at + 3]);
    for (let slot = hash >>> Math.clz32(mask); ; slot = (slot + 1) & mask) {
      const id = slots[slot];
      if (id === EMPTY) return this.#add(batch, at, slot);
      const key = 4 * id;
      if (keys[key + 1] !== sought[at + 1] || keys[key] !== length) continue;
      if (length <= INLINE_BYTES) {
        if (keys[key + 2] === sought[at + 2] && keys[key + 3] === sought[at + 3]) return id;
      } else if (sameWords(this.#overflow, keys[key + 2], batch.overflow, sought[at + 2], length)) return id;
    }
  }

  #add(batch: TextKeys, at: number, slot: number): number {
    const id = this.size++;
    if (4 * this.size > this.#keys.length) {
      this.#keys = withRoom(this.#keys, 4 * this.#keys.length);
      this.#keyBytes = Buffer.from(this.#keys.buffer);
    }
    const keys = this.#keys;
    for (let i = 0; i < 4; i++) keys[4 * id + i] = batch.keys[at + i];
    if (keys[4 * id] > INLINE_BYTES)
      keys[4 * id + 2] = this.#store(batch.overflow, keys[4 * id + 2], (keys[4 * id] + 3) >> 2);
    this.#slots[slot] = id;
    const capacity = this.#slots.length;
    if ((capacity < CACHED_SLOTS ? 4 : 2) * this.size > capacity) {
      this.#slots = slotsFor(keys, this.size, (capacity < 2 ** 22 ? 4 : 2) * capacity);
    }
    return id;
  }

  #store(words: Int32Array, first: number, count: number): number {
    const start = this.#overflowSize;
    this.#overflowSize += count;
    while (this.#overflowSize > this.#overflow.length) {
      this.#overflow = withRoom(this.#overflow, 2 * this.#overflow.length);
      this.#overflowBytes = Buffer.from(this.#overflow.buffer);
    }
    for (let i = 0; i < count; i++) this.#overflow[start + i] = words[first + i];
    return start;
  }
}

function slotsFor(keys: Int32Array, size: number, capacity: number): Int32Array {
  const slots = new Int32Array(capacity);
  for (let id = 1; id < size; id++) {
    let slot =
      hashOfKey(keys[4 * id], keys[4 * id + 1], keys[4 * id + 2], keys[4 * id + 3]) >>> Math.clz32(capacity - 1);
    while (slots[slot] !== EMPTY) slot = (slot + 1) & (capacity - 1);
    slots[slot] = id;
  }
  return slots;
}
