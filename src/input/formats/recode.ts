import type { IcdVersion } from "../../codes/vocabulary.ts";
import type { SourceContext } from "../source/source.ts";
import { type Loaded, withValues } from "./fields.ts";
import { type Cell, stageRows } from "./staging.ts";

/** The diagnosis that a format's own way of recording stands for. */
export interface Recoding {
  code: string;
  version?: IcdVersion;
  name?: string;
}

/** Gives each row the recoding of its values of `key`, which are SQL. Rows that have none are dropped. */
export async function recode(
  context: SourceContext,
  rows: Loaded,
  key: string[],
  recodings: [key: Cell[], recoding: Recoding | undefined][],
): Promise<Loaded> {
  const kept = recodings.flatMap(([key, to]) => (to ? { key, ...to } : []));
  const lookup = await stageRows(
    context,
    ["new_code", "new_version", "new_name", ...key.map((_, i) => `key${i}`)],
    kept.map(({ key, code, version, name }) => [code, version?.toString(), name, ...key]),
  );
  const values: Record<string, string> = { code: "new_code" };
  if (kept.some(({ version }) => version)) values.icd_version = "new_version";
  if (kept.some(({ name }) => name)) values.name = "new_name";
  const matches = key.map((sql, i) => `${sql} IS NOT DISTINCT FROM key${i}`).join(" AND ");
  return withValues(rows, values, `JOIN ${lookup} ON ${matches}`);
}
