import { createReadStream, statSync } from "node:fs";
import { Session } from "../duckdb/session.ts";
import { SequelaError } from "../support/errors.ts";
import { asProperties, type Wording, worded } from "../support/option-names.ts";
import type { Task } from "../support/task.ts";
import { privateFolder } from "../support/temporary.ts";
import { normalName } from "./columns/column-names.ts";
import { checkMap } from "./columns/layout.ts";
import { columnNotFound } from "./columns/not-found.ts";
import { planTable, sampleOf } from "./columns/plan-table.ts";
import type { Repairs } from "./files/delimited.ts";
import { writeCopy } from "./files/encoding.ts";
import { checkExists, fileKind, TABLE_FORMATS } from "./files/file-kind.ts";
import { OpenFiles, ReadAgain } from "./files/open-files.ts";
import type { SourceOptions } from "./source/options.ts";
import type { Layout } from "./source/roles.ts";
import type { DiagnosisTable, Source, SourceContext } from "./source/source.ts";

/** A source whose every table has its layout. */
export interface LaidOutSource extends Source {
  tables: (DiagnosisTable & { layout: Layout })[];
}

export type SourceOpener = (context: SourceContext) => Promise<Source>;
type SourceReader<T> = (source: LaidOutSource, context: SourceContext) => Promise<T>;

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
  if (FORMAT_MARKS.some((marks) => marks.every((mark) => names.has(mark)))) return undefined;
  checkMap(context.map, table.columns);
  return { format: TABLE_FORMATS[kind], tables: [table] };
}

async function openPaths(paths: string[], context: SourceContext): Promise<Source> {
  const plain = paths.length === 1 && !context.table?.length ? await openPlainTable(paths[0], context) : undefined;
  return plain ?? (await import("./formats/recognise.ts")).recognise(paths, context);
}

async function layOut(
  source: Source,
  context: SourceContext,
  relabel: (text: string) => string,
  show: <Table extends DiagnosisTable>(table: Table) => Promise<Table>,
): Promise<LaidOutSource> {
  const tables: LaidOutSource["tables"] = [];
  for (const given of source.tables) {
    const table = await show(given.layout ? given : await planTable(await show(given), context));
    const { layout } = table;
    if (!layout) throw columnNotFound(table.name, await sampleOf(table, context.session));
    tables.push({ ...table, name: relabel(table.name), layout });
  }
  return { ...source, tables, unordered: source.unordered || tables.some(({ isUnranked }) => isUnranked) };
}

/** A stream can be read only once, and a file's start is read before the rest. Gives the paths, and the copies' labels. */
async function copyStreams(
  input: readonly string[],
  stack: AsyncDisposableStack,
  task: Task,
): Promise<[string[], Map<string, string>]> {
  const paths = [...new Set(input)];
  if (paths.length === 0) throw new SequelaError("No input was given. Name a file or a folder of diagnoses.");
  const labels = new Map<string, string>();
  for (const stream of paths.filter(isStream)) {
    if (stream === "-" && process.stdin.isTTY) {
      throw new SequelaError('"-" reads standard input, and nothing is piped in. Name a file instead.');
    }
    const folder = stack.use(privateFolder());
    const copy = await writeCopy(stream === "-" ? process.stdin : createReadStream(stream), folder.path, task);
    labels.set(copy, stream === "-" ? "standard input" : stream);
    paths[paths.indexOf(stream)] = copy;
  }
  return [paths, labels];
}

/**
 * Opens files, folders or standard input ("-") as one source, or lets a function open it, and has `read` read it:
 * again, whenever a file turns out to need a repair. Private copies last until the result is disposed of.
 */
export async function readSource<T>(
  input: readonly string[] | SourceOpener,
  options: SourceOptions & Task,
  read: SourceReader<T>,
): Promise<{ value: T } & AsyncDisposable> {
  await using stack = new AsyncDisposableStack();
  const [paths, labels = []] = typeof input === "function" ? [[]] : await copyStreams(input, stack, options);
  const open: SourceOpener = typeof input === "function" ? input : (context) => openPaths(paths, context);
  const repairs = new Map<string, Repairs>();
  const relabel = (text: string): string =>
    [...labels].reduce((told, [copy, label]) => told.replaceAll(copy, label), text);
  const [said, shown] = [new Set<string>(), new Set<string>()];
  const relabelled =
    (wording: Wording): Wording =>
    (option) =>
      relabel(worded(wording, option));
  const onNotice = (notice: Wording): void => {
    const text = worded(notice, asProperties);
    if (!said.has(text)) options.onNotice?.(relabelled(notice));
    said.add(text);
  };
  const task = { signal: options.signal, onProgress: options.onProgress, onNotice };
  const { map = {}, stratum, table, dateOrder, dateOrigin, indicators, skipBadRows = false } = options;
  const codeSystem = options.codeSystem === "auto" ? undefined : options.codeSystem;
  for (;;) {
    const session = stack.use(new Session({ ...options, ...task })).warmUp();
    const files = new OpenFiles(session, options, repairs);
    shown.clear();
    async function show<Table extends DiagnosisTable>(table: Table): Promise<Table> {
      const { name, columns, layout } = table;
      options.onTable?.({ name, columns, layout, rows: shown.has(name) ? [] : (await sampleOf(table, session)).rows });
      shown.add(name);
      return table;
    }
    const context: SourceContext = {
      ...{ session, task, map, stratum, table, skipBadRows, dateOrder, dateOrigin, indicators, codeSystem },
      openTable: (path, name) => files.open(path, name ?? path).then(show),
      checkRows: () => files.checkRows(),
    };
    try {
      const value = await read(await layOut(await open(context), context, relabel, show), context);
      const kept = stack.move();
      return { value, [Symbol.asyncDispose]: () => kept.disposeAsync() };
    } catch (thrown) {
      const error = files.explain(thrown);
      if (error instanceof SequelaError) error.reword(relabelled(error.wording));
      if (!(error instanceof ReadAgain)) throw error;
      await session[Symbol.asyncDispose]();
    }
  }
}
