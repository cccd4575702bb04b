import { SequelaError } from "../support/errors.ts";
import { worded } from "../support/option-names.ts";
import type { Task } from "../support/task.ts";
import { firstFew } from "../support/wording.ts";
import { checkCleaningColumns, cleaningOf } from "./cleaning-columns.ts";
import { checkMap, findLayout } from "./columns/layout.ts";
import { columnNotFound } from "./columns/not-found.ts";
import { needsSample, planColumns } from "./columns/plan.ts";
import { sampleOf } from "./columns/plan-table.ts";
import { SAMPLE_ROWS } from "./columns/profile.ts";
import { checkExists, readHead } from "./files/file-kind.ts";
import { isBasketFile, type LaidOutSource, readSource } from "./open-source.ts";
import { Collector } from "./scan/collector.ts";
import type { RawRecords } from "./scan/raw-records.ts";
import { BASKET_LAYOUT, scanBaskets } from "./scan/scan-baskets.ts";
import { type Records, sampleRecords, scanRecords } from "./scan/scan-rows.ts";
import { scanSql } from "./scan/scan-sql.ts";
import { addAllExcluded, addExcluded, REASONS } from "./source/exclusions.ts";
import type { ReadOptions } from "./source/options.ts";
import { columnsOfRole, type Layout } from "./source/roles.ts";
import type { DiagnosisTable, Source, SourceContext } from "./source/source.ts";
import { checkCodesAmongNames, checkCodesElsewhere } from "./unused-columns.ts";
import { BadValue } from "./values/bad-value.ts";

/** A file or folder, several of them, "-" for standard input, or records such as `{ patient_id, date, code }`. */
export type Input = string | readonly string[] | Records;

/** How the input was taken. */
export interface Scanned extends Omit<Source, "tables" | "excluded"> {
  tables: (Omit<DiagnosisTable, "sql"> & { layout: Layout })[];
  raw: RawRecords;
  mayBeNumbered?: boolean;
}

type Options = ReadOptions & Task;

const FOLLOW_UP_ROLES = ["discharge_date", "observation_start", "observation_end"];

/** The layout without the columns that nothing will use. */
export function neededColumns({ visit, diagnoses }: Layout, options: ReadOptions): Layout {
  const cleaning = cleaningOf(options);
  const isNeeded = ([role]: [string, string]): boolean =>
    !options.basketsOnly ||
    (role === "setting" || role === "outcome" ? cleaning[role] : !FOLLOW_UP_ROLES.includes(role));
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
export async function located(error: unknown, { tables }: Scanned): Promise<unknown> {
  if (!(error instanceof BadValue)) return error;
  const at = (place: string): SequelaError =>
    new SequelaError((option) => `${place}: ${worded(error.wording, option)}`);
  const places = tables.flatMap((table) =>
    columnsOfRole(table.layout, error.role).map((column) => ({ table, column })),
  );
  for (const { table, column } of places) {
    const line = await table.locate?.(column, error.value);
    if (line) return at(`${table.name}, ${line}, column ${column}`);
  }
  const where =
    places.length === 1 ? `${places[0].table.name}, column ${places[0].column}` : `The ${error.role} column`;
  return at(where);
}

/** With one code a row and no id, nothing would go with anything: the ids are surely under another name. */
function lacksIds({ visit, diagnosis }: RawRecords, { tables }: LaidOutSource, { map }: ReadOptions): boolean {
  if (visit.patient_id || visit.visit_id || map?.patient_id !== undefined) return false;
  const isLong = tables.every(({ layout, columns }) => layout.diagnoses.length === 1 && columns.length > 1);
  return isLong && !diagnosis.code.dictionary.texts().some((text) => /[;|；、]|\d[,\s]+[A-Z]?\d\d/.test(text));
}

export async function scanSource(source: LaidOutSource, context: SourceContext, options: Options): Promise<Scanned> {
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
  if (lacksIds(raw, source, options))
    throw columnNotFound(source.tables[0].name, await sampleOf(source.tables[0], context.session), "patient_id");
  if (!(options.map?.code || context.codeSystem || source.codeSystem)) checkCodesAmongNames(source.tables[0], raw);
  return { ...source, raw, names: names && (async () => names) };
}

async function scanBasketFiles(paths: readonly string[], options: Options): Promise<Scanned> {
  const tables = paths.map((name) => ({ name, columns: [], layout: BASKET_LAYOUT }));
  if (Object.keys(options.map ?? {}).length > 0)
    throw new SequelaError((option) => `A .dat file of baskets has no columns: leave out ${option("map")}.`);
  checkColumns(tables, options);
  const collector = new Collector();
  await scanBaskets(paths, collector, options, options.encoding);
  return { format: "baskets", tables, raw: collector.finish(), mayBeNumbered: true };
}

async function scanMemory(given: Records, asked: Options): Promise<Scanned> {
  const { sample, records } = await sampleRecords(given, SAMPLE_ROWS);
  const map = needsSample(sample.columns, asked) ? planColumns("the records", sample, asked) : asked.map;
  if (asked.indicators || (Array.isArray(map?.date) && map.date.length > 1)) {
    throw new SequelaError(
      "Records in memory take one date each, and codes for values. Reshape them, or give them as a file.",
    );
  }
  const options = { ...asked, map };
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

function holdingNothing(value: Scanned): { value: Scanned } & AsyncDisposable {
  return { value, [Symbol.asyncDispose]: async () => {} };
}

/** Scans the input. Until the result is disposed of, its files are at hand to say on which line a value stands. */
export async function scanInput(input: Input, options: Options): Promise<{ value: Scanned } & AsyncDisposable> {
  const given = typeof input === "string" ? [input] : input;
  if (typeof given !== "object" || given === null || !(Symbol.iterator in given || Symbol.asyncIterator in given)) {
    throw new SequelaError("The input must be a path, an array of paths, or an array or other iterable of records.");
  }
  if (!isPaths(given)) return holdingNothing(await scanMemory(given, options));
  const areBaskets = given.length > 0 && (await Promise.all(given.map(holdsBaskets))).every(Boolean);
  if (areBaskets) return holdingNothing(await scanBasketFiles(given, options));
  return readSource(given, options, async (source, context) => {
    const scanned = await scanSource(source, context, options);
    // DuckDB's memory is better spent on the cohort.
    await context.session.close();
    return scanned;
  });
}
