import { SequelaError } from "../../support/errors.ts";
import { counted } from "../../support/wording.ts";
import { REASONS } from "../source/exclusions.ts";
import type { Source, SourceContext } from "../source/source.ts";
import { type CatalogTable, findTables } from "./catalog.ts";
import { fieldSql, load, partsOf, scanOf, withValues } from "./fields.ts";
import { joinTables } from "./join.ts";
import { type Recoding, recode } from "./recode.ts";
import { stageRows } from "./staging.ts";

const SUBJECT = "subject_id|patient_id";
const EVENTS = { columns: [SUBJECT, "time", "code"] };
const CODES = { title: /^codes$/, columns: ["code", "description|parent_codes"] };
const EVENT = { patient_id: SUBJECT, visit_id: "hadm_id|visit_id|encounter_id", date: "time", code: "code" };

/** MEDS fixes only the codes of birth and death. These are the spellings that its converters give to the rest. */
const ICD_CODE = /(?:^|[/'" [])ICD[-_/]*(9|10)(?:-?(?:CM|CN|GM))?\/+([^/,'"\]]+)(?:$|[,'"\]])/i;
const PROCEDURE = /^(PROC|ICD\d*_?(PROC|PCS))/i;
const LABELLED_DIAGNOSIS = /^(?:DIAGNOS[EI]S|CONDITION)\/+(?:SNOMED(?:_?CT)?\/+)?(.+)$/i;
const SNOMED_CODE = /^SNOMED(?:_?CT)?\/+(\d+)$/i;
const SEX = "(?i)^(?:[^/]*_)?(?:gender|sex)/+(.+)$";
const PERSONAL = `regexp_matches(code, '^MEDS_(BIRTH|DEATH)(/|$)') OR regexp_matches(code, '${SEX}')`;

type Metadata = Map<unknown, { name?: string; parents?: string }>;

async function readMetadata(context: SourceContext, tables: CatalogTable[]): Promise<Metadata> {
  if (tables.length === 0) return new Map();
  const fields = { code: "code", name: "description", parents: "parent_codes" };
  const codes = await load(
    context,
    tables.map((table) => ({ table, fields })),
  );
  const rows = await context.session.rows(
    `SELECT code, ${fieldSql(codes, "name")} AS name, ${fieldSql(codes, "parents")} AS parents FROM ${codes.sql}`,
  );
  return new Map(
    rows.map(([code, name, parents]) => [code, { name: name ?? undefined, parents: parents ?? undefined }]),
  );
}

function icdOf(code: string, parents = ""): Recoding | undefined {
  const match = PROCEDURE.test(code) ? null : (ICD_CODE.exec(code) ?? ICD_CODE.exec(parents));
  return match ? { code: match[2], version: match[1] === "9" ? 9 : 10 } : undefined;
}

function opaque(pattern: RegExp): (code: string) => Recoding | undefined {
  return (code) => (pattern.test(code) ? { code: code.replace(pattern, "$1") } : undefined);
}

/** The Medical Event Data Standard: one stream of events, of which the diagnoses are known by their codes. */
export async function readMeds(catalog: CatalogTable[], context: SourceContext): Promise<Source | undefined> {
  const { session, task } = context;
  const tables = await findTables(
    catalog.filter(({ name, depth }) => depth === 0 || name.endsWith(".parquet")),
    EVENTS,
  );
  if (tables.length === 0 || context.map.code) return undefined;
  const parts = await partsOf(tables, EVENT, context);
  const { sql } = await scanOf(parts);
  // A plain table of diagnoses may have the same three columns.
  const [[isMeds]] = await session.rows(
    `SELECT bool_or(regexp_matches(code, '^MEDS_|//|(?i)^(ICD|SNOMED)\\w*/')) FROM (SELECT code FROM ${sql} LIMIT 5000)`,
  );
  if (isMeds !== "true") return undefined;

  const counts = await session.rows(`SELECT code, count(*) FROM ${sql} GROUP BY code`);
  const codes = counts.map(([code]) => code ?? "");
  const metadata = await readMetadata(context, await findTables(catalog, CODES));
  const readings = [
    (code: string) => icdOf(code, metadata.get(code)?.parents),
    opaque(LABELLED_DIAGNOSIS),
    opaque(SNOMED_CODE),
  ];
  const reading = readings.find((each) => codes.some((code) => each(code)));
  if (!reading) {
    throw new SequelaError(
      `${tables[0].name} holds MEDS events, but none that is a diagnosis. Their codes should be like ` +
        "DIAGNOSIS//ICD//10//E119 or ICD10CM/E11.9, or have such parent_codes in metadata/codes.parquet.",
    );
  }
  if (reading === readings[2])
    task.onNotice?.("Every SNOMED event is taken for a diagnosis: MEDS does not say which are.");
  const recodings = codes.flatMap((code): [string[], Recoding][] => {
    const recoding = reading(code);
    return recoding ? [[[code], { ...recoding, name: metadata.get(code)?.name }]] : [];
  });
  const leftOut = counts.filter((_, i) => !reading(codes[i]));
  const total = (rows: typeof counts): number => rows.reduce((sum, [, count]) => sum + Number(count), 0);
  const uncoded = total(leftOut.filter(([code]) => LABELLED_DIAGNOSIS.test(code ?? "")));
  task.onNotice?.(`Passed over ${counted(total(leftOut) - uncoded, "event")} other than diagnoses.`);

  const wanted = await stageRows(
    context,
    ["code"],
    recodings.map(([key]) => key),
  );
  const events = await load(context, parts, `code IN (FROM ${wanted}) OR ${PERSONAL}`);
  const date = fieldSql(events, "date");
  const people = `(SELECT patient_id, min(${date}) FILTER (prefix(code, 'MEDS_BIRTH')) AS born,
    max(${date}) FILTER (prefix(code, 'MEDS_DEATH')) AS died, min(nullif(regexp_extract(code, '${SEX}', 1), '')) AS gender
    FROM ${events.sql} WHERE ${PERSONAL} GROUP BY patient_id)`;
  const described = withValues(
    await recode(context, events, ["code"], recodings),
    { birth_date: "born", death_date: "died", sex: "gender" },
    `LEFT JOIN ${people} USING (patient_id)`,
  );
  return {
    format: "MEDS",
    tables: [await joinTables(context, described, {}, { unordered: true })],
    excluded: { [REASONS.notIcd]: uncoded },
    codeSystem: reading === readings[0] ? undefined : "none",
    unordered: true,
  };
}
