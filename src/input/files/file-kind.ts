import { closeSync, createReadStream, openSync, readSync, statSync } from "node:fs";
import type { Readable } from "node:stream";
import { SequelaError } from "../../support/errors.ts";

export type FileKind = "text" | "json" | "parquet" | "zip" | "duckdb" | "sqlite" | "model" | "folder" | "binary";

/** The kinds that are one plain table, as `inspect` shows them. */
export const TABLE_FORMATS = { text: "delimited text", parquet: "Parquet" };

const HEAD_BYTES = 2 ** 16;

export interface FileHead {
  /** The first bytes, unpacked. */
  bytes: Buffer;
  gzipped: boolean;
}

/** Up to `length` bytes from `position`, as they are stored. */
export function readBytes(path: string, position: number, length: number): Buffer {
  const descriptor = openSync(path, "r");
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
  } finally {
    closeSync(descriptor);
  }
}

function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** A file's bytes, unpacked if it is gzipped. */
export async function* unpackedChunks(path: string, chunkBytes = 2 ** 20): AsyncGenerator<Buffer> {
  const gzipped = isGzip(readBytes(path, 0, 2));
  const stored = createReadStream(path, { highWaterMark: gzipped ? chunkBytes / 4 : chunkBytes });
  let stream: Readable = stored;
  if (gzipped) {
    stream = stored.pipe((await import("node:zlib")).createGunzip({ chunkSize: chunkBytes }));
    stored.on("error", (error) => stream.destroy(error));
  }
  try {
    yield* stream;
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw error;
    throw new SequelaError(`${path} is a damaged or incomplete gzip file. Copy or compress it again.`);
  } finally {
    stored.destroy();
  }
}

export async function readHead(path: string, length = HEAD_BYTES): Promise<FileHead> {
  const stored = readBytes(path, 0, length);
  if (!isGzip(stored)) return { bytes: stored, gzipped: false };
  let bytes = Buffer.alloc(0);
  for await (const chunk of unpackedChunks(path)) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length >= length) break;
  }
  return { bytes: bytes.subarray(0, length), gzipped: true };
}

export function kindOfBytes(bytes: Buffer): FileKind {
  const start = bytes.toString("latin1", 0, 512);
  if (start.startsWith("PAR1")) return "parquet";
  if (start.startsWith("PK\x03\x04")) return "zip";
  if (start.startsWith("SQLite format 3")) return "sqlite";
  if (start.startsWith("SEQUELA\0")) return "model";
  if (start.startsWith("DUCK", 8)) return "duckdb";
  // Without its zero bytes, UTF-16 reads like the other encodings.
  const text = start.replaceAll("\0", "").replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/, "");
  if (/^(?:(?:#|\/\/|```).*\s)*\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[{[\]]|$))/.test(text)) return "json";
  const controls = [...text].filter((character) => character < "\t" || (character > "\r" && character < " ")).length;
  return controls > 8 && !/^(?:\xff\xfe|\xfe\xff)/.test(start) ? "binary" : "text";
}

/** What a file is, by its content rather than its name. Looks through gzip. */
export async function fileKind(path: string): Promise<FileKind> {
  return statSync(path).isDirectory() ? "folder" : kindOfBytes((await readHead(path, 512)).bytes);
}

/** Refuses a path where there is nothing. `what` is the option or the word that the user knows it by. */
export function checkExists(path: string, what = "input"): void {
  if (!statSync(path, { throwIfNoEntry: false })) {
    throw new SequelaError(`Cannot find the ${what} ${path}. Check its spelling and folder.`);
  }
}
