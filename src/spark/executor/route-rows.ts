import { startOfNumberedEnd } from "../../input/columns/column-names.ts";
import { isDecoration, isRemark } from "../../input/files/stray-lines.ts";
import { addExcluded, REASONS } from "../../input/source/exclusions.ts";
import { SequelaError } from "../../support/errors.ts";
import { counted } from "../../support/wording.ts";
import { type Block, TO_DRIVER } from "../blocks.ts";
import { SurveyTotal } from "../survey.ts";
import { LineSplitter, lineEnd, UNCLOSED_QUOTE } from "./lines.ts";
import { type RouteJob, RowRouter } from "./row-router.ts";

const TAB = 9;
/** Cells of text, after which they are sent on, so that a task's memory does not grow with its input. */
const BYTES_AT_ONCE = 16_000_000;

function startsWith(bytes: Uint8Array, start: number, prefix: Uint8Array): boolean {
  for (let i = 0; i < prefix.length; i++) if (bytes[start + i] !== prefix[i]) return false;
  return true;
}

/** The lines of one split of one file. */
class SplitReader {
  readonly origin: Uint8Array;
  readonly router: RowRouter;
  readonly #job: RouteJob;
  readonly #splitter: LineSplitter;
  readonly #name: string;
  readonly #offset: number;
  readonly #numberedFrom: number;
  #lines = 0;

  constructor(origin: Buffer, job: RouteJob) {
    const [id, offset] = origin.toString().split(":");
    const file = job.files.findIndex((each) => each.id === id);
    if (file < 0) throw new SequelaError("The input's files changed while Spark read them. Run it again.");
    this.origin = Uint8Array.from(origin);
    this.#job = job;
    this.#name = job.files[file].name;
    this.#offset = Number(offset);
    this.#splitter = new LineSplitter(
      job.columns.length,
      job.separator,
      job.header !== undefined && job.options.quotes !== "none",
    );
    this.#numberedFrom = startOfNumberedEnd(job.columns);
    this.router = new RowRouter(job, file, this.#offset);
  }

  read(bytes: Buffer, view: DataView, start: number, end: number): void {
    const { header, titles = [], columns } = this.#job;
    if (++this.#lines <= titles.length + 1 && this.#offset === 0 && header !== undefined) {
      const line = bytes.toString("utf8", start, end);
      if (this.#lines <= titles.length && !isDecoration(line))
        addExcluded(this.router.excluded, REASONS.titleOrFooter, 1);
      if (this.#lines <= titles.length || line === header) return;
      throw new SequelaError(`${this.#name} does not start with the header of the other files. Spark needs one table.`);
    }
    let cells = this.#splitter.split(bytes, start, end);
    // A wide row may stop at its last diagnosis.
    if (cells > this.#numberedFrom && cells < columns.length && !isDecoration(bytes.toString("utf8", start, end))) {
      for (const places of [this.#splitter.starts, this.#splitter.ends]) places.fill(end, cells);
      cells = columns.length;
    }
    if (cells === columns.length && end > start) this.router.add(bytes, view, this.#splitter);
    else this.#reject(bytes.toString("utf8", start, end), cells);
  }

  #reject(line: string, cells: number): void {
    const { columns, titles, options } = this.#job;
    if (line.trim() === "") return;
    const isStray = isDecoration(line) || titles?.includes(line) || (cells === 1 && isRemark(line));
    // What follows an unclosed quote may be the rest of its value, and must not be taken for rows.
    if (isStray || (options.skipBadRows && cells !== UNCLOSED_QUOTE)) {
      addExcluded(this.router.excluded, isStray ? REASONS.titleOrFooter : REASONS.badRow, 1);
      return;
    }
    const where = `${this.#name}, line ${this.#lines}${this.#offset > 0 ? ` after byte ${this.#offset}` : ""}`;
    if (cells === UNCLOSED_QUOTE) {
      throw new SequelaError(
        (option) =>
          `${where}: a double quote is not closed. Spark cannot read a value of several lines from text; use Parquet. If quotes are plain text here, add ${option({ quotes: "none" })}.`,
      );
    }
    const cause =
      cells < 0
        ? "a double quote within quotes is not doubled"
        : `it has ${counted(cells, "value")} under ${counted(columns.length, "column")}`;
    throw new SequelaError((option) => `${where}: ${cause}. Fix this row, or add ${option({ skipBadRows: true })}.`);
  }
}

/** Sends each row, cut to the columns that matter, to its patient's partition, and surveys the columns on the way. */
export async function* routeRows(input: AsyncIterable<Buffer>, job: RouteJob): AsyncGenerator<Block> {
  const surveys = new SurveyTotal();
  let split: SplitReader | undefined;
  for await (const bytes of input) {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
      end = lineEnd(bytes, start);
      if (!split || !startsWith(bytes, start, split.origin)) {
        if (split) surveys.add(yield* split.router.flush());
        split = new SplitReader(bytes.subarray(start, bytes.indexOf(TAB, start) + 1), job);
      }
      split.read(bytes, view, start + split.origin.length, end);
      // Never at the end of a chunk: a task that is run again must cut its blocks in the same places.
      if (split.router.bytes > BYTES_AT_ONCE) surveys.add(yield* split.router.flush());
    }
  }
  if (split) surveys.add(yield* split.router.flush());
  yield { key: TO_DRIVER, body: surveys.sum() };
}
