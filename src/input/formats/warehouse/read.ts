import { SequelaError } from "../../../support/errors.ts";
import { columnNamed } from "../../columns/layout.ts";
import type { Source, SourceContext } from "../../source/source.ts";
import { namesIn } from "../fields.ts";
import { layoutOfFields, roleOfField } from "../slots.ts";
import { KEPT_PREFIX, type Warehouse } from "./schema.ts";

export function readWarehouse(warehouse: Warehouse, path: string, { session, map, stratum }: SourceContext): Source {
  const { database, columns, hasOpaqueCodes, unordered } = warehouse;
  if (Object.values(map).some((names) => names.length > 0)) {
    throw new SequelaError(
      (option) =>
        `The columns of ${path} got their roles when they were imported. Give ${option("map")} to \`import\` instead.`,
    );
  }
  // A role that is mapped to no column still sets its column aside.
  const layout = layoutOfFields(
    Object.fromEntries(columns.filter((column) => !(roleOfField(column) in map)).map((column) => [column, column])),
  );
  if (stratum) {
    layout.visit.stratum = columnNamed(columns, KEPT_PREFIX + stratum) ?? columnNamed(columns, stratum);
    if (!layout.visit.stratum)
      throw new SequelaError(
        (option) => `${path} has no column "${stratum}". Import it with ${option({ keep: stratum })}.`,
      );
  }
  return {
    format: "warehouse",
    tables: [{ name: path, columns, sql: `${database}.records`, layout }],
    codeSystem: hasOpaqueCodes ? "none" : undefined,
    unordered,
    names: () => namesIn(session, `SELECT code, name, icd_version FROM ${database}.names`),
  };
}
