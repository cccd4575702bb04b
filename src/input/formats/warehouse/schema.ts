import { type Session, sqlText } from "../../../duckdb/session.ts";
import { SequelaError } from "../../../support/errors.ts";

/**
 * A warehouse is a DuckDB file with three tables.
 *
 * - `sequela_warehouse`: one row, with `format_version`, `opaque_codes` and `unordered`.
 * - `records`: the sources' rows in their order, as text, with dates in ISO form. Columns are named by role. A wide
 *   source adds `code_2`, `present_on_admission_2` and so on, and a column that was asked for is `kept_NAME`.
 * - `names`: `code`, `icd_version` and `name`.
 */
export const FORMAT_VERSION = 1;

export const KEPT_PREFIX = "kept_";

export interface Warehouse {
  /** Its name in SQL. */
  database: string;
  /** Those of `records`. */
  columns: string[];
  /** Whether its items are plain text, even those that look like ICD codes. */
  hasOpaqueCodes: boolean;
  /** Whether the order of its rows says nothing of rank. */
  unordered: boolean;
}

/** Rows with the columns of a warehouse's `records`, and `position` for their order. */
export interface Records {
  sql: string;
  columns: string[];
  /** The further columns that tell its visits apart: where those have no id, and where they have one. */
  keyedBy?: { setting: string[]; withId: string[] };
}

/** What an attached DuckDB file says of itself, or undefined if it is no warehouse. */
export async function describeWarehouse(
  session: Session,
  database: string,
  path: string,
): Promise<Warehouse | undefined> {
  const listed = await session.rows(`SELECT table_name, column_name FROM duckdb_columns()
    WHERE database_name = ${sqlText(database)} AND schema_name = 'main' ORDER BY column_index`);
  if (!listed.some(([table]) => table === "sequela_warehouse")) return undefined;
  const [[version] = []] = await session.rows(`SELECT format_version FROM ${database}.sequela_warehouse`);
  if (Number(version) > FORMAT_VERSION) {
    throw new SequelaError(
      `${path} is a warehouse of format ${version}, and this Sequela reads up to ${FORMAT_VERSION}. Upgrade Sequela.`,
    );
  }
  const columns = listed.flatMap(([table, column]) => (table === "records" && column) || []);
  if (!version || !columns.includes("code")) {
    throw new SequelaError(
      `${path} has been altered and is no longer a warehouse. Restore it, or import its source again.`,
    );
  }
  const [[opaque, unordered]] = await session.rows(`SELECT opaque_codes, unordered FROM ${database}.sequela_warehouse`);
  return { database, columns, hasOpaqueCodes: opaque === "true", unordered: unordered === "true" };
}
