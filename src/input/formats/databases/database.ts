export interface DatabaseTable {
  schema: string;
  name: string;
  columns: string[];
}

/** A connection that can only read, and that sees the database as it was at one moment. */
export interface Driver {
  /** The schema that its address names, if any. */
  defaultSchema?: string;
  /** Every table and view that the user may read, outside the system's own schemas. */
  tables(): Promise<DatabaseTable[]>;
  /** The names of a query's columns. Anything but one SELECT fails here, before it can be run. */
  columnsOf(query: string): Promise<string[]>;
  /** A query's rows as CSV with no header, streamed, with values as the database spells them. */
  csvOf(query: string): AsyncIterable<string | Uint8Array>;
  quote(name: string): string;
  close(): Promise<void>;
}

export interface Database extends Driver {
  engine: string;
  /** Fit to print. */
  name: string;
}

/** Gathers rows of a schema, a table and one of its columns into tables. */
export function tablesOfColumns(rows: Iterable<string[]>): DatabaseTable[] {
  const tables = new Map<string, DatabaseTable>();
  for (const [schema, name, column] of rows) {
    const key = `${schema}\0${name}`;
    const table = tables.get(key) ?? { schema, name, columns: [] };
    tables.set(key, table);
    table.columns.push(column);
  }
  return [...tables.values()];
}

/** On lines of its own, so that a comment at the query's end cannot swallow what follows. */
export function inBrackets(query: string): string {
  return `(\n${query}\n)`;
}
