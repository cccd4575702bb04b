import { columnNamed } from "../columns/layout.ts";
import type { Source, SourceContext, SqlTable } from "../source/source.ts";

/** A table on offer: a file, a sheet, or a table of a database. Nothing is read until it is asked for. */
export interface CatalogTable {
  /** For messages. */
  name: string;
  /** What it is called, without folder, schema or extension. */
  title: string;
  /** Another name that the user may ask for it by. */
  alias?: string;
  /** What holds it, as `inspect` shows it, such as "Excel workbook". */
  container: string;
  /** 0 if the user named this very table; else how deep it lies in the folder, workbook or database that they named. */
  depth: number;
  /** A database holds views, copies and much else besides, so less is taken for granted there than of files. */
  inDatabase?: boolean;
  columns(): Promise<string[]>;
  /** Its rows, with at least these columns. With `most`, the first so many will do. */
  open(columns: string[], most?: number): Promise<SqlTable>;
}

/** The reader of one format: gives undefined unless the tables are in that format. */
export type FormatReader = (catalog: CatalogTable[], context: SourceContext) => Promise<Source | undefined>;

/** How to know one table of a standard format. */
export interface TableSignature {
  /** Matched against the title, in lower case and without punctuation or the number of a shard. */
  title?: RegExp;
  /** Columns that it must have; `a|b` asks for either. */
  columns: string[];
}

/** A table that is opened whole, once, whichever of its columns are wanted. */
export function wholeTable(about: Omit<CatalogTable, "columns" | "open">, open: () => Promise<SqlTable>): CatalogTable {
  let opened: Promise<SqlTable> | undefined;
  const once = (): Promise<SqlTable> => {
    opened ??= open();
    return opened;
  };
  return { ...about, columns: async () => (await once()).columns, open: once };
}

/** The table's own spelling of a column; of `a|b`, the first that it has. */
export function findColumn(columns: readonly string[], wanted: string): string | undefined {
  if (columns.includes(wanted)) return wanted;
  return wanted.split("|").flatMap((name) => columnNamed(columns, name) ?? [])[0];
}

/** Every table with the signature: a large one often comes in several files. A lone table may have any title. */
export async function findTables(catalog: CatalogTable[], signature: TableSignature): Promise<CatalogTable[]> {
  const found: CatalogTable[] = [];
  for (const table of catalog) {
    const title = table.title.toLowerCase().replace(/[^a-z]/g, "");
    if (catalog.length > 1 && signature.title?.test(title) === false) continue;
    const columns = await table.columns();
    if (signature.columns.every((column) => findColumn(columns, column))) found.push(table);
  }
  return found;
}
