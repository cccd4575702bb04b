import { type Session, sqlName, sqlText } from "../../duckdb/session.ts";
import { firstFew } from "../../support/wording.ts";
import type { Role } from "../source/roles.ts";
import type { CodeName, SourceContext, SqlTable } from "../source/source.ts";
import { type CatalogTable, findColumn } from "./catalog.ts";
import { freshName } from "./staging.ts";

interface Derived {
  columns: string[];
  sql(...values: string[]): string;
}

/** A column, as `findColumn` takes it, or a value worked out from columns. */
export type Field = string | Derived;

/** Named as slots.ts says. Other names are the reader's own. */
export type Fields = Record<string, Field | undefined>;

/** What to take from one table. A field is left out where the table lacks its columns. */
export interface Part {
  table: CatalogTable;
  fields: Fields;
}

export interface Origin {
  table: SqlTable;
  title: string;
  column: string;
}

/** Rows that have been read once and can be scanned again. `position` numbers them in the order they came. */
export interface Loaded {
  name: string;
  sql: string;
  /** Its text columns, each with the columns that it came from, or was first worked out from. */
  fields: Map<string, readonly Origin[]>;
}

export function derived(columns: string[], sql: Derived["sql"]): Derived {
  return { columns, sql };
}

/** Gives each of a column's values, in any case, the label that it is listed under. */
export function labelled(column: string, valuesByLabel: Record<string, (string | number)[]>): Derived {
  const cases = Object.entries(valuesByLabel).map(([label, values]) => ({
    label: sqlText(label),
    list: values.map((value) => sqlText(String(value))).join(),
  }));
  return derived([column], (value) => {
    return `CASE ${cases.map(({ label, list }) => `WHEN lower(${value}) IN (${list}) THEN ${label}`).join(" ")} END`;
  });
}

/** The same rows with further fields, or other values in their own. `join` adds what the values need. */
export function withValues(rows: Loaded, values: Record<string, string>, join = ""): Loaded {
  const fields = new Map(rows.fields);
  for (const field of Object.keys(values)) fields.set(field, fields.get(field) ?? []);
  const columns = [...fields.keys()].map((field) => `${values[field] ?? sqlName(field)} AS ${sqlName(field)}`);
  return { name: rows.name, fields, sql: `(SELECT position, ${columns} FROM ${rows.sql} ${join})` };
}

/** A field in SQL, or NULL if no table had it. */
export function fieldSql({ fields }: Loaded, field: string): string {
  return fields.has(field) ? sqlName(field) : "NULL::VARCHAR";
}

/** A format's tables, read with its own fields, but for those that the user has mapped to other columns. */
export async function partsOf(tables: CatalogTable[], own: Fields, { map, stratum }: SourceContext): Promise<Part[]> {
  const parts: Part[] = [];
  for (const table of tables) {
    const columns = await table.columns();
    const fields: Fields = { ...own, stratum };
    for (const role of Object.keys(map) as Role[]) {
      const [column] = [map[role] ?? []].flat();
      // Ids join the tables, so each keeps its own unless it has the one that was named.
      const isKept = column !== undefined && (role === "patient_id" || role === "visit_id");
      if (!isKept || findColumn(columns, column)) fields[role] = column;
    }
    parts.push({ table, fields });
  }
  return parts;
}

/** Trimmed, and NULL if blank. Looking before trimming is several times quicker. */
function cellSql(column: string): string {
  const cell = sqlName(column);
  return `(CASE WHEN ${cell} < '!' OR suffix(${cell}, ' ') THEN nullif(trim(${cell}), '') ELSE ${cell} END)`;
}

/** Ids join tables, and one of them may write 7 as 7.0. */
function idSql(column: string): string {
  const cell = sqlName(column);
  const tidied = `regexp_replace(nullif(trim(${cell}), ''), '^(\\d+)\\.0$', '\\1')`;
  return `(CASE WHEN ${cell} < '!' OR suffix(${cell}, ' ') OR suffix(${cell}, '.0') THEN ${tidied} ELSE ${cell} END)`;
}

async function selectSql({ table, fields }: Part, origins: Loaded["fields"]): Promise<string> {
  const available = await table.columns();
  const present = Object.entries(fields).flatMap(([name, field]) => {
    if (field === undefined) return [];
    const columns = (typeof field === "string" ? [field] : field.columns).map((each) => findColumn(available, each));
    return columns.every((column) => column !== undefined) ? { name, field, columns } : [];
  });
  const opened = await table.open([...new Set(present.flatMap(({ columns }) => columns))]);
  const values = present.map(({ name, field, columns }) => {
    const read = name === "patient_id" || name === "visit_id" ? idSql : cellSql;
    const origin = columns.slice(0, 1).map((column) => ({ table: opened, title: table.title, column }));
    origins.set(name, [...(origins.get(name) ?? []), ...origin]);
    return `(${typeof field === "string" ? read(columns[0]) : field.sql(...columns.map(cellSql))})::VARCHAR AS ${sqlName(name)}`;
  });
  return `SELECT ${values} FROM ${opened.sql}`;
}

/** The parts, one after another, as a relation that has yet to be read. */
export async function scanOf(parts: Part[]): Promise<Pick<Loaded, "sql" | "fields">> {
  const fields: Loaded["fields"] = new Map();
  const selects: string[] = [];
  for (const part of parts) selects.push(await selectSql(part, fields));
  return { sql: `(${selects.join(" UNION ALL BY NAME ")})`, fields };
}

/** Reads the parts into a temporary table. `where` is a condition on their fields. */
export async function load({ session }: SourceContext, parts: Part[], where = "true"): Promise<Loaded> {
  const { sql, fields } = await scanOf(parts);
  const table = freshName();
  await session.run(`CREATE TEMP TABLE ${table} AS FROM ${sql} WHERE ${where}`);
  return {
    name: firstFew(
      parts.map(({ table }) => table.name),
      2,
    ),
    sql: `(SELECT rowid AS position, * FROM ${table})`,
    fields,
  };
}

/** The rows of a query for a code, its name and its ICD version. */
export async function namesIn(session: Session, query: string): Promise<CodeName[]> {
  return (await session.rows(query)).map(([code, name, version]) => ({
    code: String(code),
    name: String(name),
    version: version === "9" ? 9 : version === "10" ? 10 : undefined,
  }));
}

/** The names in tables with the fields `code`, `name` and perhaps `icd_version`. */
export async function loadNames(context: SourceContext, parts: Part[], where = "true"): Promise<CodeName[]> {
  if (parts.length === 0) return [];
  const names = await load(context, parts, `code IS NOT NULL AND name IS NOT NULL AND ${where}`);
  const version = `regexp_extract(${fieldSql(names, "icd_version")}, '9|10')`;
  return namesIn(context.session, `SELECT code, name, ${version} FROM ${names.sql} ORDER BY position`);
}
