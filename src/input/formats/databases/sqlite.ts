import { sqlName } from "../../../duckdb/session.ts";
import { type Driver, inBrackets, tablesOfColumns } from "./database.ts";

const WAIT_FOR_WRITER_MILLISECONDS = 10_000;
const ROWS_A_PIECE = 1000;

const COLUMNS = `
  SELECT 'main', tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
  WHERE tables.type IN ('table', 'view') AND tables.name NOT LIKE 'sqlite%' ORDER BY tables.name, columns.cid`;

/** SQLite has no type for dates, so a column of them may hold Unix seconds or Julian days, or milliseconds, which are read as in any file. Nor does it mind 7.0 for 7. */
function valueSql(name: string, type: string | null): string {
  const value = sqlName(name);
  const isMoment = `abs(${value}) BETWEEN 1e8 AND 1e11 OR ${value} BETWEEN 2.3e6 AND 2.6e6 OR (abs(${value}) BETWEEN 1 AND 1e8 AND ${value} % 86400 = 0)`;
  const date = /date|time/i.test(`${name} ${type}`) ? `WHEN ${isMoment} THEN datetime(${value}, 'auto')` : "";
  return `CASE WHEN typeof(${value}) NOT IN ('integer', 'real') THEN ${value} ${date}
    WHEN ${value} = CAST(${value} AS INTEGER) THEN CAST(${value} AS INTEGER) ELSE ${value} END`;
}

export async function openSqlite(path: string): Promise<Driver> {
  const { DatabaseSync } = await import("node:sqlite");
  const database = new DatabaseSync(path, {
    readOnly: true,
    returnArrays: true,
    timeout: WAIT_FOR_WRITER_MILLISECONDS,
  });
  const rowsOf = <Row>(query: string): Iterable<Row> => database.prepare(query).iterate() as Iterable<Row>;
  const fieldsOf = (query: string) => database.prepare(`SELECT * FROM ${inBrackets(query)}`).columns();
  database.exec("BEGIN");
  return {
    tables: async () => tablesOfColumns(rowsOf(COLUMNS)),
    columnsOf: async (query) => fieldsOf(query).map(({ name }) => name),
    async *csvOf(query) {
      const cells = fieldsOf(query).map(
        ({ name, type }) => `coalesce('"' || replace(${valueSql(name, type)}, '"', '""') || '"', '')`,
      );
      const [[encoding]] = rowsOf<string[]>("PRAGMA encoding");
      // As bytes, because the driver would silently replace whatever is not valid UTF-8.
      const lines = `SELECT CAST(${cells.join(" || ',' || ")} || char(10) AS BLOB) FROM ${inBrackets(query)}`;
      const decoder = new TextDecoder(encoding, { fatal: true });
      let piece: Uint8Array[] = [];
      for (const [line] of rowsOf<Uint8Array[]>(lines)) {
        if (piece.push(line) < ROWS_A_PIECE) continue;
        yield decoder.decode(Buffer.concat(piece));
        piece = [];
      }
      yield decoder.decode(Buffer.concat(piece));
    },
    quote: sqlName,
    close: async () => database[Symbol.dispose](),
  };
}
