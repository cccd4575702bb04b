import { type Session, sqlName, sqlText } from "../../duckdb/session.ts";
import { SequelaError } from "../../support/errors.ts";
import type { ColumnMap } from "../source/roles.ts";
import type { DiagnosisTable, SourceContext, SqlTable } from "../source/source.ts";
import { columnNamed, findLayout } from "./layout.ts";
import { needsSample, planColumns } from "./plan.ts";
import { SAMPLE_ROWS, type Sample } from "./profile.ts";

export async function sampleOf(table: SqlTable, session: Session): Promise<Sample> {
  return {
    columns: table.columns,
    rows: table.firstRows?.() ?? (await session.rows(`FROM ${table.sql} LIMIT ${SAMPLE_ROWS}`)),
  };
}

/** A wide table in which each code has its own date, as a long one. A row with no code at all stays, to be counted. */
function withDatedCodes(table: SqlTable, map: ColumnMap, context: SourceContext): DiagnosisTable {
  const codes = findLayout(table.columns, { ...context, map })?.diagnoses.map(({ code }) => code) ?? [];
  const dates = [map.date ?? []].flat().flatMap((name) => columnNamed(table.columns, name) ?? []);
  const layout = findLayout(table.columns, { ...context, map: { ...map, code: codes[0], date: dates[0] } });
  if (!layout?.visit.patient_id || codes.length !== dates.length) {
    throw new SequelaError(
      (option) =>
        `Several columns of dates need as many of codes, in the same order, and one of patients. Name them with ${option("map")}.`,
    );
  }
  const pairs = codes.map((code, slot) => `{code: ${sqlName(code)}, date: ${sqlName(dates[slot])}}`);
  const filled = `list_filter([${pairs}], lambda pair: trim(pair.code) <> '')`;
  const sql = `(SELECT * EXCLUDE (" pair") REPLACE (" pair".code AS ${sqlName(codes[0])}, " pair".date AS ${sqlName(dates[0])})
    FROM (SELECT * EXCLUDE (" pairs"), unnest(CASE WHEN len(" pairs") = 0 THEN [NULL] ELSE " pairs" END) AS " pair"
    FROM (SELECT *, ${filled} AS " pairs" FROM ${table.sql})))`;
  const columns = table.columns.filter((column) => ![...codes.slice(1), ...dates.slice(1)].includes(column));
  return { name: table.name, columns, sql, layout, plan: map, isUnranked: true };
}

/** Adds, for each indicator, a column that holds its name where it says yes. */
function withIndicatorsNamed(table: DiagnosisTable): DiagnosisTable {
  if (!table.layout) return table;
  const { visit, diagnoses } = table.layout;
  const named = diagnoses.map(({ code }) => ({ code: `where ${code} is yes` }));
  const values = diagnoses.map(
    ({ code }, slot) =>
      `CASE WHEN lower(trim(${sqlName(code)})) IN ('1', '1.0', 'y', 'yes', 'true') THEN ${sqlText(code)} END AS ${sqlName(named[slot].code)}`,
  );
  const columns = table.columns.map(
    (column) => named[diagnoses.findIndex(({ code }) => code === column)]?.code ?? column,
  );
  return {
    ...table,
    columns,
    sql: `(SELECT *, ${values} FROM ${table.sql})`,
    layout: { visit, diagnoses: named },
    isUnranked: true,
  };
}

/** Gives a table that stands alone its layout, from its header and its first rows. It has none if no column holds codes. */
export async function planTable(table: SqlTable, context: SourceContext): Promise<DiagnosisTable> {
  const given = context.indicators ? { ...context, codeSystem: "none" } : context;
  const map = needsSample(table.columns, context)
    ? planColumns(table.name, await sampleOf(table, context.session), { ...given, ...context.task })
    : context.map;
  if (Array.isArray(map.date) && map.date.length > 1) return withDatedCodes(table, map, context);
  const laidOut = { ...table, layout: findLayout(table.columns, { ...context, map }), plan: map };
  return context.indicators ? withIndicatorsNamed(laidOut) : laidOut;
}
