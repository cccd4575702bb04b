import type { Session } from "../../../duckdb/session.ts";
import type { SourceContext } from "../../source/source.ts";
import { stageRows } from "../staging.ts";

// Which rows are one resource, and which resources are one patient.

/** Turns references by identifier, spelled `system|value` or `|value`, into ids. */
async function resolveIdentifiers(session: Session, table: string, column: string, target: string): Promise<void> {
  if (!(await session.hasRows(`FROM ${table} WHERE contains(${column}, '|') LIMIT 1`))) return;
  await session.run(`UPDATE ${table} SET ${column} = known.id FROM (
      SELECT spelling, min(id) AS id FROM (
        SELECT id, unnest([identifier, regexp_replace(identifier, '^[^|]*', '')]) AS spelling
        FROM (SELECT id, unnest(string_split(identifiers, chr(9))) AS identifier FROM ${target}))
      GROUP BY spelling HAVING min(id) = max(id)) AS known
    WHERE ${table}.${column} = known.spelling`);
}

/**
 * Whether a table's ids count only within each of `scope`, as where every patient's conditions are numbered from 1.
 * That shows where one id stands in several and no version tells those apart, or where times alone do and it is usual.
 */
async function areIdsLocal(session: Session, table: string, key: string[], scope: string): Promise<boolean> {
  const [[areLocal]] = await session.rows(`
    SELECT bool_or(scopes > stamps) OR count(*) FILTER (scopes > versions AND scopes > 1) > greatest(2, count(*) / 2)
    FROM (SELECT count(DISTINCT ${scope}) AS scopes, count(DISTINCT version) AS versions,
      count(DISTINCT coalesce(version, updated, '')) AS stamps FROM ${table} WHERE id IS NOT NULL GROUP BY ${key})`);
  return areLocal === "true";
}

/** Keeps the latest version of each resource, wherever it points. Gives the number of rows that went. */
async function keepLatest(session: Session, table: string, scopes: string[] = []): Promise<number> {
  if (!(await session.hasRows(`SELECT 1 FROM ${table} HAVING count(id) > count(DISTINCT id)`))) return 0;
  const key = ["id"];
  for (const scope of scopes) if (await areIdsLocal(session, table, key, scope)) key.push(scope);
  const latestFirst = "try_cast(updated AS TIMESTAMPTZ) DESC NULLS LAST, try_cast(version AS HUGEINT) DESC NULLS LAST";
  const earlier = `SELECT rowid FROM ${table} WHERE id IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY ${key} ORDER BY ${latestFirst}, rowid DESC) > 1`;
  const [[count]] = await session.rows(`SELECT count(*) FROM (${earlier})`);
  await session.run(`DELETE FROM ${table} WHERE rowid IN (${earlier})`);
  return Number(count);
}

/** For each record that was merged into another, the one that is left in the end. */
function survivorsOf(merges: string[][]): string[][] {
  const next = new Map<string, string>();
  function survivorOf(id: string): string {
    const chain = [id];
    for (let at = next.get(id); at !== undefined; at = next.get(at)) chain.push(at);
    const survivor = chain.pop() as string;
    for (const merged of chain) next.set(merged, survivor);
    return survivor;
  }
  for (const pair of merges) {
    const [merged, survivor] = pair.map(survivorOf);
    if (merged !== survivor) next.set(merged, survivor);
  }
  return [...next.keys()].map((id) => [id, survivorOf(id)]);
}

/** Makes one patient of records that replace one another. What the survivor's record lacks, the others may say. */
async function mergePatients(context: SourceContext): Promise<void> {
  const { session } = context;
  if (!(await session.hasRows("FROM patients WHERE coalesce(replaced_by, replaces) IS NOT NULL LIMIT 1"))) return;
  await session.run(`CREATE TEMP TABLE merges AS SELECT id AS merged, replaced_by AS survivor FROM patients
    UNION SELECT unnest(string_split(replaces, chr(9))), id FROM patients`);
  for (const column of ["merged", "survivor"]) await resolveIdentifiers(session, "merges", column, "patients");
  const merges = await session.rows("FROM merges WHERE merged <> survivor ORDER BY ALL");
  const survivors = await stageRows(context, ["merged", "survivor"], survivorsOf(merges as string[][]));
  const facts = ["sex", "birth_date", "death_date", "is_deceased"];
  await session.run(`
    UPDATE conditions SET patient = survivor FROM ${survivors} WHERE patient = merged;
    UPDATE encounters SET patient = survivor FROM ${survivors} WHERE patient = merged;
    DELETE FROM deletions WHERE type = 'Patient' AND id IN (SELECT merged FROM ${survivors});
    CREATE OR REPLACE TEMP TABLE patients AS SELECT coalesce(survivor, id) AS id,
      coalesce(max(updated) FILTER (survivor IS NULL), max(updated)) AS updated,
      ${facts.map((fact) => `coalesce(max(${fact}) FILTER (survivor IS NULL), max(${fact})) AS ${fact}`)}
    FROM patients LEFT JOIN ${survivors} ON id = merged GROUP BY 1`);
}

/** Leaves one of each resource and of each patient, with references that are ids. Gives the number of repeated conditions. */
export async function settleIdentities(context: SourceContext): Promise<number> {
  const { session } = context;
  await resolveIdentifiers(session, "conditions", "patient", "patients");
  await resolveIdentifiers(session, "encounters", "patient", "patients");
  await resolveIdentifiers(session, "conditions", "encounter", "encounters");
  await resolveIdentifiers(session, "encounters", "parent", "encounters");
  await keepLatest(session, "patients");
  await mergePatients(context);
  await session.run(
    "DELETE FROM encounters WHERE patient IS NULL AND id IN (SELECT id FROM encounters WHERE patient IS NOT NULL)",
  );
  await keepLatest(session, "encounters", ["patient"]);
  return keepLatest(session, "conditions", ["patient", "encounter"]);
}

/** The ids of a type that were deleted, and not made again afterwards. */
function deletedIds(type: string, table: string): string {
  return `SELECT gone.id FROM deletions AS gone ANTI JOIN ${table} AS own
    ON own.id = gone.id AND try_cast(own.updated AS TIMESTAMPTZ) > try_cast(gone.updated AS TIMESTAMPTZ)
    WHERE type = '${type}'`;
}

/** Marks as "deleted" the conditions that were, or whose patient was. A deleted encounter is one that did not take place. */
export async function applyDeletions(session: Session): Promise<void> {
  if (!(await session.hasRows("FROM deletions LIMIT 1"))) return;
  const encounters = deletedIds("Encounter", "encounters");
  await session.run(`
    UPDATE conditions SET denial = 'deleted'
    WHERE id IN (${deletedIds("Condition", "conditions")}) OR patient IN (${deletedIds("Patient", "patients")});
    UPDATE encounters SET is_void = '1' WHERE id IN (${encounters});
    INSERT INTO encounters BY NAME SELECT id, '1' AS is_void FROM (${encounters} EXCEPT SELECT id FROM encounters)`);
}
