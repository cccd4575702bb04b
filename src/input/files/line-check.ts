import { unpackedChunks } from "./file-kind.ts";

// DuckDB drops a line that is far too long, and the rows between two stray quotes, without a word.

const NEWLINE = 10;
const RETURN = 13;
const QUOTE = 34;
const SPACE = 32;
const BACKSLASH = 92;

export interface LineFault {
  kind: "too long" | "swallowed rows";
  /** Near the start of the line, from the file's start. */
  byte: number;
}

export interface LineRules {
  separator: string;
  columns: number;
  longest: number;
  /** Absent where quotes need no check. */
  escape?: "doubled" | "backslash";
}

/** Follows a file's quotes, to find a quoted value whose lines are each a whole row. */
class QuoteWatch {
  fault?: LineFault;
  readonly #rules: LineRules;
  readonly #separator: number;
  readonly #openQuote: RegExp;
  #isInside = false;
  #previous = NEWLINE;
  /** Outside quotes, the separators of the row so far. Inside, those of the physical line. */
  #separators = 0;
  #column = 0;
  #opening = 0;
  #lines = 0;
  #wholeRows = 0;

  constructor(rules: LineRules) {
    this.#rules = rules;
    this.#separator = rules.separator.charCodeAt(0);
    this.#openQuote = new RegExp(`"(?<=[${RegExp.escape(rules.separator)}\\n\\r] *")[^"\\n]*(?:""[^"\\n]*)*\\n`);
  }

  add(chunk: Buffer, offset: number): void {
    const [first, last] = [chunk.indexOf(NEWLINE) + 1, chunk.lastIndexOf(NEWLINE) + 1];
    this.#follow(chunk, 0, first, offset);
    // Whole lines that leave no quote open have nothing to tell, and a search finds that much faster.
    const mayBeOpen =
      this.#isInside ||
      (chunk.includes(QUOTE) && (this.#rules.escape === "backslash" || this.#openQuote.test(chunk.toString("latin1"))));
    this.#follow(chunk, mayBeOpen ? first : last, chunk.length, offset);
  }

  #follow(chunk: Buffer, start: number, end: number, offset: number): void {
    const separator = this.#separator;
    let [previous, separators, isInside] = [this.#previous, this.#separators, this.#isInside];
    for (let at = start; at < end; at++) {
      const byte = chunk[at];
      if (byte === separator) separators++;
      else if (byte === NEWLINE) {
        if (isInside) this.#endLine(separators);
        separators = 0;
      } else if (byte === QUOTE) {
        if (isInside) {
          if (previous === BACKSLASH && this.#rules.escape === "backslash") continue;
          if (this.#lines > 0) this.#close(separators);
          [isInside, separators] = [false, this.#column];
        } else if (previous === separator || previous === NEWLINE || previous === RETURN) {
          isInside = true;
          this.#column = separators;
          this.#opening = offset + at;
        } else if (previous === QUOTE) isInside = true;
      } else if (byte === SPACE) continue;
      previous = byte;
    }
    [this.#previous, this.#separators, this.#isInside] = [previous, separators, isInside];
  }

  #endLine(separators: number): void {
    this.#lines++;
    if (separators === this.#rules.columns - 1) this.#wholeRows++;
  }

  #close(separators: number): void {
    const isRows =
      this.#lines === 1 ? this.#wholeRows === 1 && separators === this.#column : this.#wholeRows >= 0.9 * this.#lines;
    if (isRows) this.fault ??= { kind: "swallowed rows", byte: this.#opening };
    [this.#lines, this.#wholeRows] = [0, 0];
  }
}

/** The first fault of a file that would cost it rows unseen. */
export async function findLineFault(
  path: string,
  rules: LineRules,
  signal?: AbortSignal,
): Promise<LineFault | undefined> {
  const quotes = rules.escape && rules.columns > 1 ? new QuoteWatch(rules) : undefined;
  let [offset, lineStart] = [0, 0];
  for await (const chunk of unpackedChunks(path)) {
    signal?.throwIfAborted();
    const lineEnd = chunk.includes(NEWLINE) ? NEWLINE : RETURN;
    const first = chunk.indexOf(lineEnd);
    if (offset + (first < 0 ? chunk.length : first) - lineStart > rules.longest)
      return { kind: "too long", byte: lineStart };
    if (first >= 0) lineStart = offset + chunk.lastIndexOf(lineEnd) + 1;
    quotes?.add(chunk, offset);
    if (quotes?.fault) return quotes.fault;
    offset += chunk.length;
  }
  return undefined;
}
