import type { Session } from "../../../duckdb/session.ts";
import { SequelaError } from "../../../support/errors.ts";
import { REASONS } from "../../source/exclusions.ts";
import type { Source, SourceContext } from "../../source/source.ts";
import { diagnosisTableOf } from "../diagnosis-table.ts";
import { namesIn } from "../fields.ts";
import { BadLines } from "../json/pieces.ts";
import { withRanksIfUsual } from "../optional-ranks.ts";
import { applyDeletions, settleIdentities } from "./identity.ts";
import { ICD_VERSION, linkResources } from "./link.ts";
import { stageResources } from "./stage.ts";

const FIELDS = ["patient_id", "visit_id", "date", "setting", "sex", "birth_date", "death_date", "code", "icd_version"];
const IS_ICD = "system IN ('icd9', 'icd10')";
const REASON_BY_DENIAL: Record<string, string> = {
  denied: "refuted or entered in error",
  unconfirmed: "unconfirmed diagnosis",
  deleted: "deleted resource",
};

async function count(session: Session, where: string): Promise<number> {
  const [[rows]] = await session.rows(`SELECT count(*) FROM conditions WHERE ${where}`);
  return Number(rows);
}

async function remove(session: Session, where: string): Promise<number> {
  const rows = await count(session, where);
  if (rows > 0) await session.run(`DELETE FROM conditions WHERE ${where}`);
  return rows;
}

/** One system for all: ICD if at least half of the coded conditions have it, else SNOMED CT wherever it is given. */
async function chooseCodes(context: SourceContext): Promise<Pick<Source, "excluded" | "codeSystem">> {
  const { session, codeSystem } = context;
  const icd = await count(session, IS_ICD);
  const others = await count(session, "system IN ('snomed', 'other', 'local')");
  if (icd > 0 && (codeSystem ? codeSystem !== "none" : icd >= others)) {
    return { excluded: { [REASONS.notIcd]: await remove(session, `NOT ${IS_ICD}`) } };
  }
  await session.run("UPDATE conditions SET code = snomed, name = snomed_name WHERE snomed IS NOT NULL");
  // Codes of a hospital's own system may yet be ICD, which is then decided as for any table.
  if ((await count(session, "system IN ('snomed', 'other') OR snomed IS NOT NULL")) === 0) return {};
  await session.run(`UPDATE conditions SET system = 'other' WHERE ${IS_ICD}`);
  return { codeSystem: "none" };
}

/** FHIR R4 bundles and bulk exports: each Condition, dated by its Encounter and described by its Patient. */
export async function readFhir(paths: string[], name: string, context: SourceContext): Promise<Source> {
  const { session } = context;
  if (Object.keys(context.map).length > 0)
    throw new SequelaError((option) => `FHIR has no columns to map. Leave out ${option("map")}.`);
  const badLines = new BadLines(context.skipBadRows);
  await stageResources(paths, context, badLines);
  if ((await count(session, "true")) === 0) {
    throw new SequelaError(
      `There is no Condition resource in ${name}. Give the files of conditions too, or their folder.`,
    );
  }
  const repeated = await settleIdentities(context);
  await applyDeletions(session);
  const excluded: Record<string, number> = { ...badLines.excluded, "repeated resource": repeated };
  for (const [denial, rows] of await session.rows("SELECT denial, count(denial) FROM conditions GROUP BY ALL")) {
    if (denial) excluded[REASON_BY_DENIAL[denial]] = Number(rows);
  }
  await session.run("DELETE FROM conditions WHERE denial IS NOT NULL");
  const coding = await chooseCodes(context);
  excluded["encounter did not take place"] = await linkResources(context);
  const rows = {
    name,
    sql: "(SELECT 0 AS position, * FROM diagnoses)",
    fields: new Map(FIELDS.map((field) => [field, []])),
  };
  const isListed = await session.hasRows("FROM listed LIMIT 1");
  const diagnoses = isListed ? await withRanksIfUsual(context, rows, "listed_rank") : rows;
  const names = `SELECT code, min(name), ${ICD_VERSION} FROM conditions WHERE name IS NOT NULL GROUP BY ALL ORDER BY ALL`;
  return {
    format: "FHIR",
    tables: [diagnosisTableOf(diagnoses, { unordered: true })],
    names: () => namesIn(session, names),
    excluded: { ...excluded, ...coding.excluded },
    codeSystem: coding.codeSystem,
    unordered: true,
  };
}
