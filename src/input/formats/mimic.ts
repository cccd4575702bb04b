import type { Source, SourceContext } from "../source/source.ts";
import { type CatalogTable, findColumn, findTables } from "./catalog.ts";
import { derived, load, loadNames, partsOf } from "./fields.ts";
import { joinTables } from "./join.ts";

const CODE = "icd_code|icd9_code";

// Procedures have the very same columns as diagnoses, so titles count too.
const DIAGNOSES = { title: /(?<!d)diagnosesicd$/, columns: ["subject_id", "hadm_id", "seq_num", CODE] };
const ADMISSIONS = { title: /admissions$/, columns: ["subject_id", "hadm_id", "admittime"] };
const PATIENTS = { title: /patients$/, columns: ["subject_id", "gender"] };
const DICTIONARY = { title: /dicddiagnoses$/, columns: [CODE, "long_title"] };

const STAY = { patient_id: "subject_id", visit_id: "hadm_id" };
const CODED = { code: CODE, icd_version: "icd_version" };

/** MIMIC-IV gives no date of birth, but the patient's age at the start of one year of their shifted calendar. */
const BIRTH_DATE = derived(
  ["anchor_age", "anchor_year"],
  (age, year) => `(try_cast(${year} AS INTEGER) - try_cast(${age} AS INTEGER)) || '-01-01'`,
);

/** MIMIC-III and MIMIC-IV: billed diagnoses, with their admissions and patients. */
export async function readMimic(catalog: CatalogTable[], context: SourceContext): Promise<Source | undefined> {
  const tables = await findTables(catalog, DIAGNOSES);
  if (tables.length === 0) return undefined;
  const isThird = findColumn(await tables[0].columns(), "icd9_code") !== undefined;
  const setting = derived([], () => "'inpatient'");
  const diagnoses = await load(
    context,
    await partsOf(tables, { ...STAY, ...CODED, rank: "seq_num", setting }, context),
  );
  const visits = await partsOf(
    await findTables(catalog, ADMISSIONS),
    { ...STAY, date: "admittime", discharge_date: "dischtime" },
    context,
  );
  const patients = await partsOf(
    await findTables(catalog, PATIENTS),
    { patient_id: "subject_id", sex: "gender", birth_date: isThird ? "dob" : BIRTH_DATE, death_date: "dod" },
    context,
  );
  const dictionaries = (await findTables(catalog, DICTIONARY)).map((table) => ({
    table,
    fields: { ...CODED, name: "long_title" },
  }));
  const table = await joinTables(context, diagnoses, { visits, patients });
  const names = await loadNames(context, dictionaries, `code IN (SELECT code FROM ${diagnoses.sql})`);
  return {
    format: isThird ? "MIMIC-III" : "MIMIC-IV",
    tables: [table],
    codeSystem: isThird ? "icd9" : undefined,
    names: async () => names,
  };
}
