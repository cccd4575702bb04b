import { type Session, sqlName } from "../duckdb/session.ts";
import type { Records } from "../input/formats/warehouse/schema.ts";
import { SequelaError } from "../support/errors.ts";
import type { Task } from "../support/task.ts";
import { counted } from "../support/wording.ts";

/** What an import did, in visits. */
export interface VisitChanges {
  added: number;
  /** Those that the warehouse had with other values. */
  replaced: number;
  /** Those that came again as they were. */
  unchanged: number;
  /** Those that the warehouse has and the source did not bring. They stay, unless `replace` was asked for. */
  absent: number;
}

const IDENTIFYING = ["patient_id", "visit_id", "date", "visit_order"];
const PERSONAL = ["sex", "birth_date", "death_date"];

const identifying = ({ columns }: Records): string[] => IDENTIFYING.filter((column) => columns.includes(column));

/** Whether a row says which visit it belongs to, and not merely which patient. */
function identifiesVisits(records: Records): boolean {
  const own = identifying(records);
  return own.includes("visit_id") || (own.includes("patient_id") && own.length > 1);
}

/** A visit is known by its patient and its id, or, where it has no id, by its patient, its time and its setting. */
function keySql(records: Records): string {
  const value = (column: string): string => (records.columns.includes(column) ? column : "NULL");
  const text = (...columns: string[]): string =>
    columns.map((column) => `coalesce(${value(column)}, '')`).join(" || chr(31) || ");
  if (!identifiesVisits(records)) return text("patient_id");
  const { setting = [], withId = [] } = records.keyedBy ?? {};
  return `CASE WHEN ${value("visit_id")} IS NULL THEN ${text("patient_id", "date", "visit_order", ...setting)} ELSE ${text("patient_id", "visit_id", ...withId)} END`;
}

export async function countVisits(session: Session, records: Records): Promise<number> {
  const visits = identifying(records).some((column) => column.endsWith("_id"))
    ? `DISTINCT hash(${keySql(records)})`
    : "*";
  return Number((await session.rows(`SELECT count(${visits}) FROM ${records.sql}`))[0][0]);
}

/** One row a visit, with a digest of what its rows say in the columns given. */
function visitsSql(records: Records, columns: string[]): string {
  const value = (column: string): string => (records.columns.includes(column) ? sqlName(column) : "NULL::VARCHAR");
  return `SELECT ${keySql(records)} AS key, sum(hash(${columns.map(value)})) AS digest, min(${value("patient_id")}) AS patient,
    min(${value("visit_id")}) AS visit, coalesce(min(${value("date")}), sum(hash(code))::VARCHAR) AS mark,
    left(min(${value("date")}), 10) AS day, lower(min(${value("setting")})) AS setting
    FROM ${records.sql} GROUP BY 1`;
}

/**
 * A visit that was booked to the wrong patient comes back under another. It is the same visit if ids never repeat
 * between patients and its date, or for want of one its codes, is as before. Gives it its new key.
 */
async function followMovedVisits(session: Session, task: Task): Promise<void> {
  const isUnique = (table: string): string => `(SELECT count(visit) = count(DISTINCT visit) FROM ${table})`;
  await session.run(`CREATE TEMP TABLE moved AS SELECT was.key, now.key AS new_key
    FROM stored_visits AS was JOIN new_visits AS now ON was.visit = now.visit AND was.mark = now.mark AND was.patient <> now.patient
    WHERE ${isUnique("stored_visits")} AND ${isUnique("new_visits")} AND (SELECT count(DISTINCT patient) > 1 FROM stored_visits)`);
  const moved = Number((await session.rows("SELECT count(*) FROM moved"))[0][0]);
  if (moved > 0) task.onNotice?.(`${counted(moved, "visit")} now came under another patient, and moved to them.`);
}

/** Where nothing tells visits apart, a row that does not come again may have been corrected or just not sent. */
async function checkNothingIsLost(session: Session, stored: Records, incoming: Records, path: string): Promise<void> {
  const shared = stored.columns.filter((column) => incoming.columns.includes(column)).map(sqlName);
  const [[lost]] = await session.rows(`SELECT count(*) FROM (
    SELECT ${shared} FROM ${stored.sql} WHERE ${keySql(stored)} IN (SELECT key FROM new_visits)
    EXCEPT ALL SELECT ${shared} FROM ${incoming.sql})`);
  if (lost === "0") return;
  throw new SequelaError(
    (option) =>
      `These records have no visit id, nor a patient id with a date, so additions to ${path} cannot be told from ` +
      `corrections. Import all of them together with ${option({ replace: true })}, or give them such a column.`,
  );
}

export type OnConflict = "replace" | "keep";

/** Both, with the further columns by which their visits are told apart. */
export function keyedAlike(stored: Records, incoming: Records, onConflict?: OnConflict): [Records, Records] {
  const shared = (columns: string[]): string[] =>
    columns.filter((column) => [stored, incoming].every((each) => each.columns.includes(column)));
  const keyedBy = { setting: shared(["setting"]), withId: onConflict === "keep" ? shared(["date", "setting"]) : [] };
  return [
    { ...stored, keyedBy },
    { ...incoming, keyedBy },
  ];
}

/** Ids that start again each year, or in each department, would have one visit replace another. */
async function refuseConflicts(session: Session): Promise<void> {
  const [[conflicts]] = await session.rows(`SELECT count(*) FROM stored_visits AS was JOIN new_visits AS now USING (key)
    WHERE was.day <> now.day OR was.setting <> now.setting`);
  if (conflicts === "0") return;
  throw new SequelaError(
    (option) =>
      `${counted(Number(conflicts), "visit")} came under an id that the warehouse has with another date or setting. If they are ` +
      `corrections, add ${option({ onConflict: "replace" })}. If they are other visits, add ${option({ onConflict: "keep" })}.`,
  );
}

/** Compares the visits of both, and leaves the tables that `mergedRecords` needs. */
export async function compareVisits(
  session: Session,
  stored: Records,
  incoming: Records,
  task: Task & { onConflict?: OnConflict },
): Promise<VisitChanges> {
  const columns = [...new Set([...stored.columns, ...incoming.columns])];
  await session.run(
    `CREATE TEMP TABLE stored_visits AS ${visitsSql(stored, columns)};
    CREATE TEMP TABLE new_visits AS ${visitsSql(incoming, columns)}`,
    "Comparing",
  );
  if (!task.onConflict) await refuseConflicts(session);
  await followMovedVisits(session, task);
  const [counts] = await session.rows(`SELECT count(*) FILTER (was.key IS NULL) AS added,
      count(*) FILTER (was.digest <> now.digest) AS replaced, count(*) FILTER (was.digest = now.digest) AS unchanged,
      count(*) FILTER (now.key IS NULL) AS absent, (SELECT count(*) FROM moved) AS moved
    FROM stored_visits AS was FULL JOIN new_visits AS now ON was.key = now.key`);
  const [added, replaced, unchanged, absent, moved] = counts.map(Number);
  return { added: added - moved, replaced: replaced + moved, unchanged, absent: absent - moved };
}

/**
 * A patient who comes again with no date of death is alive, if they were seen after it or had it on a visit well before it.
 * Else the source may give a death only with the stay in which it happened.
 */
function isDeathWithdrawn({ columns }: Records): string {
  const isEarlyVisit = columns.includes("date")
    ? "try_cast(was.death_date AS DATE) - try_cast(was.date AS DATE) > 90"
    : "true";
  return `now.patient_id IS NOT NULL AND now.death_date IS NULL AND (left(now.last_date, 10) > left(was.death_date, 10) OR ${isEarlyVisit})`;
}

/** A period of observation that comes again may end later than it did, and its stored visits must follow. */
function laterEndsSql(stored: Records, incoming: Records): string {
  const hasStarts = [stored, incoming].every(({ columns }) => columns.includes("observation_start"));
  const start = hasStarts ? "observation_start" : "NULL";
  return `LEFT JOIN (SELECT patient_id, ${start} AS began, max(observation_end) AS observation_end
    FROM ${incoming.sql} GROUP BY 1, 2) AS period
    ON period.patient_id = was.patient_id ${hasStarts ? "AND began IS NOT DISTINCT FROM was.observation_start" : ""}`;
}

/** The stored visits that did not come again, with what is now known of their patients, and then the incoming ones. */
export async function mergedRecords(
  session: Session,
  stored: Records,
  incoming: Records,
  path: string,
): Promise<string> {
  if (identifying(stored).join() !== identifying(incoming).join()) {
    const list = (records: Records): string => identifying(records).join(", ") || "nothing";
    throw new SequelaError(
      (option) =>
        `${path} knows its visits by ${list(stored)}, but these records have ${list(incoming)}. ` +
        `Give them the same columns (see ${option("map")}), or start afresh with ${option({ replace: true })}.`,
    );
  }
  if (!identifiesVisits(stored)) await checkNothingIsLost(session, stored, incoming, path);
  const personal = stored.columns.includes("patient_id")
    ? PERSONAL.filter((column) => incoming.columns.includes(column))
    : [];
  const periods = stored.columns.includes("patient_id") && incoming.columns.includes("observation_end");
  const values = [...new Set([...stored.columns, ...personal, ...(periods ? ["observation_end"] : [])])].map(
    (column) => {
      const was = stored.columns.includes(column) ? `was.${sqlName(column)}` : "NULL";
      if (periods && column === "observation_end") {
        return `CASE WHEN period.patient_id IS NULL THEN ${was} ELSE period.${column} END AS ${column}`;
      }
      if (column === "death_date" && personal.includes(column) && stored.columns.includes(column)) {
        return `CASE WHEN ${isDeathWithdrawn(incoming)} THEN NULL ELSE coalesce(now.${column}, ${was}) END AS ${column}`;
      }
      return personal.includes(column) ? `coalesce(now.${column}, ${was}) AS ${column}` : was;
    },
  );
  const people = `LEFT JOIN (SELECT patient_id, ${personal.map((column) => `max(${column}) AS ${column}`)},
    ${incoming.columns.includes("date") ? "max(date)" : "NULL::VARCHAR"} AS last_date
    FROM ${incoming.sql} GROUP BY 1) AS now ON now.patient_id = was.patient_id`;
  const kept = `SELECT * FROM ${stored.sql} WHERE ${keySql(stored)} NOT IN (SELECT key FROM new_visits UNION ALL SELECT key FROM moved)`;
  return `(SELECT ${values} FROM (${kept}) AS was ${personal.length > 0 ? people : ""}
    ${periods ? laterEndsSql(stored, incoming) : ""} ORDER BY was.position)
    UNION ALL BY NAME (SELECT * EXCLUDE (position) FROM ${incoming.sql} ORDER BY position)`;
}
