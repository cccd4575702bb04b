import { pack, unpack } from "../model/pack.ts";
import { type Wording, worded } from "../support/option-names.ts";

// Spark moves blocks, not rows: a block is one line of TRANSFORM's output, `key<tab>body`, and holds many records.
// The JVM then does almost no work for each record.

/** The key of a block that goes to the driver. Such a block holds counts and distinct values, never a record. */
export const TO_DRIVER = -1;

/** Of four bytes each. The JVM holds several copies of a line, so longer arrays go in pieces. */
export const NUMBERS_A_BLOCK = 2 ** 20;

export interface Block<Body = unknown> {
  key: number;
  body: Body;
}

/** What an executor reports in place of its results when the input is at fault, so that Spark does not try again. */
export interface Refusal {
  refusal: string;
}

export function blockLine({ key, body }: Block): string {
  const bytes = pack(body);
  return `${key}\t${Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64")}\n`;
}

export function parseBlock<Body>(line: string): Block<Body> {
  const tab = line.indexOf("\t");
  return { key: Number(line.slice(0, tab)), body: unpack(Buffer.from(line.slice(tab + 1), "base64")) as Body };
}

/** Spark's `hash` of an integer: Murmur3 with the seed 42. */
export function sparkHash(value: number): number {
  const rotate = (bits: number, by: number): number => (bits << by) | (bits >>> (32 - by));
  const mixed = Math.imul(rotate(Math.imul(value, 0xcc9e2d51), 15), 0x1b873593);
  let hash = (Math.imul(rotate(42 ^ mixed, 13), 5) + 0xe6546b64) ^ 4;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

/** For each of `count` partitions, a key that Spark hashes to it. The keys 0, 1, 2… would leave a third of them empty. */
export function partitionKeys(count: number): number[] {
  const keys = new Array<number>(count);
  for (let key = 0, found = 0; found < count; key++) {
    const partition = ((sparkHash(key) % count) + count) % count;
    if (keys[partition] === undefined) found++;
    keys[partition] ??= key;
  }
  return keys;
}

/** A message as text that can travel, with its options still to be named. */
export function packWording(wording: Wording): string {
  const options: unknown[] = [];
  const text = worded(wording, (option) => `\0${options.push(option) - 1}\0`);
  return JSON.stringify([text.split(/\0(\d+)\0/), options]);
}

export function unpackWording(packed: string): Wording {
  const [parts, options] = JSON.parse(packed) as [string[], string[]];
  return (option) => parts.map((part, i) => (i % 2 ? option(options[Number(part)] ?? part) : part)).join("");
}
