import { Session } from "../../src/duckdb/session.ts";

/** Runs statements in a DuckDB of their own, which has let go of its files by the time they return. */
export async function runSql(statements) {
  await using session = new Session();
  await session.run(statements);
}
