import type { Session } from "../../../duckdb/session.ts";

export const ICD_VERSION = "CASE system WHEN 'icd9' THEN '9' WHEN 'icd10' THEN '10' END";

/** A stay, its departments and their wards: deeper than any profile nests encounters. */
const MOST_PARTS_WITHIN_PARTS = 4;

/** Keeps the latest version of each resource: exports overlap, and a later one may refute what an earlier one said. */
async function keepLatest(session: Session, table: string, key: string): Promise<number> {
  const [[repeats]] = await session.rows(
    `SELECT count(*) - count(DISTINCT hash(${key})) FROM ${table} WHERE id IS NOT NULL`,
  );
  if (repeats === "0") return 0;
  await session.run(`DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} WHERE id IS NOT NULL QUALIFY
    row_number() OVER (PARTITION BY ${key} ORDER BY try_cast(updated AS TIMESTAMPTZ) DESC NULLS LAST, rowid DESC) > 1)`);
  return Number(repeats);
}

/** Turns references by identifier, which are spelled `system|value`, into ids. */
async function resolveIdentifiers(session: Session, table: string, column: string, target: string): Promise<void> {
  const [[count]] = await session.rows(`SELECT count(*) FROM ${table} WHERE contains(${column}, '|')`);
  if (count === "0") return;
  await session.run(`UPDATE ${table} SET ${column} = known.id FROM (
      SELECT identifier, min(id) AS id FROM (SELECT id, unnest(string_split(identifiers, chr(9))) AS identifier FROM ${target})
      GROUP BY identifier HAVING min(id) = max(id)) AS known
    WHERE ${table}.${column} = known.identifier`);
}

/** Leaves one of each resource, with references that are ids. Gives the number of repeated conditions. */
export async function tidyResources(session: Session): Promise<number> {
  await keepLatest(session, "patients", "id");
  await resolveIdentifiers(session, "conditions", "patient", "patients");
  await resolveIdentifiers(session, "encounters", "patient", "patients");
  await resolveIdentifiers(session, "conditions", "encounter", "encounters");
  await session.run(
    "DELETE FROM encounters WHERE patient IS NULL AND id IN (SELECT id FROM encounters WHERE patient IS NOT NULL)",
  );
  await keepLatest(session, "encounters", "id, patient");
  return keepLatest(session, "conditions", "id, patient, encounter");
}

/** The patient is compared too, since some systems number the resources of each patient from 1. */
const ofSamePatient = (own: string, other: string): string =>
  `coalesce(${other}.patient, ${own}.patient) = ${own}.patient`;

/** Makes `stays`: for each encounter, the outermost one that it is a part of, which is what Sequela calls a visit. */
async function findStays(session: Session): Promise<void> {
  await session.run(
    "CREATE TEMP TABLE stays AS SELECT id, patient, id AS visit, parent, date, setting FROM encounters",
  );
  for (let level = 0; level < MOST_PARTS_WITHIN_PARTS; level++) {
    if (!(await session.hasRows("FROM stays WHERE parent IS NOT NULL LIMIT 1"))) return;
    await session.run(`UPDATE stays SET visit = whole.id, parent = whole.parent,
        date = coalesce(whole.date, stays.date), setting = coalesce(whole.setting, stays.setting)
      FROM encounters AS whole WHERE whole.id = stays.parent AND whole.patient IS NOT DISTINCT FROM stays.patient`);
  }
}

/** Makes `diagnoses`: each condition in its own encounter, and in any other that lists it as a diagnosis. */
export async function linkResources(session: Session): Promise<void> {
  await findStays(session);
  await session.run(`CREATE TEMP TABLE listed AS
    SELECT encounter, patient, split_part(entry, chr(11), 1) AS condition,
      min(try_cast(split_part(entry, chr(11), 2) AS INTEGER))::VARCHAR AS rank
    FROM (SELECT id AS encounter, patient, unnest(string_split(diagnoses, chr(9))) AS entry FROM encounters)
    GROUP BY ALL`);
  const lists = `listed.condition = own.id AND ${ofSamePatient("own", "listed")}`;
  await session.run(`CREATE TEMP VIEW placed AS
    SELECT own.*, listed.encounter AS held_in, rank FROM conditions AS own JOIN listed ON ${lists}
    UNION ALL
    SELECT own.*, own.encounter, NULL FROM conditions AS own
    ANTI JOIN listed ON ${lists} AND coalesce(own.encounter, listed.encounter) = listed.encounter`);
  await session.run(`CREATE TEMP VIEW diagnoses AS
    SELECT own.patient AS patient_id, coalesce(visit, held_in) AS visit_id, coalesce(stays.date, own.date) AS date,
      setting, sex, birth_date, death_date, code, ${ICD_VERSION} AS icd_version,
      CASE WHEN coalesce(visit, held_in) = held_in THEN rank END AS listed_rank
    FROM placed AS own
    LEFT JOIN stays ON stays.id = held_in AND ${ofSamePatient("own", "stays")}
    LEFT JOIN patients ON patients.id = own.patient`);
}
