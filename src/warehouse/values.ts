import { DATE_ROLES, dateReading, decideDateOrders } from "../cleaning/dates.ts";
import { roleOfField } from "../input/formats/slots.ts";
import { type Cell, stageRows } from "../input/formats/staging.ts";
import type { Records } from "../input/formats/warehouse/schema.ts";
import { DIAGNOSIS_ROLES, type Role } from "../input/source/roles.ts";
import type { SourceContext } from "../input/source/source.ts";
import { parseAge, parseAgeUnit } from "../input/values/age.ts";
import { parseDate, printDate } from "../input/values/date.ts";
import { parseIcdVersion, parseRank } from "../input/values/diagnosis.ts";
import type { Respellers } from "../input/values/respell.ts";
import { parseVisitOrder } from "../input/values/stay.ts";
import { isNoId, isUnknown, parseOptionalNumber } from "../input/values/text.ts";

/** The roles whose values can be wrong. Each parser gives undefined for such a value. */
export const PARSERS: Partial<Record<Role, (text: string) => unknown>> = {
  ...Object.fromEntries(DATE_ROLES.map((role) => [role, parseDate])),
  visit_order: parseVisitOrder,
  age: parseAge,
  age_unit: (text) => parseAgeUnit(text) ?? (isUnknown(text) || undefined),
  rank: parseRank,
  importance: parseOptionalNumber,
  icd_version: parseIcdVersion,
};

async function distinctValues(
  { session }: SourceContext,
  { sql }: Records,
  column: string,
  where = "true",
): Promise<string[]> {
  const rows = await session.rows(`SELECT DISTINCT ${column} FROM ${sql} WHERE ${column} IS NOT NULL AND ${where}`);
  return rows.map(([value]) => String(value));
}

async function respell(context: SourceContext, records: Records, column: string, pairs: Cell[][]): Promise<Records> {
  if (pairs.length === 0) return records;
  const spellings = await stageRows(context, ["was", "now"], pairs);
  const sql = `(SELECT own.* REPLACE (CASE WHEN was IS NULL THEN ${column} ELSE now END AS ${column})
    FROM ${records.sql} AS own LEFT JOIN ${spellings} ON ${column} = was)`;
  return { ...records, sql };
}

/** What values mean is settled at each import, so that the warehouse needs no options to be read. */
export async function withMeanings(context: SourceContext, given: Records, respellers: Respellers): Promise<Records> {
  let records = given;
  for (const column of given.columns) {
    const meaningOf = respellers[roleOfField(column) as Role];
    const values = meaningOf ? await distinctValues(context, given, column) : [];
    records = await respell(
      context,
      records,
      column,
      values.map((text) => [text, meaningOf?.(text)]),
    );
  }
  return records;
}

/** 03/04/2020 means what the other dates of its own import say, so that is settled before they mix with others. */
export async function withIsoDates(context: SourceContext, given: Records, visitDays?: Int32Array): Promise<Records> {
  const roles = DATE_ROLES.filter((role) => given.columns.includes(role));
  const values: Record<string, string[]> = {};
  for (const role of roles) values[role] = await distinctValues(context, given, role, `${role} NOT LIKE '____-__-__%'`);
  const orders = decideDateOrders(values, context);
  let records = given;
  for (const role of roles.filter((each) => values[each].length > 0)) {
    const reading = dateReading(role, orders, visitDays && Float64Array.from(visitDays));
    const pairs = values[role].map((text) => {
      const days = parseDate(text, reading);
      return [text, days === undefined ? "no date" : Number.isNaN(days) ? null : printDate(days)];
    });
    records = await respell(context, records, role, pairs);
  }
  return records;
}

/** Visits whose id is "NULL" or "?" have none, and must not replace one another. */
export async function withoutMissingIds(context: SourceContext, records: Records): Promise<Records> {
  if (!records.columns.includes("visit_id")) return records;
  const words = await distinctValues(
    context,
    records,
    "visit_id",
    "strlen(visit_id) < 9 AND NOT regexp_matches(visit_id, '[1-9]')",
  );
  return respell(
    context,
    records,
    "visit_id",
    words.filter(isNoId).map((word) => [word, null]),
  );
}

/** What `skipBadRows` passed over is not stored, or every later command would need that option too. */
export async function withoutBadRows(context: SourceContext, given: Records): Promise<Records> {
  let { sql } = given;
  for (const column of given.columns) {
    const role = roleOfField(column);
    const parse = PARSERS[role as Role];
    const bad = parse ? (await distinctValues(context, given, column)).filter((text) => parse(text) === undefined) : [];
    if (bad.length === 0) continue;
    const isBad = `coalesce(${column} IN (FROM ${await stageRows(
      context,
      ["bad"],
      bad.map((text) => [text]),
    )}), false)`;
    const codeColumn = column.replace(role, "code");
    sql = DIAGNOSIS_ROLES.some((each) => each === role)
      ? `(SELECT * REPLACE (CASE WHEN NOT ${isBad} THEN ${codeColumn} END AS ${codeColumn}) FROM ${sql})`
      : `(FROM ${sql} WHERE NOT ${isBad})`;
  }
  return { ...given, sql };
}
