import { SequelaError } from "../../../support/errors.ts";
import { firstFew } from "../../../support/wording.ts";
import { distinctNames } from "../../files/header.ts";
import type { SourceContext, SqlTable } from "../../source/source.ts";
import type { CatalogTable } from "../catalog.ts";
import { kindOfTitle } from "../table-kinds.ts";
import type { DatabaseTable } from "./database.ts";

interface Listing {
  engine: string;
  name: string;
  tables: DatabaseTable[];
  /** The one that the user asked for. */
  schema?: string;
}

const isSame = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();
const qualified = ({ schema, name }: DatabaseTable): string => `${schema}.${name}`;
const schemasOf = (tables: DatabaseTable[]): string[] => [...new Set(tables.map(({ schema }) => schema))];

/** Tables of one name in two schemas are two hospitals, or a copy, and must not be read as one. */
function chooseSchema({ name, tables, schema }: Listing, asked: readonly string[]): string {
  const all = schemasOf(tables);
  if (all.length === 0) throw new SequelaError(`${name} has no table that this user may read.`);
  if (schema) {
    const found = all.find((each) => each === schema) ?? all.find((each) => isSame(each, schema));
    if (found) return found;
    throw new SequelaError(`${name} has no schema "${schema}" that this user may read. It has ${firstFew(all, 20)}.`);
  }
  const named = tables.filter((table) => [table.name, qualified(table)].some((each) => isSame(each, asked[0] ?? "")));
  const titled = tables.filter((table) => kindOfTitle(table.name) === "diagnoses");
  const likely = [named, titled].map(schemasOf).find((schemas) => schemas.length > 0) ?? all;
  if (likely.length === 1) return likely[0];
  throw new SequelaError(
    (option) =>
      `Several schemas of ${name} could hold the diagnoses. Give ${option("schema")} with one of ${firstFew(likely, 20)}.`,
  );
}

/**
 * The tables of one schema, and any that the user named with theirs. `open` is given a table cut down to the columns
 * that are wanted, and the names that those are to have.
 */
export function catalogOf(
  listing: Listing,
  { table: asked = [] }: SourceContext,
  open: (table: DatabaseTable, names: string[], most?: number) => Promise<SqlTable>,
): CatalogTable[] {
  const schema = chooseSchema(listing, asked);
  const offered = listing.tables.filter(
    (table) => table.schema === schema || asked.some((name) => isSame(name, qualified(table))),
  );
  return offered.map((table) => {
    const names = distinctNames(table.columns);
    return {
      name: table.name,
      title: table.name,
      alias: qualified(table),
      container: listing.engine,
      depth: 1,
      inDatabase: true,
      columns: async () => names,
      open: (wanted, most) =>
        open({ ...table, columns: wanted.map((name) => table.columns[names.indexOf(name)]) }, wanted, most),
    };
  });
}
