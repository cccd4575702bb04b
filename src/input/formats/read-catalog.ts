import { SequelaError } from "../../support/errors.ts";
import { firstFew } from "../../support/wording.ts";
import { checkMap } from "../columns/layout.ts";
import type { Source, SourceContext } from "../source/source.ts";
import type { CatalogTable, FormatReader } from "./catalog.ts";
import { readCmsClaims } from "./cms.ts";
import { readHospitalTables } from "./hospital-tables.ts";
import { readMeds } from "./meds.ts";
import { readMimic } from "./mimic.ts";
import { readOmop } from "./omop.ts";
import { readSynthea } from "./synthea.ts";

/** Those that go by titles come first, since they need not open every file. */
const STANDARD_FORMATS: FormatReader[] = [readMimic, readOmop, readSynthea, readMeds, readCmsClaims];

/** The tables that the `table` option names, which then count as files that the user named. */
function askedFor(catalog: CatalogTable[], names: readonly string[] = []): CatalogTable[] {
  if (names.length === 0) return catalog;
  const tables = names.flatMap((asked) => {
    const isAsked = (name?: string): boolean => name?.toLowerCase() === asked.toLowerCase();
    const found = catalog.filter(({ title, alias, name }) => [title, alias, name].some(isAsked));
    if (found.length > 0) return found;
    const titles = [...new Set(catalog.map(({ title }) => title))];
    throw new SequelaError(
      (option) => `${option("table")}: there is no table or sheet "${asked}". There are ${firstFew(titles, 30)}.`,
    );
  });
  return [...new Set(tables)].map((table) => ({ ...table, depth: 0 }));
}

async function readFormat(catalog: CatalogTable[], context: SourceContext): Promise<Source | undefined> {
  for (const read of STANDARD_FORMATS) {
    const source = await read(catalog, context);
    if (source) return source;
  }
}

/** Reads the tables as the first format that they fit, and tells which were used. `name` stands for them all. */
export async function readCatalog(offered: CatalogTable[], name: string, context: SourceContext): Promise<Source> {
  const used = new Map<string, CatalogTable>();
  const catalog = askedFor(offered, context.table).map((table) => ({
    ...table,
    open(columns: string[], most?: number) {
      if (most === undefined) used.set(table.name, table);
      return table.open(columns, most);
    },
  }));
  const standard = await readFormat(catalog, context);
  const source = standard ?? (await readHospitalTables(catalog, context));
  const looked = source ? [...used.values()] : catalog;
  if (Object.keys(context.map).length > 0) {
    checkMap(context.map, [...new Set((await Promise.all(looked.map((table) => table.columns()))).flat())]);
  }
  if (!source) {
    const [first] = catalog;
    // Read as it is, a lone table gets the advice on mapping columns that any file would.
    if (catalog.length === 1) return { format: first.container, tables: [await first.open(await first.columns())] };
    const titles = firstFew([...new Set(catalog.map(({ title }) => title))], 30);
    throw new SequelaError(
      (option) =>
        `No table in ${name} has a column of diagnosis codes that Sequela knows. Name the column with ` +
        `${option({ map: { code: "COLUMN" } })}, or choose the table with ${option("table")}. The tables are ${titles}.`,
    );
  }
  // That a standard format's folder holds much else is no news.
  const unused = catalog.filter(({ name, depth }) => !used.has(name) && (depth === 0 || !standard));
  if (unused.length > 0) {
    context.task.onNotice?.(
      `Read ${firstFew([...used.keys()])}. Not used: ${firstFew(unused.map(({ name }) => name))}.`,
    );
  }
  return source;
}
