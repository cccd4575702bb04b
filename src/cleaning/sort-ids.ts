import type { Dictionary } from "../input/scan/dictionary.ts";
import { sortRun } from "./sort-run.ts";

const MOST_PLACES = 64;
/** A double holds whole numbers below this exactly. */
const ROOM = 2 ** 53;

/** Marks, in a row of 256 for each place, the bytes that stand there. Place 0 is for the length. */
function bytesByPlace(dictionary: Dictionary, ids: Int32Array): Uint8Array {
  const seen = new Uint8Array(256 * (MOST_PLACES + 1));
  for (let i = 0; i < ids.length; i++) {
    const bytes = dictionary.bytesOf(ids[i]);
    const start = dictionary.startOf(ids[i]);
    const length = Math.min(dictionary.lengthOf(ids[i]), MOST_PLACES);
    seen[length] = 1;
    for (let place = 0; place < length; place++) seen[256 * (place + 1) + bytes[start + place]] = 1;
  }
  return seen;
}

/** Turns the marks into digits, and gives the radix of as many places as fit in `room`. */
function numberDigits(seen: Uint8Array, room: number): Int32Array {
  const radixes: number[] = [];
  for (let place = 0, left = room; place <= MOST_PLACES; place++) {
    let radix = 0;
    for (let at = 256 * place; at < 256 * (place + 1); at++) if (seen[at] === 1) seen[at] = radix++;
    left /= radix;
    if (radix === 0 || left < 1) break;
    radixes.push(radix);
  }
  return Int32Array.from(radixes);
}

/** Each value's length and first bytes as one number, followed by the value's own number. */
function sortKeys(
  dictionary: Dictionary,
  ids: Int32Array,
  digits: Uint8Array,
  radixes: Int32Array,
  scale: number,
): Float64Array {
  const keys = new Float64Array(ids.length);
  for (let i = 0; i < ids.length; i++) {
    const bytes = dictionary.bytesOf(ids[i]);
    const start = dictionary.startOf(ids[i]) - 1;
    const length = dictionary.lengthOf(ids[i]);
    // Values too long for their length to be a digit all tie.
    const known = length < MOST_PLACES ? length : 0;
    let key = digits[Math.min(length, MOST_PLACES)];
    for (let place = 1; place < radixes.length; place++) {
      key = key * radixes[place] + (place <= known ? digits[256 * place + bytes[start + place]] : 0);
    }
    keys[i] = key * scale + ids[i];
  }
  return keys;
}

/** Puts values in the order of `Dictionary.compare`, mostly by sorting numbers, which is many times quicker. */
export function sortIds(dictionary: Dictionary, ids: Int32Array): Int32Array {
  const scale = 2 ** Math.ceil(Math.log2(dictionary.size));
  const digits = bytesByPlace(dictionary, ids);
  const keys = sortKeys(dictionary, ids, digits, numberDigits(digits, ROOM / scale), scale);
  // The bits of positive doubles are in the same order, and whole numbers sort faster.
  new BigUint64Array(keys.buffer).sort();
  const compare = (a: number, b: number): number => dictionary.compare(a, b);
  for (let first = 0, end = 0; first < ids.length; first = end) {
    const lowest = Math.floor(keys[first] / scale) * scale;
    for (; end < ids.length && keys[end] - lowest < scale; end++) ids[end] = keys[end] - lowest;
    sortRun(ids, first, end, compare);
  }
  return ids;
}
