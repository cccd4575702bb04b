import { on } from "node:events";
import { startWorker } from "../../../support/workers.ts";
import type { Piece } from "../json/pieces.ts";
import { type Extract, extractResources } from "./extract.ts";

/** Enough to keep a thread busy while the next piece is read, and few enough to bound the memory. */
const PIECES_A_THREAD = 3;

export interface FilePiece extends Piece {
  path: string;
}

export interface FileExtract extends Extract {
  path: string;
  /** Of the piece, in bytes. */
  length: number;
}

/** Extracts the pieces on that many threads, and gives the results in order. Parsing is most of reading FHIR. */
export async function* extractAll(pieces: AsyncIterable<FilePiece>, threads: number): AsyncGenerator<FileExtract> {
  if (threads === 1) {
    for await (const piece of pieces)
      yield { ...extractResources(piece), path: piece.path, length: piece.bytes.length };
    return;
  }
  await using stack = new AsyncDisposableStack();
  const workers = Array.from({ length: threads }, () => stack.use(startWorker("fhir")));
  const answers = workers.map((worker) => on(worker, "message"));
  const sent: { path: string; length: number; thread: number }[] = [];
  async function oldest(): Promise<FileExtract> {
    const [{ thread, ...about }] = sent.splice(0, 1);
    const { value } = await answers[thread].next();
    return { ...value?.[0], ...about };
  }
  let count = 0;
  for await (const piece of pieces) {
    const thread = count++ % threads;
    sent.push({ path: piece.path, length: piece.bytes.length, thread });
    workers[thread].postMessage(piece, [piece.bytes.buffer]);
    if (sent.length >= threads * PIECES_A_THREAD) yield oldest();
  }
  while (sent.length > 0) yield oldest();
}
