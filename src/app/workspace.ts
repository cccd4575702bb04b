import { mkdir, readdir, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isModelFile } from "../model/file.ts";
import { SequelaError } from "../support/errors.ts";
import { FILES } from "./files.ts";
import { runInProcess } from "./job-process.ts";
import type { AppState, JobRequest, Result, Settings } from "./state.ts";

const DEMO_RECORDS = "synthetic-hospital.csv";

/** A model that is to be opened, as named from a folder. */
interface Opening {
  cwd: string;
  model: string;
}

const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true });

/** The app's records, settings and results, in a private folder. It runs one job at a time. */
export class Workspace {
  readonly state: AppState = { inputs: [], isSynthetic: false, settings: {}, results: [] };
  readonly #root: string;
  /** The folder from which the inputs are named. */
  #recordsIn = "";
  #lastId = 0;
  #running?: { stop: AbortController; ended: Promise<void> };

  constructor(root: string) {
    this.#root = root;
  }

  folderOf(id: number): string {
    return join(this.#root, String(id));
  }

  async newFolder(): Promise<number> {
    const id = ++this.#lastId;
    await mkdir(this.folderOf(id));
    return id;
  }

  get results(): Result[] {
    const { inspected, model, results } = this.state;
    return [inspected, model, ...results].flatMap((result) => result ?? []);
  }

  /** Opens the model among these paths, if there is one, and takes the others as the records. */
  async take(folder: string, paths: string[], isSynthetic = false): Promise<void> {
    const areModels = await Promise.all(
      paths.map((path) => path.endsWith(".sequela") || isModelFile(resolve(folder, path))),
    );
    const [models, records] = [true, false].map((wanted) => paths.filter((_, i) => areModels[i] === wanted));
    if (models.length > 1) throw new SequelaError("These are several models. Open one at a time.");
    await this.cancel();
    const requests: JobRequest[] = models.map(() => ({ kind: "open" }));
    if (records.length > 0) {
      // The model stays, since another year's or site's records may be brought for a worklist.
      if (this.#recordsIn.startsWith(join(this.#root, "/"))) await remove(this.#recordsIn);
      this.#recordsIn = folder;
      Object.assign(this.state, { inputs: records, isSynthetic, settings: {}, inspected: undefined });
      requests.push({ kind: isSynthetic ? "demo" : "inspect" });
    }
    this.#start(requests, { cwd: folder, model: models[0] });
  }

  async takeDemo(): Promise<void> {
    await this.take(this.folderOf(await this.newFolder()), [DEMO_RECORDS], true);
  }

  async changeSettings(settings: Settings): Promise<void> {
    this.#needRecords();
    await this.cancel();
    this.state.settings = settings;
    this.#start([{ kind: "inspect" }]);
  }

  run(request: JobRequest): void {
    if (this.#running) throw new SequelaError("Other work is still running. Wait for it, or cancel it.");
    if (request.kind !== "report") this.#needRecords();
    if (!["inspect", "fit"].includes(request.kind) && !this.state.model)
      throw new SequelaError("Run the analysis first, or open a model.");
    this.#start([request]);
  }

  /** Also puts away the message of a job that failed. */
  async cancel(): Promise<void> {
    while (this.#running) {
      this.#running.stop.abort();
      await this.#running.ended;
    }
    this.state.failure = undefined;
  }

  #needRecords(): void {
    if (this.state.inputs.length === 0) throw new SequelaError("This needs the records. Add them under Data.");
  }

  #start(requests: JobRequest[], opening?: Opening): void {
    const stop = new AbortController();
    this.state.failure = undefined;
    const runAll = async (): Promise<void> => {
      for (const request of requests)
        if (!stop.signal.aborted)
          await this.#runOne(request, stop.signal, request.kind === "open" ? opening : undefined);
    };
    const ended = runAll()
      .catch((error: Error) => {
        this.state.failure = [error.message];
      })
      .finally(() => {
        this.#running = this.state.job = undefined;
      });
    this.#running = { stop, ended };
  }

  async #runOne(request: JobRequest, signal: AbortSignal, opening?: Opening): Promise<void> {
    const { state } = this;
    const { inputs, isSynthetic, settings } = state;
    const { kind } = request;
    const slot =
      kind === "inspect" || kind === "demo" ? "inspected" : kind === "fit" || kind === "open" ? "model" : undefined;
    state.job = { kind, stage: "Starting" };
    const [id, scratchId] = [await this.newFolder(), await this.newFolder()];
    const [folder, scratch] = [this.folderOf(id), this.folderOf(scratchId)];
    const { cwd, model } = opening ?? {
      cwd: this.#recordsIn || scratch,
      model: join(this.folderOf(state.model?.id ?? 0), FILES.model),
    };
    const ending = await runInProcess(
      { request, inputs, isSynthetic, settings, model, folder },
      { cwd, scratch, signal, onProgress: (progress) => (state.job = { kind, ...progress }) },
    );
    await remove(scratch);
    const replaced = slot && state[slot];
    if ("failure" in ending) {
      if (!signal.aborted) state.failure = ending.failure;
      // What was read under the earlier settings must not pass for the reading of these.
      if (slot === "inspected" && replaced?.reading)
        state.inspected = { ...replaced, files: [], notices: [], reading: { tables: replaced.reading.tables } };
      return remove(folder);
    }
    const result = { id, request, ...ending.outcome, notices: ending.notices, files: await readdir(folder) };
    if (slot) state[slot] = result;
    else state.results.push(result);
    if (replaced) await remove(this.folderOf(replaced.id));
  }
}
