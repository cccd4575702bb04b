import { SequelaError } from "../../support/errors.ts";
import { type Block, packWording, parseBlock, TO_DRIVER } from "../blocks.ts";
import { type BasketBlock, type CutJob, cutBaskets } from "./cut-baskets.ts";
import { type BasketJob, makeBaskets } from "./make-baskets.ts";
import { type MineJob, mineGroup } from "./mine-group.ts";
import { routeRows } from "./route-rows.ts";
import type { RouteJob } from "./row-router.ts";

/** What each stage is told by the driver. */
export interface Jobs {
  route: RouteJob;
  baskets: BasketJob;
  cut: CutJob;
  mine: MineJob;
}

export type Stage = keyof Jobs;

/** Pieces that each end with a whole line. */
type Lines = AsyncIterable<Buffer>;

async function* blocksOf<Body>(input: Lines): AsyncGenerator<Block<Body>> {
  for await (const piece of input) {
    for (const line of piece.toString("latin1", 0, piece.length - 1).split("\n")) yield parseBlock<Body>(line);
  }
}

/** A task is meant to get one key, but nothing depends on that. */
async function bodiesByKey<Body>(input: Lines): Promise<Map<number, Body[]>> {
  const bodies = new Map<number, Body[]>();
  for await (const { key, body } of blocksOf<Body>(input)) {
    if (!bodies.get(key)?.push(body)) bodies.set(key, [body]);
  }
  return bodies;
}

const STAGES: { [S in Stage]: (input: Lines, job: Jobs[S]) => AsyncIterable<Block> } = {
  route: routeRows,
  async *baskets(input, job) {
    for (const [key, blocks] of await bodiesByKey<never>(input)) yield* await makeBaskets(key, blocks, job);
  },
  async *cut(input, job) {
    for await (const { body } of blocksOf<BasketBlock>(input)) yield* cutBaskets(body, job);
  },
  async *mine(input, job) {
    for (const [key, parts] of await bodiesByKey<never>(input)) {
      for (const body of mineGroup(key, parts, job)) yield { key: TO_DRIVER, body };
    }
  },
};

/** One task's output. A fault in the input becomes a block for the driver, since trying again would not fix it. */
export async function* runStage<S extends Stage>(stage: S, input: Lines, job: Jobs[S]): AsyncGenerator<Block> {
  const pieces = input[Symbol.asyncIterator]();
  try {
    yield* STAGES[stage]({ [Symbol.asyncIterator]: () => ({ next: () => pieces.next() }) }, job);
  } catch (error) {
    if (!(error instanceof SequelaError)) throw error;
    yield { key: TO_DRIVER, body: { refusal: packWording(error.wording) } };
    // Spark fails a task whose program stops reading.
    while (!(await pieces.next()).done);
  }
}
