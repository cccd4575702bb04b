import { distinctNames } from "../../files/header.ts";
import type { DatabaseOptions } from "../../source/options.ts";
import type { Source, SourceContext } from "../../source/source.ts";
import { type CatalogTable, wholeTable } from "../catalog.ts";
import { readCatalog } from "../read-catalog.ts";
import { stageTable } from "../staging.ts";
import { connect } from "./connect.ts";
import type { Database } from "./database.ts";
import { catalogOf } from "./tables.ts";

async function queryTable(database: Database, query: string, context: SourceContext): Promise<CatalogTable> {
  const select = query.trimEnd().replace(/;$/, "");
  const name = "the query";
  const columns = distinctNames(await database.columnsOf(select));
  return wholeTable({ name, title: "", container: database.engine, depth: 0 }, () =>
    stageTable(context, name, columns, database.csvOf(select)),
  );
}

const PERSONAL = /name|nom[eb]|addr|street|phone|mail|ssn|note|comment|text|姓名|地址|电话/i;

/**
 * Only the columns that are used are fetched whole. The first rows of the others show whether one was missed, but never
 * those that are called names, addresses or notes.
 */
async function ownTables(
  database: Database,
  schema: string | undefined,
  context: SourceContext,
): Promise<CatalogTable[]> {
  const { engine, name, quote, defaultSchema } = database;
  const listing = { engine, name, tables: await database.tables(), schema: schema ?? defaultSchema };
  return catalogOf(listing, context, (table, names, most) => {
    const columns = table.columns.map((column) =>
      most && PERSONAL.test(column) ? `NULL AS ${quote(column)}` : quote(column),
    );
    const select = `SELECT ${columns} FROM ${quote(table.schema)}.${quote(table.name)}${most ? ` LIMIT ${most}` : ""}`;
    return stageTable(context, table.name, names, database.csvOf(select));
  });
}

/** Reads a server, given its address, or an SQLite file. Rows stream to private files, so the connection is soon free. */
export async function readDatabase(
  source: string,
  { schema, query }: DatabaseOptions,
  context: SourceContext,
): Promise<Source> {
  const database = await connect(source, context.task);
  try {
    const catalog = query ? [await queryTable(database, query, context)] : await ownTables(database, schema, context);
    return await readCatalog(catalog, database.name, context);
  } catch (error) {
    context.task.signal?.throwIfAborted();
    throw error;
  } finally {
    await database.close();
  }
}
