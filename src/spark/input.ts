import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { SAMPLE_ROWS, type Sample } from "../input/columns/profile.ts";
import { columnsOf } from "../input/files/delimited.ts";
import { distinctNames, findDialect, splitRows } from "../input/files/header.ts";
import { SequelaError } from "../support/errors.ts";
import type { RouteJob } from "./executor/row-router.ts";
import { type SparkSession, sparkText } from "./session.ts";

/** The input as Spark sees it. */
export interface SparkInput {
  columns: string[];
  /** The first rows, from which the columns get their roles. */
  sample(): Promise<Sample>;
  /** About how much text it comes to. */
  bytes: number;
  /** The query that gives each row as one line with at least these columns, and how to read those lines. */
  lines(wanted: string[]): { query: string } & Pick<RouteJob, "files" | "columns" | "separator" | "header" | "titles">;
}

type Table = Omit<SparkInput, "bytes">;
type InputFile = RouteJob["files"][number];
type ListedFile = InputFile & { uri: string; bytes: number };

const PARQUET = /\.(?:parquet|parq|pq)$/i;
const COMPRESSED = /\.(?:gz|bz2|zst|lz4|snappy|deflate)$/i;
const NOT_A_TABLE = /\.(?:dat|xlsx?|(?:nd)?jsonl?|duckdb|sqlite3?|db|zip|orc|avro)(?:\.gz)?$/i;
const COMPRESSION_RATIO = 6;
const FILE_ID = "xxhash64(_metadata.file_path)";

/** Spark takes every path for a pattern, and one without a scheme for a path on its own default file system. */
function locationOf(path: string): string {
  return existsSync(path) ? `file:${resolve(path).replace(/[*?[\]{}\\]/g, "\\$&")}` : path;
}

/** What may follow FROM. A view would hide the column `_metadata`. */
function tableAt(path: string, format: string): string {
  const identifier = `${format}.\`${locationOf(path).replaceAll("`", "``")}\``;
  return `IDENTIFIER(${sparkText(identifier)}) WITH (recursiveFileLookup = 'true', mergeSchema = 'true')`;
}

function fromEach(paths: readonly string[], format: string, select: (table: string, index: number) => string): string {
  return paths.map((path, index) => select(tableAt(path, format), index)).join(" UNION ALL ");
}

async function listFiles(spark: SparkSession, paths: readonly string[]): Promise<ListedFile[]> {
  const listing = fromEach(
    paths,
    "binaryFile",
    (table, i) => `SELECT ${i}, ${FILE_ID}, length, path FROM ${table} WHERE length > 0`,
  );
  const rows = (await spark.run("Finding the input", listing)).map((row) => row.split("\t"));
  return paths.flatMap((path, i) => {
    const files = rows.filter(([input]) => Number(input) === i).sort((a, b) => (a[3] < b[3] ? -1 : 1));
    if (files.length === 0) throw new SequelaError(`Spark finds no data in ${path}.`);
    return files.map(([, id, bytes, uri]) => ({ id, bytes: Number(bytes), name: files.length > 1 ? uri : path, uri }));
  });
}

/** Hashing the path for every row is worth avoiding where there is only one. */
function originOf(files: InputFile[]): string {
  return `concat(${files.length > 1 ? FILE_ID : "''"}, ':', _metadata.file_block_start)`;
}

async function openText(spark: SparkSession, paths: readonly string[], files: InputFile[]): Promise<Table> {
  const first = `SELECT value FROM ${tableAt(paths[0], "text")} WHERE _metadata.file_block_start = 0 LIMIT ${SAMPLE_ROWS}`;
  const lines = await spark.run("Reading the header", first);
  if (lines.some((line) => line.includes("\0"))) {
    throw new SequelaError(`${paths[0]} is not in UTF-8, which Spark needs, or is gzipped without the ending .gz.`);
  }
  const { separator, rows, header: place } = findDialect(`${lines.join("\n")}\n`);
  const titles = lines.slice(0, (rows[place]?.line ?? 1) - 1);
  const columns = place < 0 ? [] : columnsOf(rows.slice(place).map(({ cells }) => cells));
  const header = lines[titles.length] ?? "";
  const query = fromEach(paths, "text", (table) => `SELECT ${originOf(files)} AS key, value AS body FROM ${table}`);
  return {
    columns,
    sample: async () => ({
      columns,
      rows: splitRows(lines.slice(titles.length + 1).join("\n"), separator).map(({ cells }) => cells),
    }),
    lines: () => ({ query, files, columns, separator, header, titles }),
  };
}

/** A column of a type as text. Java would write an id, a date or a SNOMED code that is a double as 4.4054006E7. */
function asText(column: string, type: string): string {
  if (type.startsWith("array")) return `concat_ws(chr(59), CAST(${column} AS ARRAY<STRING>))`;
  const text = `CAST(${column} AS STRING)`;
  if (type !== "double") return text;
  return `IF(${column} % 1 = 0 AND abs(${column}) < 1e16, concat(CAST(${column} AS BIGINT), '.0'), ${text})`;
}

async function openParquet(spark: SparkSession, paths: readonly string[], files: InputFile[]): Promise<Table> {
  const schemas: string[][][] = [];
  for (const [i, path] of paths.entries()) {
    const described = await spark.run(
      "Reading the columns",
      `DESCRIBE QUERY SELECT * FROM ${tableAt(path, "parquet")}`,
    );
    schemas.push(described.map((row) => row.split("\t").map((cell) => cell.trim())));
    if (String(schemas[i]) === String(schemas[0])) continue;
    throw new SequelaError(`${path} does not have the columns of ${paths[0]}. Spark needs one table.`);
  }
  const columns = distinctNames(schemas[0].map(([name]) => name));
  // Columns go by number, so that no name from the data stands in a query.
  const numbers = columns.map((_, i) => `c${i}`).join(", ");
  const table: Table = {
    columns,
    async sample() {
      const rows = await spark.run(
        "Reading the first rows",
        `SELECT body FROM (${table.lines(columns).query}) LIMIT ${SAMPLE_ROWS}`,
      );
      return { columns, rows: rows.map((row) => row.split("\u0001")) };
    },
    lines(wanted) {
      const cells = wanted
        .map((column) => columns.indexOf(column))
        .map((i) => `coalesce(${asText(`c${i}`, schemas[0][i][1])}, '')`);
      const line = `replace(concat_ws(chr(1), ${cells.join(", ")}), chr(10), chr(13))`;
      const query = fromEach(
        paths,
        "parquet",
        (source) =>
          `SELECT key, ${line} AS body FROM (SELECT *, ${originOf(files)} FROM ${source}) AS t(${numbers}, key)`,
      );
      return { query, files, columns: wanted, separator: "\u0001" };
    },
  };
  return table;
}

/** Finds the files and their columns. Of their contents, only the first rows reach the driver. */
export async function openInput(spark: SparkSession, paths: readonly string[]): Promise<SparkInput> {
  const listed = await listFiles(spark, paths);
  const odd = listed.find(({ uri }) => NOT_A_TABLE.test(uri) || PARQUET.test(uri) !== PARQUET.test(listed[0].uri));
  if (odd) {
    throw new SequelaError(
      `Spark reads one table, as Parquet files or as delimited text, which leaves out ${odd.name}.`,
    );
  }
  const isParquet = PARQUET.test(listed[0].uri);
  const sizes = listed.map(({ uri, bytes }) => (isParquet || COMPRESSED.test(uri) ? COMPRESSION_RATIO : 1) * bytes);
  const files = listed.map(({ id, name }) => ({ id: listed.length > 1 ? id : "", name }));
  const table = await (isParquet ? openParquet : openText)(spark, paths, files);
  return { ...table, bytes: sizes.reduce((sum, size) => sum + size) };
}
