import { join } from "node:path";
import { Session, sqlPath, sqlText } from "../duckdb/session.ts";
import type { Task } from "../support/task.ts";
import { writeAtomically } from "../support/temporary.ts";
import { csvParts, writeChunks } from "./chunks.ts";
import type { Column, Table } from "./table.ts";

function holdsFractions(values: ArrayLike<number>): boolean {
  if (values instanceof Int32Array) return false;
  return values instanceof Float64Array || Array.from(values).some((value) => !Number.isSafeInteger(value));
}

function typeOf(column: Column): string {
  if (column.kind !== "number") return "VARCHAR";
  return holdsFractions(column.values) ? "DOUBLE" : "BIGINT";
}

/** Writes the cells that CSV would hold, by way of a private CSV file, which DuckDB reads faster than it can be fed. */
export async function writeParquet(
  tables: Iterable<Table> | AsyncIterable<Table>,
  path: string,
  task: Task,
): Promise<void> {
  const types = new Map<string, string>();
  async function* notingTypes(): AsyncGenerator<Table> {
    for await (const table of tables) {
      for (const column of table.columns) {
        if ((types.get(column.name) ?? "BIGINT") === "BIGINT") types.set(column.name, typeOf(column));
      }
      yield table;
    }
  }
  // One thread, so that row groups and bytes are the same on every machine.
  await using session = new Session({ ...task, threads: 1 });
  const csv = join(session.folder, "result.csv");
  await writeChunks(csv, csvParts(notingTypes(), { guardFormulas: false }), task);
  const columns = [...types].map(([name, type]) => `${sqlText(name)}: '${type}'`).join(", ");
  const rows = `read_csv(${sqlPath(csv)}, auto_detect = false, header = true, delim = ',', quote = '"', escape = '"', columns = {${columns}})`;
  await writeAtomically(path, (draft) =>
    session.run(`COPY (FROM ${rows}) TO ${sqlText(draft)} (FORMAT parquet, USE_TMP_FILE false)`, "Writing"),
  );
}
