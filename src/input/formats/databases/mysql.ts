import { isUtf8 } from "node:buffer";
import type { FieldPacket } from "mysql2";
import { csvLine } from "../staging.ts";
import { type Driver, inBrackets, tablesOfColumns } from "./database.ts";

const CONNECT_MILLISECONDS = 20_000;
const PIECE_LENGTH = 1 << 16;

const COLUMNS = `
  SELECT table_schema, table_name, column_name FROM information_schema.columns
  WHERE table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')
  ORDER BY 1, 2, ordinal_position`;

/** Bytes that are no text, such as a UUID's, would all turn into the same replacement characters. */
function textOf(value: unknown): string {
  const isBinary = value instanceof Buffer && (!isUtf8(value) || value.some((byte) => byte < 32));
  return isBinary ? `0x${value.toString("hex")}` : String(value);
}

function cellsOf(row: unknown[]): string[] {
  return row.map((value) => (value === null ? "" : textOf(value)));
}

export async function connectToMysql(address: URL): Promise<Driver> {
  const { default: mysql } = await import("mysql2");
  const connection = mysql.createConnection({
    uri: address.href,
    password: address.password ? undefined : (address.searchParams.get("password") ?? process.env.MYSQL_PWD),
    connectTimeout: CONNECT_MILLISECONDS,
    // The server may otherwise ask for any file on this machine.
    flags: ["-LOCAL_FILES"],
    rowsAsArray: true,
    dateStrings: true,
    jsonStrings: true,
    supportBigNumbers: true,
    bigNumberStrings: true,
  });
  const asking = connection.promise();
  let onLoss: (error: Error) => void = () => {};
  connection.on("error", (error: Error) => onLoss(error));
  try {
    await asking.query("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    await asking.query("START TRANSACTION WITH CONSISTENT SNAPSHOT");
  } catch (error) {
    connection.destroy();
    throw error;
  }
  return {
    defaultSchema: connection.config.database || undefined,
    tables: async () => tablesOfColumns(((await asking.query(COLUMNS))[0] as unknown as unknown[][]).map(cellsOf)),
    async columnsOf(query) {
      const [, fields] = await asking.query(`SELECT * FROM ${inBrackets(query)} AS asked LIMIT 0`);
      return fields.map(({ name }: FieldPacket) => name);
    },
    async *csvOf(query) {
      const rows = connection.query(query).stream({ highWaterMark: 4096 });
      // The driver tells only the connection of its loss, and the rows would never end.
      onLoss = (error) => rows.destroy(error);
      let text = "";
      for await (const row of rows) {
        text += csvLine(cellsOf(row));
        if (text.length < PIECE_LENGTH) continue;
        yield text;
        text = "";
      }
      yield text;
    },
    quote: (name) => mysql.escapeId(name, true),
    async close() {
      connection.destroy();
      onLoss(new Error("closed"));
    },
  };
}
