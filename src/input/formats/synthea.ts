import type { Source, SourceContext } from "../source/source.ts";
import { type CatalogTable, findTables } from "./catalog.ts";
import { labelled, load, partsOf } from "./fields.ts";
import { joinTables } from "./join.ts";

// Allergies, devices and procedures have these columns too, so the title counts.
const CONDITIONS = { title: /conditions$/, columns: ["start", "stop", "patient", "encounter", "code", "description"] };
const ENCOUNTERS = { title: /encounters$/, columns: ["id", "start", "patient"] };
const PATIENTS = { title: /patients$/, columns: ["id", "birthdate"] };

const SETTING = labelled("encounterclass", {
  inpatient: ["inpatient", "snf"],
  outpatient: ["ambulatory", "outpatient", "wellness", "urgentcare", "emergency", "home", "hospice", "virtual"],
});

/** Synthea's CSV export. */
export async function readSynthea(catalog: CatalogTable[], context: SourceContext): Promise<Source | undefined> {
  const tables = await findTables(catalog, CONDITIONS);
  if (tables.length === 0) return undefined;
  const conditions = await partsOf(
    tables,
    { patient_id: "patient", visit_id: "encounter", date: "start", code: "code", name: "description" },
    context,
  );
  const visits = await partsOf(
    await findTables(catalog, ENCOUNTERS),
    { patient_id: "patient", visit_id: "id", date: "start", discharge_date: "stop", setting: SETTING },
    context,
  );
  const patients = await partsOf(
    await findTables(catalog, PATIENTS),
    { patient_id: "id", sex: "gender", birth_date: "birthdate", death_date: "deathdate" },
    context,
  );
  const table = await joinTables(context, await load(context, conditions), { visits, patients }, { unordered: true });
  return { format: "Synthea CSV", tables: [table], unordered: true };
}
