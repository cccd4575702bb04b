import { existsSync, realpathSync } from "node:fs";
import { fileKind } from "../input/files/file-kind.ts";
import { looksLikeAddress } from "../input/formats/databases/address.ts";
import { readDatabase } from "../input/formats/databases/read-database.ts";
import { readSource, type SourceOpener } from "../input/open-source.ts";
import { DATABASE_OPTIONS, SOURCE_OPTIONS } from "../input/source/options.ts";
import { TASK_OPTIONS } from "../options/common.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions, type Settled } from "../options/parse.ts";
import { choice, custom, SWITCH, text } from "../options/values.ts";
import { SequelaError } from "../support/errors.ts";
import { checkWritable } from "../support/temporary.ts";
import { readIncoming } from "../warehouse/incoming.ts";
import { lockWarehouse } from "../warehouse/lock.ts";
import type { VisitChanges } from "../warehouse/merge.ts";
import { storeAfresh, storeMerged, warehouseExists } from "../warehouse/store.ts";

export const IMPORT_OPTIONS = {
  into: {
    ...custom<string>(
      "the path of the warehouse, such as warehouse.duckdb",
      (path) => typeof path === "string" && path !== "" && !looksLikeAddress(path),
    ),
    placeholder: "<file>",
    isRequired: true,
    isSecret: true,
    help: "the warehouse, which is made or brought up to date",
  },
  replace: { ...SWITCH, help: "start afresh, dropping the visits that the source no longer has" },
  onConflict: {
    ...choice(["replace", "keep"]),
    help: "for a visit whose id comes again with another date or setting: replace it, or keep both",
  },
  keep: { ...text("<column>"), help: "also store this column, to stratify by" },
  ...DATABASE_OPTIONS,
  ...SOURCE_OPTIONS,
  ...TASK_OPTIONS,
} as const;

export type ImportOptions = Given<typeof IMPORT_OPTIONS>;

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
  options: Settled<typeof IMPORT_OPTIONS>,
): Promise<SourceOpener | readonly string[]> {
  if (sources.some((source) => typeof source !== "string")) {
    throw new SequelaError("The source must be a database's address, a path, or an array of paths.");
  }
  const [first] = sources;
  const isAsked = options.query !== undefined || options.schema !== undefined;
  if (options.query !== undefined && (options.table || options.schema)) {
    throw new SequelaError(
      (option) => `${option("query")} names its own tables. Leave out ${option("table")} and ${option("schema")}.`,
    );
  }
  if (sources.length > 1 && sources.some(looksLikeAddress)) throw new SequelaError("Import one database at a time.");
  const isSqlite = async (): Promise<boolean> => existsSync(first) && (await fileKind(first)) === "sqlite";
  if (sources.length === 1 && (looksLikeAddress(first) || (isAsked && (await isSqlite())))) {
    return (context) => readDatabase(first, options, context);
  }
  if (!isAsked) return sources;
  throw new SequelaError(
    (option) =>
      `${option("query")} and ${option("schema")} are for PostgreSQL, MySQL and SQLite. Among files, choose with ${option("table")}.`,
  );
}

/**
 * Copies diagnoses into a warehouse, from a database's address or from any files. New visits are added and those that
 * come again are replaced. The warehouse changes whole or not at all.
 */
export async function importRecords(source: string | readonly string[], given: ImportOptions): Promise<ImportResult> {
  const options = parseOptions("importRecords", IMPORT_OPTIONS, given);
  const { into, replace, keep } = options;
  const readOptions = { ...options, stratum: keep };
  const opener = await openerFor([source].flat(), options);
  await checkWritable(into);
  // Two names of one file must take the same lock.
  const path = existsSync(into) ? realpathSync(into) : into;
  using _lock = await lockWarehouse(path);
  const store: typeof storeMerged = (await warehouseExists(into)) && !replace ? storeMerged : storeAfresh;
  await using imported = await readSource(opener, readOptions, async (opened, context) => {
    const incoming = await readIncoming(opened, context, { ...readOptions, ...context.task });
    const { diagnoses, excluded } = incoming;
    return {
      format: opened.format,
      diagnoses,
      excluded,
      ...(await store(incoming, into, context, options.onConflict)),
    };
  });
  return imported.value;
}
