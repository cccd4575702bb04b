import { REASONS } from "../source/exclusions.ts";
import type { Source, SourceContext } from "../source/source.ts";
import { type CatalogTable, findTables } from "./catalog.ts";
import { fieldSql, labelled, load, partsOf } from "./fields.ts";
import { joinTables } from "./join.ts";
import { withCodes } from "./omop-codes.ts";
import { withRanksIfUsual } from "./optional-ranks.ts";

const CONDITIONS = { title: /conditionoccurrences?$/, columns: ["person_id", "condition_concept_id"] };
const VISITS = { title: /visitoccurrences?$/, columns: ["visit_occurrence_id", "person_id"] };
const PERSONS = { title: /persons?$/, columns: ["person_id", "gender_concept_id"] };
const DEATHS = { title: /deaths?$/, columns: ["person_id", "death_date|death_datetime"] };
const PERIODS = { title: /observationperiods?$/, columns: ["person_id", "observation_period_end_date"] };
const CONCEPTS = { title: /concepts?$/, columns: ["concept_id", "concept_name", "vocabulary_id", "concept_code"] };

const CONDITION = {
  patient_id: "person_id",
  visit_id: "visit_occurrence_id",
  date: "condition_start_date|condition_start_datetime",
  concept: "condition_concept_id",
  source_concept: "condition_source_concept_id",
  code: "condition_source_value",
  // A primary diagnosis is marked by its status concept, or in older data by its type concept. That at admission yields to that at discharge.
  rank_by_status: labelled("condition_status_concept_id", { 1: [32902, 32903], 1.5: [32901] }),
  // Preliminary, or still to be diagnosed by a procedure.
  unconfirmed: labelled("condition_status_concept_id", { yes: [32892, 32899, 4033240] }),
  rank_by_type: labelled("condition_type_concept_id", { 1: [44786627, 38000183, 38000184, 38000199, 38000200] }),
};

const VISIT = {
  patient_id: "person_id",
  visit_id: "visit_occurrence_id",
  date: "visit_start_date|visit_start_datetime",
  discharge_date: "visit_end_date|visit_end_datetime",
  setting: labelled("visit_concept_id", {
    inpatient: [9201, 262, 8717, 32037, 581379, 581385, 42898160],
    emergency: [9203, 8870],
    outpatient: [9202, 5083, 8756, 8782, 8883, 581476, 581477, 722455, 38004207],
  }),
};

const PERSON = {
  patient_id: "person_id",
  sex: labelled("gender_concept_id", { male: [8507], female: [8532] }),
  birth_date: "year_of_birth",
};

const DEATH = { patient_id: "person_id", death_date: "death_date|death_datetime" };

const PERIOD = {
  patient_id: "person_id",
  observation_start: "observation_period_start_date",
  observation_end: "observation_period_end_date",
};

/** The OMOP Common Data Model, version 5. Conditions are never filtered by their type concept. */
export async function readOmop(catalog: CatalogTable[], context: SourceContext): Promise<Source | undefined> {
  const tables = await findTables(catalog, CONDITIONS);
  if (tables.length === 0) return undefined;
  const all = await load(context, await partsOf(tables, CONDITION, context));
  const [[unconfirmed]] = await context.session.rows(`SELECT count(${fieldSql(all, "unconfirmed")}) FROM ${all.sql}`);
  const conditions = unconfirmed === "0" ? all : { ...all, sql: `(FROM ${all.sql} WHERE unconfirmed IS NULL)` };
  const rank = `coalesce(${fieldSql(conditions, "rank_by_status")}, ${fieldSql(conditions, "rank_by_type")}, '2')`;
  const ranked = await withRanksIfUsual(context, conditions, rank);
  const { diagnoses, ...coding } = context.map.code
    ? { diagnoses: ranked }
    : await withCodes(context, ranked, await findTables(catalog, CONCEPTS));
  const table = await joinTables(
    context,
    diagnoses,
    {
      visits: await partsOf(await findTables(catalog, VISITS), VISIT, context),
      patients: await partsOf(await findTables(catalog, PERSONS), PERSON, context),
      deaths: await partsOf(await findTables(catalog, DEATHS), DEATH, context),
      periods: await partsOf(await findTables(catalog, PERIODS), PERIOD, context),
    },
    { unordered: true },
  );
  const excluded = { ...("excluded" in coding && coding.excluded), [REASONS.unconfirmed]: Number(unconfirmed) };
  return { format: "OMOP CDM", tables: [table], unordered: true, ...coding, excluded };
}
