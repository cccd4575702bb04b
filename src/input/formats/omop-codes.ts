import { possibleVersions } from "../../codes/icd.ts";
import type { IcdVersion } from "../../codes/vocabulary.ts";
import { REASONS } from "../source/exclusions.ts";
import type { Source, SourceContext } from "../source/source.ts";
import { isReadCode } from "../values/look-alikes.ts";
import type { CatalogTable } from "./catalog.ts";
import { fieldSql, type Loaded, load } from "./fields.ts";
import { type Recoding, recode } from "./recode.ts";

interface Concept {
  code: string;
  name?: string;
  vocabulary: string;
}

/** One way in which conditions were recorded. */
interface Recorded {
  key: (string | null)[];
  rows: number;
  value?: string;
  source?: Concept;
  standard?: Concept;
  standardId?: string;
}

const KEY = ["code", "source_concept", "concept"];
const CONCEPT = { id: "concept_id", code: "concept_code", name: "concept_name", vocabulary: "vocabulary_id" };
const ICD_VOCABULARIES: [IcdVersion, RegExp][] = [
  [9, /^ICD9(CM)?$/i],
  [10, /^(ICD10(CM|CN|GM)?|CIM10|KCD7)$/i],
];

async function conceptsById(
  context: SourceContext,
  tables: CatalogTable[],
  ids: string,
): Promise<Map<unknown, Concept>> {
  if (tables.length === 0) return new Map();
  const parts = tables.map((table) => ({ table, fields: CONCEPT }));
  // Concept 0 is "No matching concept".
  const { sql } = await load(context, parts, `id <> '0' AND code IS NOT NULL AND id IN (${ids})`);
  const rows = await context.session.rows(`SELECT id, code, name, vocabulary FROM ${sql} ORDER BY position`);
  return new Map(
    rows.map(([id, code, name, vocabulary]) => [
      id,
      { code: String(code), name: name ?? undefined, vocabulary: vocabulary ?? "" },
    ]),
  );
}

/** By the source concept's vocabulary where that is known, else by the spelling of the source value. */
function icdOf({ value, source }: Recorded): Recoding | undefined {
  const version = ICD_VOCABULARIES.find(([, vocabulary]) => vocabulary.test(source?.vocabulary ?? ""))?.[0];
  if (source && version) return { code: source.code, version, name: source.name };
  return value && !source && possibleVersions(value).length > 0 ? { code: value } : undefined;
}

function standardOf({ value, standard, standardId }: Recorded): Recoding | undefined {
  if (standard) return { code: standard.code, name: standard.name };
  if (value) return { code: value };
  return standardId && standardId !== "0" ? { code: `omop:${standardId}` } : undefined;
}

/** Distinct values vote, not rows, since one charted observation can outnumber all diagnoses. Words count for little. */
function isCodedInIcd(recorded: Recorded[]): boolean {
  const votes = new Map(recorded.map((each) => [each.value ?? each.source?.code ?? each.standardId, icdOf(each)]));
  if (
    4 *
      votes
        .keys()
        .filter((value) => isReadCode(value ?? ""))
        .toArray().length >
    votes.size
  )
    return false;
  let balance = 0;
  for (const [value, icd] of votes) balance += icd ? 1 : value?.includes(" ") ? -0.1 : -1;
  return balance >= 0;
}

/**
 * Gives each condition its code. Where the source values are ICD codes, those are the diagnoses, and all else in the
 * table is left out. Otherwise it is the standard concept's code, which is usually SNOMED CT.
 */
export async function withCodes(
  context: SourceContext,
  conditions: Loaded,
  conceptTables: CatalogTable[],
): Promise<{ diagnoses: Loaded } & Pick<Source, "excluded" | "codeSystem">> {
  const key = KEY.map((field) => fieldSql(conditions, field));
  const rows = await context.session.rows(
    `SELECT count(*), ${key.map((sql, i) => `${sql} AS key${i}`)} FROM ${conditions.sql} GROUP BY ALL`,
  );
  const ids = `SELECT unnest([${key[1]}, ${key[2]}]) FROM (SELECT DISTINCT ${key[1]}, ${key[2]} FROM ${conditions.sql})`;
  const concepts = await conceptsById(context, conceptTables, ids);
  const recorded = rows.map(([count, ...key]): Recorded => {
    const [value, source, standard] = key;
    return {
      key,
      rows: Number(count),
      value: value ?? undefined,
      source: concepts.get(source),
      standard: concepts.get(standard),
      standardId: standard ?? undefined,
    };
  });

  const isIcd = context.codeSystem !== "none" && isCodedInIcd(recorded);
  const recodings = recorded.map(isIcd ? icdOf : standardOf);
  const diagnoses = await recode(
    context,
    conditions,
    key,
    recorded.map(({ key }, i) => [key, recodings[i]]),
  );
  const leftOut = recorded.reduce((sum, { rows }, i) => (recodings[i] ? sum : sum + rows), 0);
  return {
    diagnoses,
    excluded: { [isIcd ? REASONS.notIcd : REASONS.noCode]: leftOut },
    codeSystem: isIcd ? undefined : "none",
  };
}
