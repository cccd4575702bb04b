import type { Session } from "../../../duckdb/session.ts";
import { counted } from "../../../support/wording.ts";
import type { SourceContext } from "../../source/source.ts";

export const ICD_VERSION = "CASE system WHEN 'icd9' THEN '9' WHEN 'icd10' THEN '10' END";

/** A stay, its departments and their wards: deeper than any profile nests encounters. */
const MOST_PARTS_WITHIN_PARTS = 4;

/** The patient is compared too, since some systems number the resources of each patient from 1. */
const ofSamePatient = (own: string, other: string): string =>
  `coalesce(${other}.patient, ${own}.patient) = ${own}.patient`;

/** Makes `stays`: for each encounter, the outermost one that it is a part of, which is what Sequela calls a visit. */
async function findStays(session: Session): Promise<void> {
  await session.run(`CREATE TEMP TABLE stays AS
    SELECT id, patient, id AS visit, parent, date, discharge_date, setting, is_void FROM encounters`);
  const taken = ["date", "discharge_date", "setting"].map((fact) => `${fact} = coalesce(whole.${fact}, stays.${fact})`);
  for (let level = 0; level < MOST_PARTS_WITHIN_PARTS; level++) {
    if (!(await session.hasRows("FROM stays WHERE parent IS NOT NULL LIMIT 1"))) return;
    await session.run(`UPDATE stays SET visit = whole.id, parent = whole.parent, ${taken} FROM encounters AS whole
      WHERE whole.id = stays.parent AND whole.patient IS NOT DISTINCT FROM stays.patient AND whole.is_void IS NULL`);
  }
}

/** Makes `placed`: each condition in its own encounter, and in any other that lists it as a diagnosis. */
async function placeConditions(session: Session): Promise<void> {
  await session.run(`CREATE TEMP TABLE listed AS
    SELECT encounter, patient, split_part(entry, chr(11), 1) AS condition,
      min(split_part(entry, chr(11), 2)::INTEGER)::VARCHAR AS rank
    FROM (SELECT id AS encounter, patient, unnest(string_split(diagnoses, chr(9))) AS entry FROM encounters)
    GROUP BY ALL`);
  const lists = `listed.condition = own.id AND ${ofSamePatient("own", "listed")}`;
  await session.run(`CREATE TEMP VIEW placed AS
    SELECT own.patient AS patient_id, coalesce(visit, held_in) AS visit_id, own.date AS own_date, stays.date,
      discharge_date, setting, is_void, code, ${ICD_VERSION} AS icd_version,
      CASE WHEN coalesce(visit, held_in) = held_in THEN rank END AS listed_rank
    FROM (SELECT own.*, listed.encounter AS held_in, rank FROM conditions AS own JOIN listed ON ${lists}
      UNION ALL
      SELECT own.*, own.encounter, NULL FROM conditions AS own
      ANTI JOIN listed ON ${lists} AND coalesce(own.encounter, listed.encounter) = listed.encounter) AS own
    LEFT JOIN stays ON stays.id = held_in AND ${ofSamePatient("own", "stays")}`);
}

/** A patient who died on a day that is not given lived at least until their last record, and is followed no further. */
async function dateUndatedDeaths({ session, task }: SourceContext): Promise<void> {
  const isUndated = "is_deceased IS NOT NULL AND death_date IS NULL";
  const [[count]] = await session.rows(`SELECT count(*) FROM patients WHERE ${isUndated}`);
  if (count === "0") return;
  await session.run(`UPDATE patients SET death_date = latest FROM (
      SELECT patient, max(date) AS latest FROM (
        SELECT patient, coalesce(discharge_date, date) AS date FROM encounters WHERE is_void IS NULL
        UNION ALL SELECT patient_id, date FROM dated) GROUP BY 1)
    WHERE id = patient AND ${isUndated}`);
  task.onNotice?.(
    `No date of death is given for ${counted(Number(count), "deceased patient")}, so their last record stands for it.`,
  );
}

/** Makes `diagnoses`, and gives the number that stood in encounters which did not take place. */
export async function linkResources(context: SourceContext): Promise<number> {
  const { session } = context;
  await findStays(session);
  await placeConditions(session);
  // The latest, as in the hook: a chronic condition may bring a date of long ago into the encounter.
  await session.run(`CREATE TEMP TABLE guessed AS SELECT patient_id, visit_id, max(own_date) AS latest FROM placed
      WHERE date IS NULL AND visit_id IS NOT NULL GROUP BY ALL;
    CREATE TEMP VIEW dated AS SELECT * REPLACE (coalesce(date, latest, own_date) AS date)
      FROM placed LEFT JOIN guessed USING (patient_id, visit_id) WHERE is_void IS NULL`);
  await dateUndatedDeaths(context);
  await session.run(`CREATE TEMP VIEW diagnoses AS
    SELECT dated.*, sex, birth_date, death_date FROM dated LEFT JOIN patients ON patients.id = patient_id`);
  if (!(await session.hasRows("FROM stays WHERE is_void IS NOT NULL LIMIT 1"))) return 0;
  return Number((await session.rows("SELECT count(is_void) FROM placed"))[0][0]);
}
