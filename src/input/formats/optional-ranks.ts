import type { SourceContext } from "../source/source.ts";
import { type Loaded, withValues } from "./fields.ts";

/** In OMOP and FHIR ranks are optional. Unless most visits have a main diagnosis, the first of the others would pass for one. */
export async function withRanksIfUsual({ session }: SourceContext, diagnoses: Loaded, rank: string): Promise<Loaded> {
  if (diagnoses.fields.has("rank") || !diagnoses.fields.has("visit_id")) return diagnoses;
  const [[isUsual]] = await session.rows(
    `SELECT count(*) FILTER (${rank} IN ('1', '1.5')) * 2 > count(DISTINCT (patient_id, visit_id)) FROM ${diagnoses.sql}`,
  );
  return isUsual === "true" ? withValues(diagnoses, { rank }) : diagnoses;
}
