import { sqlName, sqlText } from "../../../duckdb/session.ts";
import type { SourceContext } from "../../source/source.ts";
import type { CatalogTable } from "../catalog.ts";
import { tablesOfColumns } from "./database.ts";
import { catalogOf } from "./tables.ts";

/** The tables of an attached DuckDB database that is not a warehouse. They need no copying. */
export async function duckDbTables(database: string, path: string, context: SourceContext): Promise<CatalogTable[]> {
  const columns = await context.session.rows(`SELECT schema_name, table_name, column_name FROM duckdb_columns()
    WHERE database_name = ${sqlText(database)} AND NOT internal ORDER BY 1, 2, column_index`);
  const about = { engine: "DuckDB", name: path, tables: tablesOfColumns(columns as string[][]) };
  return catalogOf(about, context, async ({ schema, name, columns: own }, wanted) => {
    const values = own.map((column, i) => `${sqlName(column)}::VARCHAR AS ${sqlName(wanted[i])}`);
    return { name, columns: wanted, sql: `(SELECT ${values} FROM ${database}.${sqlName(schema)}.${sqlName(name)})` };
  });
}
