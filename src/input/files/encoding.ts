import { isUtf8 } from "node:buffer";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { StringDecoder } from "node:string_decoder";
import { SequelaError } from "../../support/errors.ts";
import { checkpoint, type Task } from "../../support/task.ts";
import { readHead, unpackedChunks } from "./file-kind.ts";

export const UTF8 = "UTF-8";

/** Where chardet is equally sure of several, the earliest is the likeliest here. */
const DOUBLE_BYTE = ["GB18030", "Big5", "Shift_JIS", "EUC-KR", "EUC-JP"];
const SAMPLE_BYTES = 2 ** 16;

/** The runs of bytes beyond ASCII. Among ids and dates, chardet would take a few Chinese words for Latin noise. */
function foreignRuns(bytes: Buffer): string {
  return (bytes.toString("latin1").match(/[\x80-\xff]+/g) ?? []).map((run) => `${run} `).join("");
}

/** The encoding of text that starts with these bytes. Valid UTF-8 is taken for UTF-8 without loading a detector. */
export async function detectEncoding(bytes: Buffer): Promise<string> {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "UTF-16LE";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "UTF-16BE";
  const hasZeros = bytes.subarray(0, 16).includes(0);
  // The sample may end within a character.
  if (!hasZeros && isUtf8(bytes.subarray(0, bytes.length < SAMPLE_BYTES ? undefined : bytes.lastIndexOf(10) + 1))) {
    return UTF8;
  }
  const { analyse } = (await import("chardet")).default;
  if (hasZeros) return analyse(bytes).find(({ name }) => name.startsWith("UTF-"))?.name ?? UTF8;
  const place = ({ name }: { name: string }): number => DOUBLE_BYTE.indexOf(name);
  const [best] = analyse(Buffer.from(foreignRuns(bytes).slice(0, SAMPLE_BYTES), "latin1"))
    .filter((match) => place(match) >= 0)
    .sort((a, b) => b.confidence - a.confidence || place(a) - place(b));
  return best?.name ?? "windows-1252";
}

/** Looks through a whole file, for one whose first lines are ASCII and say nothing of the rest. */
export async function detectFileEncoding(path: string): Promise<string> {
  const fromHead = await detectEncoding((await readHead(path)).bytes);
  if (fromHead !== UTF8) return fromHead;
  let rest = Buffer.alloc(0);
  let sample = "";
  for await (const chunk of unpackedChunks(path)) {
    const bytes = Buffer.concat([rest, chunk]);
    const end = bytes.findLastIndex((byte) => byte < 0x80) + 1;
    rest = bytes.subarray(end);
    if (!isUtf8(bytes.subarray(0, end))) sample += foreignRuns(bytes);
    if (sample.length > SAMPLE_BYTES / 4) break;
  }
  if (!isUtf8(rest) && sample === "") sample = foreignRuns(rest);
  return detectEncoding(Buffer.from(`${sample}\n`, "latin1"));
}

interface Decoder {
  write(bytes: Buffer): string;
  end(): string | undefined;
}

async function decoderFor(encoding: string): Promise<Decoder> {
  if (encoding === UTF8) return new StringDecoder("utf8");
  const iconv = (await import("iconv-lite")).default;
  if (iconv.encodingExists(encoding)) return iconv.getDecoder(encoding);
  throw new SequelaError(`--encoding "${encoding}" is not known. Try utf-8, utf-16, windows-1252 or gbk.`);
}

/** Text as it is read from here on: without a byte-order mark, and with every line ending in \n. */
function evened(text: string): string {
  const unmarked = text.includes("\ufeff") ? text.replaceAll("\ufeff", "") : text;
  return unmarked.includes("\r") ? unmarked.replace(/\r+\n|\r/g, "\n") : unmarked;
}

export async function decodeText(bytes: Buffer, encoding: string): Promise<string> {
  return evened((await decoderFor(encoding)).write(bytes));
}

/** A file's text, piece by piece, with every line ending in \n. */
export async function* textChunks(path: string, encoding: string, task: Task = {}): AsyncGenerator<string> {
  const decoder = await decoderFor(encoding);
  let held = "";
  for await (const bytes of unpackedChunks(path)) {
    await checkpoint(task, "Decoding");
    const text = held + decoder.write(bytes);
    // A \r at the end of a piece may be half of \r\n.
    held = text.endsWith("\r") ? "\r" : "";
    yield evened(held ? text.slice(0, -1) : text);
  }
  yield evened(held + (decoder.end() ?? ""));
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
