import type { SourceContext } from "../source/source.ts";
import { dateOrderOf, parseDate } from "../values/date.ts";
import { fieldSql, type Loaded, load, type Part } from "./fields.ts";
import { stageRows } from "./staging.ts";

export const PERIOD_FIELDS = ["observation_start", "observation_end"] as const;

const FAR = 10 ** 7;

/** A table of `spelling` and `day`, for those of the dates that are not in ISO form. */
async function otherSpellings(context: SourceContext, dates: string): Promise<string> {
  const rows = await context.session.rows(
    `SELECT DISTINCT text FROM (${dates}) AS _(text) WHERE text NOT LIKE '____-__-__%'`,
  );
  const texts = rows.map(([text]) => String(text));
  const order = context.dateOrder ?? (texts.some((text) => dateOrderOf(text) === "mdy") ? "mdy" : "dmy");
  const days = texts.flatMap((text) => {
    const day = Math.floor(parseDate(text, { order, origin: context.dateOrigin }) ?? Number.NaN);
    return Number.isNaN(day) ? [] : [[text, String(day)]];
  });
  return stageRows(context, ["spelling", "day"], days);
}

/**
 * Gives each diagnosis the period of observation that it falls in, else the last one before it, else the first.
 * A patient's periods that touch or overlap are one.
 */
export async function joinPeriods(context: SourceContext, diagnoses: Loaded, parts: Part[] = []): Promise<Loaded> {
  if (parts.length === 0 || !diagnoses.fields.has("date") || !diagnoses.fields.has("patient_id")) return diagnoses;
  const periods = await load(context, parts);
  const given = PERIOD_FIELDS.filter((field) => periods.fields.has(field) && !diagnoses.fields.has(field));
  if (given.length === 0) return diagnoses;
  const [start, end] = PERIOD_FIELDS.map((field) => fieldSql(periods, field));
  const spellings = await otherSpellings(
    context,
    `SELECT unnest([${start}, ${end}]) FROM ${periods.sql} UNION ALL SELECT date FROM ${diagnoses.sql}`,
  );
  const dayOf = (text: string): string => `coalesce(try_cast(left(${text}, 10) AS DATE) - DATE '1970-01-01',
    (SELECT day::BIGINT FROM ${spellings} WHERE spelling = ${text}))`;
  const merged = `(WITH
    dated AS (SELECT patient_id, ${start} AS began, ${end} AS ended, coalesce(${dayOf(start)}, -${FAR}) AS low,
      coalesce(${dayOf(end)}, ${FAR}) AS high FROM ${periods.sql}),
    marked AS (SELECT *, coalesce(low > 1 + max(high) OVER (PARTITION BY patient_id ORDER BY low, high
      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), false) AS follows_gap FROM dated),
    numbered AS (SELECT *, sum(follows_gap::INTEGER) OVER (PARTITION BY patient_id ORDER BY low, high) AS gaps FROM marked)
    SELECT patient_id, CASE WHEN gaps = 0 THEN -${FAR} ELSE min(low) END AS applies_from,
      arg_min_null(began, low) AS observation_start, arg_max_null(ended, high) AS observation_end
    FROM numbered GROUP BY patient_id, gaps)`;
  return {
    name: diagnoses.name,
    fields: new Map([...diagnoses.fields, ...given.map((field) => [field, periods.fields.get(field) ?? []] as const)]),
    sql: `(SELECT own.* EXCLUDE (visit_day), ${given.map((field) => `period.${field}`)}
      FROM (SELECT *, ${dayOf("date")} AS visit_day FROM ${diagnoses.sql}) AS own
      ASOF LEFT JOIN ${merged} AS period ON own.patient_id = period.patient_id AND own.visit_day >= period.applies_from)`,
  };
}
