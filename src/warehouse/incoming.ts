import { buildCohort } from "../cleaning/build-cohort.ts";
import { normalName } from "../input/columns/column-names.ts";
import { wholeTable } from "../input/formats/catalog.ts";
import { diagnosisTableOf } from "../input/formats/diagnosis-table.ts";
import { derived, type Fields, type Loaded, load, type Part } from "../input/formats/fields.ts";
import { fieldOfSlot, fieldsOfLayout, roleOfField } from "../input/formats/slots.ts";
import { stageRows } from "../input/formats/staging.ts";
import { KEPT_PREFIX, type Records, type Warehouse } from "../input/formats/warehouse/schema.ts";
import type { LaidOutSource } from "../input/open-source.ts";
import { located, scanSource } from "../input/read-records.ts";
import { addExcluded, REASONS } from "../input/source/exclusions.ts";
import type { ReadOptions } from "../input/source/options.ts";
import type { SourceContext } from "../input/source/source.ts";
import { respellersFor } from "../input/values/respell.ts";
import type { Task } from "../support/task.ts";
import { PARSERS, withIsoDates, withMeanings, withoutBadRows, withoutMissingIds } from "./values.ts";

/** A source, read and ready to be stored. */
export interface Incoming extends Pick<Warehouse, "hasOpaqueCodes" | "unordered"> {
  records: Records;
  /** What may follow FROM, with the columns of a warehouse's `names`. */
  names: string;
  diagnoses: number;
  /** What is not stored, by reason. */
  excluded: Record<string, number>;
}

/** A warehouse may come to hold both ICD versions, so one that is known for the whole source goes into each row. */
function partOf(table: LaidOutSource["tables"][number], version: string | undefined): Part {
  const fields: Fields = fieldsOfLayout(table.layout);
  for (const slot of version ? table.layout.diagnoses.keys() : []) {
    fields[fieldOfSlot("icd_version", slot)] ??= derived([], () => String(version));
  }
  return { table: wholeTable({ name: table.name, title: "", container: "", depth: 0 }, async () => table), fields };
}

/** The first usable row with each value that has to be understood, and any id in a spreadsheet's rounded notation. */
function telltaleRows(loaded: Loaded): Loaded {
  const fields = [...loaded.fields.keys()];
  const ids = fields.filter((field) => field === "patient_id" || field === "visit_id");
  const parsed = fields.filter((field) => roleOfField(field) === "code" || roleOfField(field) in PARSERS);
  const isUsable = `coalesce(${fields.filter((field) => roleOfField(field) === "code")}) IS NOT NULL AND ${ids[0]} IS NOT NULL`;
  const positions = [
    ...parsed.map((field) => `SELECT min(position) FROM ${loaded.sql} WHERE ${isUsable} GROUP BY ${field}`),
    ...ids.map((id) => `SELECT min(position) FROM ${loaded.sql} WHERE contains(${id}, '+')`),
  ];
  return { ...loaded, sql: `(FROM ${loaded.sql} WHERE position IN (${positions.join(" UNION ALL ")}))` };
}

async function countDiagnoses({ session }: SourceContext, { sql, columns }: Records): Promise<number> {
  const counts = columns.filter((column) => roleOfField(column) === "code").map((code) => `count(${code})`);
  return Number((await session.rows(`SELECT ${counts.join(" + ")} FROM ${sql}`))[0][0]);
}

/** Reads a source, and puts its values through what any command would, so that what is stored can be read again. */
export async function readIncoming(
  source: LaidOutSource,
  context: SourceContext,
  options: ReadOptions & Task,
): Promise<Incoming> {
  const codeSystem = context.codeSystem ?? source.codeSystem;
  const version = /\d+/.exec(codeSystem ?? "")?.[0];
  const loaded = await load(
    context,
    source.tables.map((table) => partOf(table, version)),
  );
  // Where there are no ids, all the source's columns are needed to suggest which may hold them.
  const hasIds = loaded.fields.has("patient_id") || loaded.fields.has("visit_id");
  const checked = hasIds ? { ...source, tables: [diagnosisTableOf(telltaleRows(loaded))] } : source;
  const [{ layout }] = source.tables;
  const scanned = await scanSource(checked, context, options);
  const { days } = await buildCohort(scanned.raw, { ...options, codeSystem, layout, unordered: true }).catch(
    async (error) => Promise.reject(await located(error, scanned)),
  );
  const excluded = { ...source.excluded };
  addExcluded(excluded, REASONS.badRow, (await context.checkRows())[REASONS.badRow] ?? 0);

  const kept = KEPT_PREFIX + normalName(context.stratum ?? "");
  const columns = Array.from(loaded.fields.keys(), (field) => (field === "stratum" ? kept : field));
  const sql = loaded.fields.has("stratum") ? `(SELECT * RENAME (stratum AS "${kept}") FROM ${loaded.sql})` : loaded.sql;
  let records = await withoutMissingIds(
    context,
    await withMeanings(context, { sql, columns }, respellersFor(layout, options.values)),
  );
  records = await withIsoDates(context, records, days);
  if (context.skipBadRows) records = await withoutBadRows(context, records);
  const diagnoses = await countDiagnoses(context, records);
  if (context.skipBadRows)
    addExcluded(excluded, REASONS.badRow, (await countDiagnoses(context, { sql, columns })) - diagnoses);

  const names = ((await source.names?.()) ?? []).map(({ code, version, name }) => [code, version?.toString(), name]);
  return {
    records,
    names: await stageRows(context, ["code", "icd_version", "name"], names),
    diagnoses,
    excluded,
    hasOpaqueCodes: codeSystem === "none",
    unordered: source.unordered === true,
  };
}
