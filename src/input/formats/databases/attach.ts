import { resolve } from "node:path";
import { type Session, sqlText } from "../../../duckdb/session.ts";
import { SequelaError } from "../../../support/errors.ts";
import { freshName } from "../staging.ts";

/** Opens a DuckDB file for reading only, and gives the name that it has in SQL. */
export async function attachDuckDb(session: Session, path: string): Promise<string> {
  const database = freshName();
  try {
    await session.run(`ATTACH ${sqlText(resolve(path))} AS ${database} (TYPE duckdb, READ_ONLY)`);
    return database;
  } catch (error) {
    if (!(error instanceof Error) || !/^\w[\w ]* Error:/.test(error.message)) throw error;
    if (/lock/i.test(error.message))
      throw new SequelaError(`${path} is open for writing in another program. Close it there first.`);
    throw new SequelaError(
      `${path} is damaged, or was made by a later DuckDB. Restore it, or import its source again.`,
    );
  }
}
