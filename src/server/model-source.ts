import { once } from "node:events";
import { stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Model } from "../model/model.ts";
import { publishModel } from "../publish/publish.ts";
import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { startWorker } from "../support/workers.ts";
import { type ServedModel, servedModelOf } from "./served-model.ts";

const MILLISECONDS_BETWEEN_LOOKS = 250;

/** A request takes `current` once and keeps it, so it never sees two models. */
export interface ModelSource {
  current: ServedModel;
  /** Whether the file was replaced by one that could not be loaded, so that `current` is older than it. */
  isStale: boolean;
  /** Follows the file until `signal` is aborted. */
  watch(signal: AbortSignal): Promise<unknown>;
}

/** Looked at by path, since a file watcher loses a file that is renamed over or reached through a link. */
async function stampOf(path: string): Promise<string> {
  const file = await stat(path).catch(() => undefined);
  return file ? `${file.ino} ${file.size} ${file.mtimeMs} ${file.ctimeMs}` : "missing";
}

/** In a thread, so that requests go on being answered while a large model is checked and published. */
async function servedModelAt(path: string): Promise<ServedModel> {
  try {
    const [model] = await once(startWorker("publish", path), "message");
    return servedModelOf(model);
  } catch (error) {
    // An error from a thread keeps its name, but not its class.
    const { name, message, code = name } = error as NodeJS.ErrnoException;
    throw new SequelaError(name === "SequelaError" ? message : `The model ${path} could not be read (${code}).`);
  }
}

export async function modelSource(model: Model | string, task: Task): Promise<ModelSource> {
  if (typeof model !== "string") {
    return { current: servedModelOf(publishModel(model)), isStale: false, watch: (signal) => once(signal, "abort") };
  }
  const path = model;
  let loadedStamp = await stampOf(path);
  const source: ModelSource = { current: await servedModelAt(path), isStale: false, watch };

  async function reload(): Promise<void> {
    try {
      source.current = await servedModelAt(path);
      source.isStale = false;
      task.onNotice?.(`Loaded the new model. ${source.current.description}`);
    } catch (error) {
      source.isStale = true;
      task.onNotice?.(`Still serving the previous model. ${(error as Error).message}`);
    }
  }

  async function watch(signal: AbortSignal): Promise<void> {
    let previousStamp = loadedStamp;
    while (await sleep(MILLISECONDS_BETWEEN_LOOKS, true, { signal }).catch(() => false)) {
      const stamp = await stampOf(path);
      // A file that is still being copied changes between two looks, and is left until it rests.
      if (stamp !== loadedStamp && stamp === previousStamp) {
        loadedStamp = stamp;
        await reload();
      }
      previousStamp = stamp;
    }
  }
  return source;
}
