import { TASK_OPTIONS } from "../options/common.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions, parseValue } from "../options/parse.ts";
import { choice, holding, text } from "../options/values.ts";
import type { Table } from "../output/table.ts";
import { FILE_FORMATS, writeTable as write } from "../output/write.ts";

const WRITE_OPTIONS = {
  /** For a path whose extension does not say. */
  format: choice(FILE_FORMATS),
  ...TASK_OPTIONS,
};

/** Writes a table as CSV, JSON or Parquet, as the file's extension says, whole or not at all. */
export async function writeTable(table: Table, path: string, options?: Given<typeof WRITE_OPTIONS>): Promise<void> {
  return write(
    parseValue(
      "The first argument of writeTable",
      holding<Table>("columns", "the table of a result: result.table"),
      table,
    ),
    parseValue("The second argument of writeTable", text(""), path),
    parseOptions("writeTable", WRITE_OPTIONS, options),
  );
}
