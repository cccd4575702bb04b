import { sqlName } from "../../duckdb/session.ts";
import { SequelaError } from "../../support/errors.ts";
import { counted } from "../../support/wording.ts";
import { type Role, VISIT_ROLES } from "../source/roles.ts";
import type { DiagnosisTable, SourceContext } from "../source/source.ts";
import { diagnosisTableOf } from "./diagnosis-table.ts";
import { type Loaded, load, type Part } from "./fields.ts";
import { joinPeriods } from "./periods.ts";
import { freshName } from "./staging.ts";

const VISIT_FIELDS = [...VISIT_ROLES, "stratum"] as const;

/** A visit with two of these could be two visits, and its diagnoses could belong to either. */
const DEFINING_FIELDS = ["patient_id", "date", "visit_order"];

type Subject = "visit" | "patient";

/** In the order in which they are joined, since a visit may be all that names the patient. */
const SIDE_KINDS = ["visits", "patients", "deaths"] as const;
type SideKind = (typeof SIDE_KINDS)[number];

/** Visit numbers may start again with each patient, so the patient is a part of a visit's key wherever both have it. */
function keysOf(subject: Subject, diagnoses: Loaded, side: Loaded): string[] {
  const shared = (field: string): boolean => diagnoses.fields.has(field) && side.fields.has(field);
  const patient = ["patient_id"].filter(shared);
  if (subject === "patient") return patient;
  if (shared("visit_id")) return [...patient, "visit_id"];
  return patient.length > 0 && shared("visit_order") ? [...patient, "visit_order"] : [];
}

/** One row for each key, so that a join cannot multiply diagnoses. Where its rows disagree, the value is unknown. */
async function oneRowEach(context: SourceContext, subject: Subject, side: Loaded, keys: string[], given: string[]) {
  const table = freshName();
  const values = given.map(
    (field) => `CASE WHEN min(${field}) = max(${field}) THEN min(${field}) END AS ${field},
      min(${field}) < max(${field}) AS ${field}_differs`,
  );
  await context.session.run(`CREATE TEMP TABLE ${table} AS SELECT ${keys}, ${values} FROM ${side.sql}
    WHERE ${keys.at(-1)} IS NOT NULL GROUP BY ${keys}`);
  const [conflicts] = await context.session.rows(
    `SELECT ${given.map((field) => `count(*) FILTER (${field}_differs) AS ${field}`)} FROM ${table}`,
  );
  given.forEach((field, i) => {
    if (conflicts[i] === "0") return;
    const column = side.fields.get(field)?.[0]?.column ?? field;
    const problem = `${side.name} gives more than one ${column} for ${counted(Number(conflicts[i]), subject)}`;
    if (DEFINING_FIELDS.includes(field)) {
      throw new SequelaError(`${problem}, so it cannot be joined to the diagnoses. Give it one row a ${subject}.`);
    }
    context.task.onNotice?.(`${problem}; it is taken as unknown for them.`);
  });
  return table;
}

/** Tells of diagnoses that found no row, and stops if none did. */
async function checkMatches(
  { session, task }: SourceContext,
  subject: Subject,
  [own, side]: string[],
  joined: string,
  keys: string[],
): Promise<void> {
  const [counts] = await session.rows(`SELECT count(own.${keys.at(-1)}), count(side.${keys.at(-1)}) FROM ${joined}`);
  const [asked, found] = counts.map(Number);
  if (found === asked) return;
  if (found === 0) {
    throw new SequelaError(
      (option) =>
        `No ${subject} in ${own} is in ${side}. Check that both come from one export and spell their ids alike, ` +
        `or name the column that they share with ${option({ map: { [`${subject}_id`]: "COLUMN" } })}.`,
    );
  }
  task.onNotice?.(`The ${subject} of ${counted(asked - found, "row")} of ${own} is not in ${side}.`);
}

/** Adds what a table of visits or of patients says. Each diagnosis stays, once, whether or not it finds its row. */
async function joinSide(
  context: SourceContext,
  diagnoses: Loaded,
  kind: SideKind,
  parts: Part[] = [],
): Promise<Loaded> {
  if (parts.length === 0) return diagnoses;
  const subject = kind === "visits" ? "visit" : "patient";
  const side = await load(context, parts);
  const keys = keysOf(subject, diagnoses, side);
  if (keys.length === 0) {
    throw new SequelaError(
      (option) =>
        `${side.name} cannot be joined to ${diagnoses.name}: they share no ${subject} id. ` +
        `Name its column with ${option({ map: { [`${subject}_id`]: "COLUMN" } })}.`,
    );
  }
  // The diagnoses' own column stands where the user named it, and for age, which a patient's row gives as of today.
  const isOwn = (field: string): boolean =>
    diagnoses.fields.has(field) && (field in context.map || (subject === "patient" && field.startsWith("age")));
  const given = VISIT_FIELDS.filter((field) => side.fields.has(field) && !keys.includes(field) && !isOwn(field));
  if (given.length === 0) return diagnoses;

  const table = await oneRowEach(context, subject, side, keys, given);
  const joined = `${diagnoses.sql} AS own LEFT JOIN ${table} AS side ON ${keys.map((key) => `own.${key} = side.${key}`).join(" AND ")}`;
  if (kind !== "deaths") await checkMatches(context, subject, [diagnoses.name, side.name], joined, keys);

  const fields = new Map([
    ...diagnoses.fields,
    ...given.map(
      (field) => [field, [...(side.fields.get(field) ?? []), ...(diagnoses.fields.get(field) ?? [])]] as const,
    ),
  ]);
  const values = [...fields.keys()].map((field) => {
    const own = `own.${sqlName(field)}`;
    if (!given.some((each) => each === field)) return own;
    return diagnoses.fields.has(field) ? `coalesce(side.${field}, ${own}) AS ${field}` : `side.${field}`;
  });
  return { name: diagnoses.name, fields, sql: `(SELECT own.position, ${values} FROM ${joined})` };
}

/** Putting joined rows back in order is the dearest step, and needless where their own columns say all that it could. */
async function isOrderNeedless(
  { session }: SourceContext,
  { sql, fields }: Loaded,
  unordered: boolean,
): Promise<boolean> {
  if (!fields.has("visit_id") && !fields.has("date")) return false;
  return unordered || (fields.has("rank") && (await session.hasRows(`FROM ${sql} WHERE rank = '1' LIMIT 1`)));
}

/**
 * The diagnoses, with what the tables of visits and of patients say of them. `unordered` says that the order of their
 * rows means nothing.
 */
export async function joinTables(
  context: SourceContext,
  diagnoses: Loaded,
  sides: Partial<Record<SideKind | "periods", Part[]>>,
  { unordered = false } = {},
): Promise<DiagnosisTable> {
  let joined = diagnoses;
  for (const kind of SIDE_KINDS) joined = await joinSide(context, joined, kind, sides[kind]);
  joined = await joinPeriods(context, joined, sides.periods);
  for (const [role, columns] of Object.entries(context.map) as [Role, string | string[]][]) {
    if (columns.length === 0 || joined.fields.has(role)) continue;
    throw new SequelaError(
      (option) =>
        `${option({ map: { [role]: columns } })}: neither ${joined.name} nor a table joined to it has that column.`,
    );
  }
  return diagnosisTableOf(joined, { unordered: await isOrderNeedless(context, diagnoses, unordered) });
}
