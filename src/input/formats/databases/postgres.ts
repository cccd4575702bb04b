import { type Driver, inBrackets, tablesOfColumns } from "./database.ts";

const CONNECT_MILLISECONDS = 20_000;

/** The two last settings make rows come in the order in which they are stored, the same each time. */
const BEGIN = `
  BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
  SET LOCAL DateStyle = ISO;
  SET LOCAL client_encoding = UTF8;
  SET LOCAL synchronize_seqscans = off;
  SET LOCAL max_parallel_workers_per_gather = 0`;

/** From the catalog, since information_schema hides materialised views and would list each partition as a table. */
const COLUMNS = `
  SELECT n.nspname, c.relname, a.attname
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND a.attnum > 0 AND NOT a.attisdropped
    AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT')
  ORDER BY 1, 2, a.attnum`;

export async function connectToPostgres(address: URL): Promise<Driver> {
  const [{ default: pg }, { default: copy }] = await Promise.all([import("pg"), import("pg-copy-streams")]);
  const client = new pg.Client({
    connectionString: address.href,
    connectionTimeoutMillis: CONNECT_MILLISECONDS,
    fallback_application_name: "sequela",
  });
  // A lost connection also fails the query in progress, which is where it gets reported.
  client.on("error", () => {});
  try {
    await client.connect();
    await client.query(BEGIN);
  } catch (error) {
    await client.end();
    throw error;
  }
  return {
    tables: async () => tablesOfColumns((await client.query({ text: COLUMNS, rowMode: "array" })).rows),
    async columnsOf(query) {
      // A parameter makes this a prepared statement, and the server prepares no more than one statement.
      const { fields } = await client.query(`SELECT * FROM ${inBrackets(query)} AS asked LIMIT $1`, [0]);
      return fields.map(({ name }) => name);
    },
    csvOf: (query) => client.query(copy.to(`COPY ${inBrackets(query)} TO STDOUT (FORMAT csv)`)),
    quote: pg.escapeIdentifier,
    close: () => client.end(),
  };
}
