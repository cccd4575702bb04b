import { existsSync, realpathSync } from "node:fs";
import { fileKind } from "../input/files/file-kind.ts";
import { looksLikeAddress } from "../input/formats/databases/address.ts";
import { type DatabaseOptions, readDatabase } from "../input/formats/databases/read-database.ts";
import { readSource, type SourceOpener } from "../input/open-source.ts";
import { checkReadOptions, type ReadOptions, type SourceOptions } from "../input/options.ts";
import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { checkWritable } from "../support/temporary.ts";
import { readIncoming } from "../warehouse/incoming.ts";
import { lockWarehouse } from "../warehouse/lock.ts";
import type { VisitChanges } from "../warehouse/merge.ts";
import { storeAfresh, storeMerged, warehouseExists } from "../warehouse/store.ts";

export interface ImportOptions
  extends Omit<SourceOptions, "stratum">,
    Pick<ReadOptions, "dateOrder">,
    DatabaseOptions,
    Task {
  /** The warehouse's path. It is made if it is not there. */
  into: string;
  /** Start afresh, so that visits that the source no longer has are gone. Default: add to what is there. */
  replace?: boolean;
  /** A column with no role that is to be stored too, for `by`. */
  keep?: string;
}

export interface ImportResult extends VisitChanges {
  /** The source's, such as "PostgreSQL" or "OMOP CDM". */
  format: string;
  /** How many were copied. Those that are incomplete are counted as excluded by the commands that read them. */
  diagnoses: number;
  /** Those that were not copied, by reason. */
  excluded: Record<string, number>;
}

/** A database is opened here, since only `import` has a query or a schema to give it. Files are opened as ever. */
async function openerFor(
  sources: readonly string[],
  options: ImportOptions,
): Promise<SourceOpener | readonly string[]> {
  if (sources.some((source) => typeof source !== "string")) {
    throw new SequelaError("The source must be a database's address, a path, or an array of paths.");
  }
  const [first] = sources;
  const isAsked = options.query !== undefined || options.schema !== undefined;
  if (options.query !== undefined && (options.table || options.schema)) {
    throw new SequelaError("--query names its own tables. Leave out --table and --schema.");
  }
  if (sources.length > 1 && sources.some(looksLikeAddress)) throw new SequelaError("Import one database at a time.");
  const isSqlite = async (): Promise<boolean> => existsSync(first) && (await fileKind(first)) === "sqlite";
  if (sources.length === 1 && (looksLikeAddress(first) || (isAsked && (await isSqlite())))) {
    return (context) => readDatabase(first, options, context);
  }
  if (!isAsked) return sources;
  throw new SequelaError(
    "--query and --schema are for PostgreSQL, MySQL and SQLite. Among files, choose with --table.",
  );
}

/**
 * Copies diagnoses into a warehouse, from a database's address or from any files. New visits are added and those that
 * come again are replaced. The warehouse changes whole or not at all.
 */
export async function importRecords(source: string | readonly string[], options: ImportOptions): Promise<ImportResult> {
  const { into, replace, keep } = options ?? {};
  if (typeof into !== "string" || into === "" || looksLikeAddress(into)) {
    throw new SequelaError("--into takes the path of the warehouse, such as warehouse.duckdb.");
  }
  const readOptions = { ...options, stratum: keep };
  checkReadOptions(readOptions);
  const opener = await openerFor([source].flat(), options);
  await checkWritable(into);
  // Two names of one file must take the same lock.
  const path = existsSync(into) ? realpathSync(into) : into;
  using _lock = await lockWarehouse(path);
  const store = (await warehouseExists(into)) && !replace ? storeMerged : storeAfresh;
  await using imported = await readSource(opener, readOptions, async (opened, context) => {
    const incoming = await readIncoming(opened, context, { ...readOptions, ...context.task });
    const { diagnoses, excluded } = incoming;
    return { format: opened.format, diagnoses, excluded, ...(await store(incoming, into, context)) };
  });
  return imported.value;
}
