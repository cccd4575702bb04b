import { BadValue } from "../cleaning/bad-value.ts";
import { checkCleaningColumns } from "../cleaning/cleaning.ts";
import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { firstFew } from "../support/wording.ts";
import { checkMap, findLayout } from "./columns/layout.ts";
import { columnsOfRole, type Layout } from "./columns/roles.ts";
import { columnNotFound } from "./columns/suggest-map.ts";
import { checkCodesAmongNames, checkCodesElsewhere, noteUnusedDates } from "./columns/unused-columns.ts";
import { addAllExcluded, addExcluded, REASONS } from "./exclusions.ts";
import { checkExists, readHead } from "./files/file-kind.ts";
import { isBasketFile, type LaidOutSource, withSource } from "./open-source.ts";
import { cleaningOf, type ReadOptions } from "./options.ts";
import { Collector } from "./scan/collector.ts";
import type { RawRecords } from "./scan/raw-records.ts";
import { BASKET_LAYOUT, scanBaskets } from "./scan/scan-baskets.ts";
import { type Records, scanRecords } from "./scan/scan-rows.ts";
import { scanSql } from "./scan/scan-sql.ts";
import type { Source, SourceContext } from "./source.ts";

/** A file or folder, several of them, "-" for standard input, or records such as `{ patient_id, date, code }`. */
export type Input = string | readonly string[] | Records;

/** How the input was taken. */
export interface Scanned extends Omit<Source, "tables" | "excluded"> {
  tables: { name: string; columns: string[]; layout: Layout }[];
  raw: RawRecords;
  mayBeNumbered?: boolean;
}

type Options = ReadOptions & Task;
type ScannedUser<T> = (scanned: Scanned) => Promise<T>;

/** The layout without the columns that nothing will use. */
export function neededColumns({ visit, diagnoses }: Layout, options: ReadOptions): Layout {
  const cleaning = cleaningOf(options);
  const isNeeded = ([role]: [string, string]): boolean =>
    role === "setting" || role === "outcome" ? cleaning[role] : true;
  return { visit: Object.fromEntries(Object.entries(visit).filter(isNeeded)), diagnoses };
}

/** Refuses, before the long work, what was asked of a column that no table has. */
function checkColumns(tables: Scanned["tables"], options: ReadOptions): void {
  const visit: Layout["visit"] = Object.assign({}, ...tables.map(({ layout }) => layout.visit));
  checkCleaningColumns(
    visit,
    tables.every(({ layout }) => layout.diagnoses.length > 1),
    options,
  );
  if (options.stratum !== undefined && !visit.stratum) {
    const columns = firstFew([...new Set(tables.flatMap((table) => table.columns))], 40);
    throw new SequelaError(`The input has no column "${options.stratum}". Its columns are ${columns}.`);
  }
}

/** Puts the file, line and column before a complaint about a value. */
async function located(error: BadValue, { tables }: LaidOutSource): Promise<SequelaError> {
  const places = tables.flatMap((table) =>
    columnsOfRole(table.layout, error.role).map((column) => ({ table, column })),
  );
  for (const { table, column } of places) {
    const line = await table.locate?.(column, error.value);
    if (line) return new SequelaError(`${table.name}, ${line}, column ${column}: ${error.message}`);
  }
  const where =
    places.length === 1 ? `${places[0].table.name}, column ${places[0].column}` : `The ${error.role} column`;
  return new SequelaError(`${where}: ${error.message}`);
}

/** With one code a row and no id, nothing would go with anything: the ids are surely under another name. */
function lacksIds({ visit, diagnosis }: RawRecords, { tables }: LaidOutSource, { map }: ReadOptions): boolean {
  if (visit.patient_id || visit.visit_id || map?.patient_id !== undefined) return false;
  const isLong = tables.every(({ layout, columns }) => layout.diagnoses.length === 1 && columns.length > 1);
  return isLong && !diagnosis.code.dictionary.texts().some((text) => /[;|；、]|\d[,\s]+[A-Z]?\d\d/.test(text));
}

/** Scans an opened source and gives it to `use`, whose complaints about values get their file and line. */
export async function scanSource<T>(
  source: LaidOutSource,
  context: SourceContext,
  options: Options,
  use: ScannedUser<T>,
): Promise<T> {
  checkColumns(source.tables, options);
  const collector = new Collector();
  for (const table of source.tables)
    await scanSql(context.session, table, neededColumns(table.layout, options), collector);
  const raw = collector.finish();
  // Read first, so that the lines of their file are accounted for too.
  const names = await source.names?.();
  addAllExcluded(raw.excluded, await context.checkRows());
  addAllExcluded(raw.excluded, source.excluded);
  if (raw.excluded[REASONS.noCode] && !options.map?.code) {
    for (const table of source.tables) await checkCodesElsewhere(table, context.session);
  }
  if (lacksIds(raw, source, options)) throw await columnNotFound(source.tables[0], context.session, "patient_id");
  if (!(options.map?.code || context.codeSystem || source.codeSystem)) checkCodesAmongNames(source.tables[0], raw);
  await noteUnusedDates(source.tables[0], context);
  try {
    return await use({ ...source, raw, names: names && (async () => names) });
  } catch (error) {
    throw error instanceof BadValue ? await located(error, source) : error;
  }
}

async function scanBasketFiles(paths: readonly string[], options: Options): Promise<Scanned> {
  const tables = paths.map((name) => ({ name, columns: [], layout: BASKET_LAYOUT }));
  if (Object.keys(options.map ?? {}).length > 0)
    throw new SequelaError("A .dat file of baskets has no columns: leave out --map.");
  checkColumns(tables, options);
  const collector = new Collector();
  await scanBaskets(paths, collector, options, options.encoding);
  return { format: "baskets", tables, raw: collector.finish(), mayBeNumbered: true };
}

async function scanMemory(records: Records, options: Options): Promise<Scanned> {
  const collector = new Collector();
  let columns: string[] = [];
  let layout: Layout | undefined;
  const withoutCodes = await scanRecords(
    records,
    (keys) => {
      columns = keys;
      layout = findLayout(keys, options);
      return layout && collector.open(neededColumns(layout, options));
    },
    options,
  );
  if (columns.length === 0) throw new SequelaError("No records were given.");
  checkMap(options.map ?? {}, columns);
  if (!layout) {
    throw new SequelaError(
      `Found no diagnosis codes among ${firstFew(columns, 30)}. Name their key, as in map: { code: "KEY" }.`,
    );
  }
  const tables = [{ name: "records", columns, layout }];
  checkColumns(tables, options);
  const raw = collector.finish();
  addExcluded(raw.excluded, REASONS.noCode, withoutCodes);
  return { format: "records in memory", tables, raw };
}

/** Some programs give a table the ending .dat too. Its first line then names a column of codes. */
async function holdsBaskets(path: string): Promise<boolean> {
  if (!isBasketFile(path) || path.includes("://")) return false;
  checkExists(path);
  const [first] = (await readHead(path, 4096)).bytes.toString().split(/[\r\n]/, 1);
  const cells = first.split(/[,;|\t]/);
  return cells.length < 2 || !findLayout(cells);
}

function isPaths(input: Input): input is readonly string[] {
  return Array.isArray(input) && input.every((each) => typeof each === "string");
}

/** Scans the input and gives it to `use`, while its files are still at hand to say on which line a value stands. */
export async function withRecords<T>(input: Input, options: Options, use: ScannedUser<T>): Promise<T> {
  const given = typeof input === "string" ? [input] : input;
  if (typeof given !== "object" || given === null || !(Symbol.iterator in given || Symbol.asyncIterator in given)) {
    throw new SequelaError("The input must be a path, an array of paths, or an array or other iterable of records.");
  }
  if (!isPaths(given)) return use(await scanMemory(given, options));
  const areBaskets = given.length > 0 && (await Promise.all(given.map(holdsBaskets))).every(Boolean);
  if (areBaskets) return use(await scanBasketFiles(given, options));
  return withSource(given, options, (source, context) =>
    scanSource(source, context, options, async (scanned) => {
      // DuckDB's memory is better spent on the cohort.
      await context.session.close();
      return use(scanned);
    }),
  );
}
