import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import type { DuckDBConnection } from "@duckdb/node-api";
import type * as Bindings from "@duckdb/node-bindings";
import type { ResourceOptions } from "../options/common.ts";
import { SequelaError } from "../support/errors.ts";
import { memoryBudget } from "../support/memory.ts";
import type { Task } from "../support/task.ts";
import { diskIsFull, privateFolder } from "../support/temporary.ts";

const MILLISECONDS_BETWEEN_REPORTS = 100;
/** Unless told that it may, DuckDB takes no more, however large the input. */
const BYTES_A_THREAD = 384 * 2 ** 20;

export function sqlText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function sqlName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** DuckDB takes every path for a pattern, so that `a[1].csv` would read `a1.csv`. */
export function sqlPath(path: string): string {
  return sqlText(path.replace(/[*?[]/g, "[$&]"));
}

/** DuckDB's C interface. Its friendlier wrapper takes as long to load as a small file takes to read. */
export function bindings(): typeof Bindings {
  return createRequire(import.meta.url)("@duckdb/node-bindings");
}

interface Opened {
  database: Bindings.Database;
  connection: Bindings.Connection;
}

/** One in-memory DuckDB, which starts at its first use. */
export class Session implements AsyncDisposable {
  /** Readable by this user alone, and removed with the session. */
  readonly folder: string;
  readonly options: ResourceOptions & Task;
  readonly #removal: Disposable;
  #opened?: Promise<Opened>;
  #wrapper?: DuckDBConnection;

  constructor(options: ResourceOptions & Task = {}) {
    const folder = privateFolder();
    this.folder = folder.path;
    this.#removal = folder;
    this.options = options;
  }

  async #open(): Promise<Opened> {
    const duckdb = bindings();
    // A thread that has parsed a batch waits while it is taken in, and one more keeps its core at work.
    const { threads = availableParallelism() + 1, memoryLimit } = this.options;
    // DuckDB can spill, and the arrays that are filled from it cannot.
    const share = Math.floor(memoryBudget(memoryLimit) / 3);
    const settings = {
      autoinstall_known_extensions: false,
      autoload_known_extensions: false,
      temp_directory: `${this.folder}/spill`,
      threads,
      memory_limit: `${memoryLimit === undefined ? Math.min(share, Math.max(3, threads) * BYTES_A_THREAD) : share}B`,
    };
    const config = duckdb.create_config();
    for (const [name, value] of Object.entries(settings)) duckdb.set_config(config, name, String(value));
    const database = await duckdb.open(":memory:", config);
    const connection = await duckdb.connect(database);
    // Progress also tells early whether a table will fit. These two cannot be set before connecting.
    await duckdb.query(connection, "SET enable_progress_bar_print = false; SET enable_progress_bar = true");
    return { database, connection };
  }

  /** Starts DuckDB in the background, for a caller that is sure to need it and has other work first. */
  warmUp(): this {
    this.#opened ??= this.#open();
    // A failure is raised at the first use.
    this.#opened.catch(() => {});
    return this;
  }

  /** Runs `work` on the bare connection, with progress, and interrupts it on an abort. */
  async use<T>(work: (connection: Bindings.Connection) => Promise<T>, stage = "Reading"): Promise<T> {
    const { signal, onProgress } = this.options;
    signal?.throwIfAborted();
    this.#opened ??= this.#open();
    const { connection } = await this.#opened;
    const watch = (): void => {
      if (signal?.aborted) bindings().interrupt(connection);
      const { percentage } = bindings().query_progress(connection);
      onProgress?.({ stage, fraction: percentage > 0 ? Math.min(percentage / 100, 1) : undefined });
    };
    const timer = setInterval(watch, MILLISECONDS_BETWEEN_REPORTS);
    try {
      return await work(connection);
    } catch (error) {
      signal?.throwIfAborted();
      const message = error instanceof Error ? error.message : "";
      if (/No space left|not enough space|quota exceeded|failed to offload|File too large/i.test(message)) {
        const [, file = this.folder] = /file \\?"([^"]+?)\\?"/.exec(message) ?? [];
        throw diskIsFull(dirname(file.startsWith(this.folder) ? this.folder : file));
      }
      if (!message.includes("Out of Memory Error")) throw error;
      throw new SequelaError(
        (option) =>
          `The input does not fit in the memory allowed. Raise ${option("memoryLimit")}, or lower ${option("threads")}.`,
      );
    } finally {
      clearInterval(timer);
    }
  }

  /** Runs statements. `stage` is shown as progress. */
  async run(sql: string, stage?: string): Promise<void> {
    await this.use((connection) => bindings().query(connection, sql), stage);
  }

  async hasRows(query: string): Promise<boolean> {
    return bindings().row_count(await this.use((connection) => bindings().query(connection, query))) > 0;
  }

  /** The columns of whatever may follow FROM. */
  async columnsOf(relation: string): Promise<{ name: string; isList: boolean }[]> {
    const duckdb = bindings();
    const result = await this.use((connection) => duckdb.query(connection, `FROM ${relation} LIMIT 0`));
    return Array.from({ length: duckdb.column_count(result) }, (_, index) => ({
      name: duckdb.column_name(result, index),
      isList: duckdb.column_type(result, index) === duckdb.Type.LIST,
    }));
  }

  /** The whole of a query's small result, with each value as text or null. */
  async rows(query: string): Promise<(string | null)[][]> {
    const connection = await this.connection();
    const reader = await this.use(() => connection.runAndReadAll(`SELECT COLUMNS(*)::VARCHAR FROM (${query})`));
    return reader.getRows() as (string | null)[][];
  }

  /** The same connection through DuckDB's full interface, for appenders and typed results. */
  async connection(): Promise<DuckDBConnection> {
    const { DuckDBConnection, DuckDBInstance } = await import("@duckdb/node-api");
    this.#opened ??= this.#open();
    const { database } = await this.#opened;
    this.#wrapper ??= await this.use(async (bare) => new DuckDBConnection(bare, new DuckDBInstance(database)));
    return this.#wrapper;
  }

  /** Frees DuckDB's memory. The folder stays until the session ends. */
  async close(): Promise<void> {
    if (!this.#opened) return;
    const { database, connection } = await this.#opened;
    this.#opened = undefined;
    if (this.#wrapper) this.#wrapper.closeSync();
    else bindings().disconnect_sync(connection);
    bindings().close_sync(database);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    using _removal = this.#removal;
    await this.close();
  }
}
