import { appendFileSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { checkpoint, type Task } from "../../../support/task.ts";
import { firstFew } from "../../../support/wording.ts";
import { detectFileEncoding } from "../../files/encoding.ts";
import type { SourceContext } from "../../source/source.ts";
import { type BadLines, jsonPieces } from "../json/pieces.ts";
import { stagedSql } from "../staging.ts";
import { COLUMNS, type Page } from "./extract.ts";
import { extractAll, type FilePiece } from "./in-threads.ts";
import { checkPagesAreWhole } from "./pages.ts";

type Kind = keyof typeof COLUMNS;

const KINDS = Object.keys(COLUMNS) as Kind[];

/** Less is parsed sooner than threads can start, and one thread cannot read fast enough to feed more. */
const LEAST_BYTES_FOR_THREADS = 16 * 2 ** 20;
const MOST_THREADS = 6;

async function* piecesOf(paths: string[], task: Task): AsyncGenerator<FilePiece> {
  for (const path of paths) {
    const encoding = await detectFileEncoding(path, 2 ** 16);
    for await (const piece of jsonPieces(path, encoding, task)) yield { ...piece, path };
  }
}

/** Reads the files into the temporary tables of `COLUMNS`, in the order they came. */
export async function stageResources(paths: string[], context: SourceContext, badLines: BadLines): Promise<void> {
  const { session, task } = context;
  const fileOf = (kind: Kind): string => join(session.folder, `${kind}.csv`);
  const size = paths.reduce((sum, path) => sum + statSync(path).size, 0);
  const threads = Math.min(
    session.options.threads ?? availableParallelism(),
    size < LEAST_BYTES_FOR_THREADS ? 1 : MOST_THREADS,
  );
  const pages: (Page & { file: string })[] = [];
  const erring = new Set<string>();
  let done = 0;
  for await (const extract of extractAll(piecesOf(paths, task), threads)) {
    badLines.add(extract.path, extract);
    for (const page of extract.pages) pages.push({ ...page, file: extract.path });
    if (extract.errors > 0) erring.add(extract.path);
    for (const kind of KINDS) appendFileSync(fileOf(kind), extract.csv[kind]);
    done += extract.length;
    // Gzipped files unpack to more than their size.
    await checkpoint(task, "Reading", done <= size ? done / size : undefined);
  }
  checkPagesAreWhole(pages, task);
  // A bulk export's errors do not say which resources they cost.
  if (erring.size > 0) {
    task.onNotice?.(`The export reports errors in ${firstFew([...erring])}. Check that they cost no conditions.`);
  }
  for (const kind of KINDS)
    await session.run(`CREATE TEMP TABLE ${kind} AS FROM ${stagedSql(fileOf(kind), COLUMNS[kind])}`);
}
