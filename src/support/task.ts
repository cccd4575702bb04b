import { watchMemory } from "./memory.ts";
import type { Wording } from "./option-names.ts";

export interface Progress {
  /** What is being done, such as "Mining". */
  stage: string;
  /** From 0 to 1, where it is known. */
  fraction?: number;
}

/** What a stage gets of `TASK_OPTIONS`: how it is watched and stopped. */
export interface Task {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  onNotice?: (notice: Wording) => void;
}

const MILLISECONDS_BETWEEN_TURNS = 50;
let lastTurn = 0;

/** Lets a loop of very many short steps skip most of its checkpoints. */
export function isTurnDue(): boolean {
  return performance.now() - lastTurn > MILLISECONDS_BETWEEN_TURNS;
}

/**
 * Reports progress from a long loop. Now and then it looks at the memory in use, and gives the event loop a turn so that
 * an abort is heard.
 */
export async function checkpoint(
  task: Task & { memoryLimit?: number },
  stage: string,
  fraction?: number,
): Promise<void> {
  task.onProgress?.({ stage, fraction });
  if (isTurnDue()) {
    watchMemory(stage, task.memoryLimit);
    await new Promise((resolve) => setImmediate(resolve));
    lastTurn = performance.now();
  }
  task.signal?.throwIfAborted();
}
