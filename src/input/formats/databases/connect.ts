import { SequelaError } from "../../../support/errors.ts";
import type { Task } from "../../../support/task.ts";
import { looksLikeAddress, parseAddress } from "./address.ts";
import type { Database, Driver } from "./database.ts";
import { connectToMysql } from "./mysql.ts";
import { connectToPostgres } from "./postgres.ts";
import { openSqlite } from "./sqlite.ts";

interface Target extends Pick<Database, "engine" | "name"> {
  open(): Promise<Driver>;
  censor(message: string): string;
  cure: string;
}

function targetOf(source: string): Target {
  if (!looksLikeAddress(source)) {
    const cure = "Check that it is whole, and that no other program has it locked.";
    return { engine: "SQLite", name: source, open: () => openSqlite(source), censor: String, cure };
  }
  const { url, ...address } = parseAddress(source);
  return {
    ...address,
    open: () => (address.engine === "MySQL" ? connectToMysql(url) : connectToPostgres(url)),
    cure: "Check the address, the user's password and rights, and that the server is running.",
  };
}

/** Node reports a refusal on both IPv4 and IPv6 as an error with a code and no message. */
function reasonOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return (message || code || "no reason was given").replace(/\.$/, "");
}

/** A driver's failures become messages for the user, and keep nothing of the original, which may hold the password. */
export async function connect(source: string, { signal }: Task): Promise<Database> {
  const { engine, name, open, censor, cure } = targetOf(source);
  const failure = (action: string, advice: string) => (error: unknown) => {
    throw new SequelaError(`Cannot ${action} ${name}: ${censor(reasonOf(error))}. ${advice}`);
  };
  const driver = await open().catch(failure("open", cure));
  // A slow query sends nothing for a long time, and only closing the connection stops the wait.
  signal?.addEventListener("abort", driver.close);
  return {
    ...driver,
    engine,
    name,
    tables: () => driver.tables().catch(failure("read", cure)),
    columnsOf: (query) => driver.columnsOf(query).catch(failure("run the query on", "The query must be one SELECT.")),
    async *csvOf(query) {
      try {
        yield* driver.csvOf(query);
      } catch (error) {
        failure("read", "Nothing was stored.")(error);
      }
    },
    close() {
      signal?.removeEventListener("abort", driver.close);
      return driver.close();
    },
  };
}
