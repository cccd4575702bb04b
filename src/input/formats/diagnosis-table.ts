import { sqlName } from "../../duckdb/session.ts";
import { distinctNames } from "../files/header.ts";
import type { Layout } from "../source/roles.ts";
import type { DiagnosisTable } from "../source/source.ts";
import type { Loaded } from "./fields.ts";
import { layoutOfFields } from "./slots.ts";

/** Names each column for where it came from, such as `admissions.admittime`, which is how `inspect` shows it. */
export function diagnosisTableOf(
  { name, sql, fields }: Loaded,
  { unordered = false } = {},
): DiagnosisTable & { layout: Layout } {
  const own = [...fields.values()].flat()[0];
  const names = [...fields.keys()];
  const columns = distinctNames(
    Array.from(fields, ([field, [origin]]) => {
      if (!origin) return own ? `${field} (derived)` : field;
      return origin.title === own.title ? origin.column : `${origin.title}.${origin.column}`;
    }),
  );
  const values = names.map((field, i) => `rows.${sqlName(field)} AS ${sqlName(columns[i])}`);
  return {
    name,
    columns,
    sql: `(SELECT ${values} FROM ${sql} AS rows${unordered ? "" : " ORDER BY rows.position"})`,
    layout: layoutOfFields(Object.fromEntries(names.map((field, i) => [field, columns[i]]))),
    async locate(column, value) {
      for (const origin of fields.get(names[columns.indexOf(column)]) ?? []) {
        const place = await origin.table.locate?.(origin.column, value);
        if (place) return origin.table.name === name ? place : `from ${origin.table.name}, ${place}`;
      }
    },
  };
}
