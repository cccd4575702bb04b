import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { type Chunks, csvParts, writeChunks } from "./chunks.ts";
import { jsonChunks } from "./json.ts";
import type { Table } from "./table.ts";

export const FILE_FORMATS = ["csv", "json", "parquet"] as const;
export type FileFormat = (typeof FILE_FORMATS)[number];

/** One table, or its parts in turn, all with the same columns. */
export type Tables = Table | Iterable<Table> | AsyncIterable<Table>;

export function partsOf(tables: Tables): Iterable<Table> | AsyncIterable<Table> {
  return "columns" in tables ? [tables] : tables;
}

/** The format that a file's extension asks for, else the one given. CSV and JSON may end in `.gz`. */
export function formatOfFile(path: string, format?: FileFormat): FileFormat {
  const extension = /\.(?:(csv|json)(?:\.gz)?|(parquet))$/.exec(path.toLowerCase());
  const named = (extension?.[1] ?? extension?.[2]) as FileFormat | undefined;
  if (named && format && named !== format)
    throw new SequelaError((option) => `${option({ format })} contradicts the name ${path}.`);
  const chosen = named ?? format;
  if (!chosen) throw new SequelaError(`Cannot tell the format of ${path}: end its name in .csv, .json or .parquet.`);
  return chosen;
}

export function tableChunks(tables: Tables, format: "csv" | "json"): Chunks {
  return (format === "csv" ? csvParts : jsonChunks)(partsOf(tables));
}

export interface WriteOptions extends Task {
  /** For a path whose extension does not say. */
  format?: FileFormat;
}

/** Writes a table as CSV, JSON or Parquet, as the file's extension says, whole or not at all. */
export async function writeTable(tables: Tables, path: string, options: WriteOptions = {}): Promise<void> {
  const format = formatOfFile(path, options.format);
  if (format !== "parquet") return writeChunks(path, tableChunks(tables, format), options);
  const { writeParquet } = await import("./parquet.ts");
  return writeParquet(partsOf(tables), path, options);
}
