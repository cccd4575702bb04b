import { type Chunks, sendChunks, writeChunks } from "../output/chunks.ts";
import type { Table } from "../output/table.ts";
import { renderTable } from "../output/text.ts";
import { formatOfFile, partsOf, type Tables, tableChunks, writeTable } from "../output/write.ts";
import type { OutputOptions } from "./output.ts";
import { clearProgress, print, terminalTask } from "./terminal.ts";

/** A command's result, in each form that can be asked for. */
export interface Result {
  /** As a function, it is made only if needed. */
  table: Tables | (() => Table);
  /** Replaces the table as the JSON form. */
  json?: unknown;
  /** Replaces the table as the form for people. */
  text?: () => string | Promise<string>;
}

function printChunks(chunks: Chunks): Promise<void> {
  clearProgress();
  return sendChunks(chunks, (chunk) => new Promise((resolve) => process.stdout.write(chunk, resolve)));
}

/** Sends a result where -o and --format say. */
export async function emit({ output, format: asked }: OutputOptions, { table, json, text }: Result): Promise<void> {
  const tables = (): Tables => (typeof table === "function" ? table() : table);
  const fileFormat = asked === "table" ? undefined : asked;
  const format = output === undefined ? fileFormat : formatOfFile(output, fileFormat);
  if (format === "json" && json !== undefined) {
    const chunks = [`${JSON.stringify(json, undefined, 2)}\n`];
    return output === undefined ? printChunks(chunks) : writeChunks(output, chunks);
  }
  if (output !== undefined) return writeTable(tables(), output, { format, onProgress: terminalTask().onProgress });
  if (format === "csv" || format === "json") return printChunks(tableChunks(tables(), format));
  if (text) return print(await text());
  for await (const part of partsOf(tables())) print(await renderTable(part));
}
