import { SequelaError } from "../../../support/errors.ts";
import type { Task } from "../../../support/task.ts";
import { textChunks, UTF8 } from "../../files/encoding.ts";
import { readHead, unpackedChunks } from "../../files/file-kind.ts";
import { addExcluded } from "../../source/exclusions.ts";

/** A part of a JSON file that can be parsed by itself: whole lines of JSON Lines, or a whole document. */
export interface Piece {
  /** UTF-8, alone in its buffer, so that it can be handed to a thread without a copy. */
  bytes: Uint8Array<ArrayBuffer>;
  isDocument: boolean;
}

/** What was not understood in a piece, whose first line is line 1. */
export interface BadLine {
  line: number;
  cause: string;
}

const NEWLINE = 10;
const MOST_MEGABYTES = 256;
export const MOST_NESTING = 32;

/** One value a line, unless the first line leaves its value open. A line that was merely cut short is followed by {. */
function isDocument(start: string): boolean {
  const [first, second = ""] = start.trimStart().split("\n", 2);
  if (first.startsWith("[")) return !first.trimEnd().endsWith("]");
  return !first.trimEnd().endsWith("}") && !second.startsWith("{");
}

function joined(chunks: Buffer[], length: number): Uint8Array<ArrayBuffer> {
  const bytes = Buffer.allocUnsafeSlow(length);
  chunks.reduce((at, chunk) => at + chunk.copy(bytes, at), 0);
  return bytes;
}

export async function* jsonPieces(path: string, encoding: string, { signal }: Task): AsyncGenerator<Piece> {
  const isPlain = encoding === UTF8 && !/\r[^\n]/.test((await readHead(path)).bytes.toString());
  let held: Buffer[] = [];
  let length = 0;
  let document: boolean | undefined;
  for await (const given of isPlain ? unpackedChunks(path) : textChunks(path, encoding, { signal })) {
    const chunk = typeof given === "string" ? Buffer.from(given) : given;
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    held.push(chunk);
    length += chunk.length;
    if (end > 0) document ??= isDocument(Buffer.concat(held).toString());
    if (end > 0 && !document) {
      yield { bytes: joined(held, length - chunk.length + end), isDocument: false };
      held = [chunk.subarray(end)];
      length = held[0].length;
    }
    if (length > MOST_MEGABYTES * 2 ** 20) {
      throw new SequelaError(
        `${path} holds one JSON value of over ${MOST_MEGABYTES} MB. Save it with one record or resource a line.`,
      );
    }
  }
  if (length > 0) yield { bytes: joined(held, length), isDocument: document === true };
}

/** Thrown by whoever takes a value, to have its line reported. The message is fixed words, never the data's. */
export class BadRecord extends Error {}

function newlinesIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Each line becomes text by itself: slices of one long string are slower to parse. */
function* valuesOf({ bytes, isDocument }: Piece): Generator<string> {
  const buffer = Buffer.from(bytes.buffer);
  // Tools such as jq print one indented value after another.
  if (isDocument) return yield* buffer.toString().split(/(?<=\n\}\r?)\n(?=\s*\{)/);
  for (let start = 0, end = 0; start < buffer.length; start = end + 1) {
    end = buffer.indexOf(NEWLINE, start);
    if (end < 0) end = buffer.length;
    yield buffer.toString("utf8", start, end);
  }
}

/** Hands over the text of each value, to be parsed. Gives the number of lines, and those that were refused. */
export function eachValue(piece: Piece, take: (json: string) => void): { lines: number; bad: BadLine[] } {
  const bad: BadLine[] = [];
  let line = 1;
  for (const value of valuesOf(piece)) {
    try {
      if (/\S/.test(value)) take(value[0] === "\ufeff" ? value.slice(1) : value);
    } catch (error) {
      if (!(error instanceof SyntaxError || error instanceof BadRecord)) throw error;
      // The parser's own message would quote the record.
      const position = Number(/at position (\d+)/.exec(error.message)?.[1] ?? 0);
      const cause = error instanceof BadRecord ? error.message : "not valid JSON";
      bad.push({ line: line + newlinesIn(value.slice(0, position)), cause });
    }
    line += piece.isDocument ? newlinesIn(value) + 1 : 1;
  }
  return { lines: line - 1, bad };
}

/** Stops at a file's first bad line, or counts them all in `excluded` if the user asked to skip them. */
export class BadLines {
  readonly excluded: Record<string, number> = {};
  readonly #skip: boolean;
  readonly #linesByFile = new Map<string, number>();

  constructor(skip: boolean) {
    this.#skip = skip;
  }

  /** Takes what `eachValue` gave for each piece of a file, in order. */
  add(name: string, { lines, bad }: ReturnType<typeof eachValue>): void {
    const earlier = this.#linesByFile.get(name) ?? 0;
    this.#linesByFile.set(name, earlier + lines);
    for (const { line, cause } of bad) {
      if (!this.#skip) {
        throw new SequelaError(
          (option) =>
            `${name}, line ${earlier + line}: ${cause}. Fix the line, or leave such lines out with ${option({ skipBadRows: true })}.`,
        );
      }
      addExcluded(this.excluded, cause, 1);
    }
  }
}
