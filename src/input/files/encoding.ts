import { isUtf8 } from "node:buffer";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { TextDecoder } from "node:util";
import { SequelaError } from "../../support/errors.ts";
import { checkpoint, type Task } from "../../support/task.ts";
import { unpackedChunks } from "./file-kind.ts";

export const UTF8 = "UTF-8";

const SAMPLE_BYTES = 2 ** 14;

/**
 * The encoding of these whole lines: UTF-8 if they are valid as such, and else what chardet says. It goes by the
 * frequencies of prose, so it is shown the header and the lines beyond ASCII, without the rows of bare codes.
 */
export async function detectEncoding(bytes: Buffer): Promise<string> {
  if (isUtf8(bytes) && !bytes.subarray(0, 16).includes(0)) return UTF8;
  const lines = bytes
    .toString("latin1")
    .split(/(?<=\n)/)
    .filter((line, number) => number === 0 || /[^\t-~]/.test(line));
  return (await import("chardet")).default.detect(Buffer.alloc(SAMPLE_BYTES, lines.join(""), "latin1")) ?? UTF8;
}

/** The encoding of a file, by its first `bytes` or so, or else by the first part of it that is not UTF-8. */
export async function detectFileEncoding(path: string, bytes = Number.POSITIVE_INFINITY): Promise<string> {
  let [rest, read] = [Buffer.alloc(0), 0];
  for await (const chunk of unpackedChunks(path, Math.min(bytes, 2 ** 20))) {
    const joined = Buffer.concat([rest, chunk]);
    // A chunk may end within a character.
    const end = joined.findLastIndex((byte) => byte < 0x80) + 1;
    const encoding = await detectEncoding(joined.subarray(0, end));
    read += chunk.length;
    if (encoding !== UTF8 || read >= bytes) return encoding;
    rest = joined.subarray(end);
  }
  return detectEncoding(rest);
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding);
  } catch {
    throw new SequelaError(
      (option) =>
        `The encoding "${encoding}" is not known. Give ${option("encoding")} utf-8, utf-16, windows-1252 or gbk.`,
    );
  }
}

/** Text as it is read from here on: without a byte-order mark, and with every line ending in \n. */
function evened(text: string): string {
  const unmarked = text.includes("\ufeff") ? text.replaceAll("\ufeff", "") : text;
  return unmarked.includes("\r") ? unmarked.replace(/\r+\n|\r/g, "\n") : unmarked;
}

export function decodeText(bytes: Buffer, encoding: string): string {
  return evened(decoderFor(encoding).decode(bytes, { stream: true }));
}

/** A file's text, piece by piece, with every line ending in \n. */
export async function* textChunks(path: string, encoding: string, task: Task = {}): AsyncGenerator<string> {
  const decoder = decoderFor(encoding);
  let held = "";
  for await (const bytes of unpackedChunks(path)) {
    await checkpoint(task, "Decoding");
    const text = held + decoder.decode(bytes, { stream: true });
    // A \r at the end of a piece may be half of \r\n.
    held = text.endsWith("\r") ? "\r" : "";
    yield evened(held ? text.slice(0, -1) : text);
  }
  yield evened(held + decoder.decode());
}

/** The same text in pieces that each end a line. */
export async function* wholeLines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = "";
  for await (const text of chunks) {
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) yield rest + text.slice(0, end);
    rest = end > 0 ? text.slice(end) : rest + text;
  }
  if (rest !== "") yield `${rest}\n`;
}

let copies = 0;

/** Writes the pieces to a new file in a private folder, and gives its path. */
export async function writeCopy(
  pieces: AsyncIterable<string | Buffer>,
  folder: string,
  task: Task = {},
): Promise<string> {
  const path = join(folder, `copy-${copies++}`);
  await pipeline(pieces, createWriteStream(path, { mode: 0o600 }), { signal: task.signal });
  return path;
}
