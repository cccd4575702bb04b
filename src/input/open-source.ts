import { createReadStream, statSync } from "node:fs";
import { withSession } from "../duckdb/session.ts";
import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { withPrivateFolder } from "../support/temporary.ts";
import { normalName } from "./columns/column-names.ts";
import { checkMap, findLayout } from "./columns/layout.ts";
import type { Layout } from "./columns/roles.ts";
import { columnNotFound } from "./columns/suggest-map.ts";
import type { Repairs } from "./files/delimited.ts";
import { writeCopy } from "./files/encoding.ts";
import { checkExists, fileKind, TABLE_FORMATS } from "./files/file-kind.ts";
import { OpenFiles, ReadAgain } from "./files/open-files.ts";
import type { SourceOptions } from "./options.ts";
import type { DiagnosisTable, Source, SourceContext } from "./source.ts";

/** A source whose every table has its layout. */
export interface LaidOutSource extends Source {
  tables: (DiagnosisTable & { layout: Layout })[];
}

export type SourceOpener = (context: SourceContext) => Promise<Source>;
type SourceUser<T> = (source: LaidOutSource, context: SourceContext) => Promise<T>;

/** Columns that together mark a table as part of a standard format, which has rules of its own. */
const FORMAT_MARKS = [["conditionconceptid"], ["subjectid", "time", "code"], ["beneid"], ["desynpufid"]];

export function isBasketFile(path: string): boolean {
  return /\.dat(?:\.gz)?$/i.test(path);
}

function isAddress(path: string): boolean {
  return /^\w+:\/\//.test(path);
}

function isStream(path: string): boolean {
  if (path === "-") return true;
  if (isAddress(path)) return false;
  checkExists(path);
  const stats = statSync(path);
  return !stats.isFile() && !stats.isDirectory();
}

async function openPlainTable(path: string, context: SourceContext): Promise<Source | undefined> {
  const kind = isAddress(path) ? undefined : await fileKind(path);
  if (kind !== "text" && kind !== "parquet") return undefined;
  const table = await context.openTable(path);
  const names = new Set(table.columns.map(normalName));
  const layout = FORMAT_MARKS.some((marks) => marks.every((mark) => names.has(mark)))
    ? undefined
    : findLayout(table.columns, context);
  return layout && { format: TABLE_FORMATS[kind], tables: [{ ...table, layout }] };
}

async function openPaths(paths: string[], context: SourceContext): Promise<Source> {
  const plain = paths.length === 1 && !context.table?.length ? await openPlainTable(paths[0], context) : undefined;
  if (plain) {
    checkMap(context.map, plain.tables[0].columns);
    return plain;
  }
  return (await import("./formats/recognise.ts")).recognise(paths, context);
}

async function layOut(
  source: Source,
  context: SourceContext,
  relabel: (text: string) => string,
): Promise<LaidOutSource> {
  const tables: LaidOutSource["tables"] = [];
  for (const table of source.tables) {
    const layout = table.layout ?? findLayout(table.columns, context);
    if (!layout) throw await columnNotFound(table, context.session);
    tables.push({ ...table, name: relabel(table.name), layout });
  }
  return { ...source, tables };
}

/** Opens and uses a source, again if one of its files turns out to need a repair. Each repair is made only once. */
async function useSource<T>(
  open: SourceOpener,
  options: SourceOptions & Task,
  use: SourceUser<T>,
  labels = new Map<string, string>(),
): Promise<T> {
  const repairs = new Map<string, Repairs>();
  const relabel = (text: string): string =>
    [...labels].reduce((told, [copy, label]) => told.replaceAll(copy, label), text);
  const said = new Set<string>();
  const onNotice = (message: string): void => {
    if (!said.has(message)) options.onNotice?.(relabel(message));
    said.add(message);
  };
  const task = { signal: options.signal, onProgress: options.onProgress, onNotice };
  const { map = {}, stratum, table, skipBadRows = false } = options;
  const codeSystem = options.codeSystem === "auto" ? undefined : options.codeSystem;
  for (;;) {
    try {
      return await withSession({ ...options, ...task }, async (session) => {
        const files = new OpenFiles(session, options, repairs);
        const context: SourceContext = {
          ...{ session, task, map, stratum, table, skipBadRows, codeSystem },
          openTable: (path, name) => files.open(path, name ?? path),
          checkRows: () => files.checkRows(),
        };
        try {
          return await use(await layOut(await open(context), context, relabel), context);
        } catch (error) {
          throw files.explain(error);
        }
      });
    } catch (error) {
      if (error instanceof SequelaError) error.message = relabel(error.message);
      if (!(error instanceof ReadAgain)) throw error;
    }
  }
}

/**
 * Opens files, folders or standard input ("-") as one source, or lets a function open it, and gives it to `use`,
 * which may be called more than once. Private copies last until it is done.
 */
export async function withSource<T>(
  input: string | readonly string[] | SourceOpener,
  options: SourceOptions & Task,
  use: SourceUser<T>,
): Promise<T> {
  if (typeof input === "function") return useSource(input, options, use);
  const paths = [...new Set(typeof input === "string" ? [input] : input)];
  if (paths.length === 0) throw new SequelaError("No input was given. Name a file or a folder of diagnoses.");
  const streams = paths.filter(isStream);
  if (streams.length === 0) return useSource((context) => openPaths(paths, context), options, use);
  if (streams.includes("-") && process.stdin.isTTY) {
    throw new SequelaError('"-" reads standard input, and nothing is piped in. Name a file instead.');
  }
  // A stream can be read only once, and a file's start is read before the rest.
  return withPrivateFolder(async (folder) => {
    const labels = new Map<string, string>();
    for (const stream of streams) {
      const copy = await writeCopy(stream === "-" ? process.stdin : createReadStream(stream), folder, options);
      labels.set(copy, stream === "-" ? "standard input" : stream);
      paths[paths.indexOf(stream)] = copy;
    }
    return useSource((context) => openPaths(paths, context), options, use, labels);
  });
}
