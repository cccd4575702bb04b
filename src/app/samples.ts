import { columnsOfRole, ROLES, type SeenTable } from "../input/source/roles.ts";
import type { SampledTable } from "./state.ts";

const MOST_VALUES = 12;
const LONGEST_VALUE = 60;

function commonestValues(rows: SeenTable["rows"], column: number): string[] {
  const cells = rows.flatMap((row) => row[column]?.trim().slice(0, LONGEST_VALUE) || []);
  const groups = [...Map.groupBy(cells, String).values()].sort((a, b) => b.length - a.length);
  return groups.slice(0, MOST_VALUES).map(([value]) => value);
}

/** Each table as the user has it, with the roles that its columns got. A joined column is known as `visits.date`. */
export function sampledTables(seen: SeenTable[]): SampledTable[] {
  const holders = seen.flatMap(({ name: table, layout }) =>
    ROLES.flatMap((role) => (layout ? columnsOfRole(layout, role) : []).map((column) => ({ table, role, column }))),
  );
  const sampled = new Map(seen.filter(({ rows }) => rows.length > 0).map((table) => [table.name, table]));
  return Array.from(sampled.values(), ({ name, columns, rows }) => ({
    name,
    columns: columns.map((own, index) => {
      const held = holders.filter(({ table, role, column }) =>
        column === own
          ? table === name || role.endsWith("_id")
          : column.endsWith(`.${own}`) && name.includes(column.slice(0, -own.length - 1)),
      );
      return { name: own, values: commonestValues(rows, index), roles: [...new Set(held.map(({ role }) => role))] };
    }),
  }));
}
