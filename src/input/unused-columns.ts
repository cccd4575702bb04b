import { type Session, sqlName } from "../duckdb/session.ts";
import { SequelaError } from "../support/errors.ts";
import type { Wording } from "../support/option-names.ts";
import { type CodeEvidence, Profile } from "./columns/profile.ts";
import type { CodedColumn, RawRecords } from "./scan/raw-records.ts";
import { type ColumnMap, columnsOfLayout, columnsOfRole, type Layout } from "./source/roles.ts";
import type { SqlTable } from "./source/source.ts";

// A column whose name is not recognised is not read. These are the cases where that would change the result unseen.

const DATE_NAME = /date|_dt$|fecha|日期/i;
const VALUES_SAMPLED = 100;

interface LaidOut {
  columns: string[];
  layout: Layout;
}

export function unusedColumns({ columns, layout }: LaidOut): string[] {
  const used = new Set(columnsOfLayout(layout));
  return columns.filter((column) => !used.has(column));
}

/** Stops where rows with no code have one in a second column, as where ICD-9 and ICD-10 each have their own. */
export async function checkCodesElsewhere(table: SqlTable & LaidOut, session: Session): Promise<void> {
  const codes = table.layout.diagnoses.map(({ code }) => code);
  const hasDigit = (column: string): string => `regexp_matches(coalesce(${sqlName(column)}, ''), '\\d')`;
  for (const other of unusedColumns(table)) {
    // Each takes another pass through the table.
    if (!/diag|dx|icd|cie|^code|诊断/i.test(other) || /adm|proc|type|count|num/i.test(other)) continue;
    const isOnlyThere = `${hasDigit(other)} AND NOT (${codes.map(hasDigit).join(" OR ")})`;
    const rows = await session.rows(
      `SELECT ${sqlName(other)} FROM ${table.sql} WHERE ${isOnlyThere} LIMIT ${VALUES_SAMPLED}`,
    );
    if (new Profile({ columns: [other], rows }, 0).codes.listed < 0.7) continue;
    throw new SequelaError(
      (option) =>
        `Some rows of ${table.name} have their code in ${other}, not in ${codes}. Read both with ${option({ map: { code: [other, ...codes] } })}, or one alone with ${option({ map: { code: codes } })}.`,
    );
  }
}

/** Stops where a column called "code" holds something else, such as a ward, and the ICD codes were taken for its names. */
export function checkCodesAmongNames({ name, layout }: SqlTable & LaidOut, { diagnosis }: RawRecords): void {
  const evidenceOf = ({ dictionary }: CodedColumn): CodeEvidence => {
    const length = Math.min(dictionary.size - 1, VALUES_SAMPLED);
    return new Profile({ columns: [""], rows: Array.from({ length }, (_, id) => [dictionary.text(id + 1)]) }, 0).codes;
  };
  if (!diagnosis.name) return;
  const { listed, complete, isLettered } = evidenceOf(diagnosis.name);
  if ((isLettered ? listed : complete) < 0.7 || evidenceOf(diagnosis.code).listed >= 0.7) return;
  const [codes, names] = [columnsOfRole(layout, "code"), columnsOfRole(layout, "name")];
  throw new SequelaError(
    (option) =>
      `In ${name}, ${names} holds ICD codes and ${codes} does not. Add ${option({ map: { code: names } })}, or ${option({ codeSystem: "none" })} to read ${codes} as it is.`,
  );
}

function undatedNotice(column: string): Wording {
  return (option) =>
    `No column is known to date the visits. If ${column} does, add ${option({ map: { date: column } })}.`;
}

/** Notices of the columns that seem, by their names, to play a role that none was found for. */
export function missedRoles(table: LaidOut, isMixed: boolean, map: ColumnMap = {}): Wording[] {
  const { visit } = table.layout;
  const unused = unusedColumns(table);
  const ids = unused.filter((column) => /(?:id|no|nr|num|number|key|ref|#|号)\.?$/i.test(column));
  const id = ids.find((column) => /pat|pac|pers|subj|memb|client|record/i.test(column)) ?? ids.at(-1) ?? "COLUMN";
  const date = unused.find((column) => DATE_NAME.test(column));
  const system = unused.find((column) => /system|vocab|code.?type/i.test(column));
  const notices: Wording[] = [];
  if (unused.length > 0 && !visit.patient_id && map.patient_id === undefined) {
    notices.push(
      (option) =>
        `No column is known as the patient's id, so each visit counts as a patient. If there is one, add ${option({ map: { patient_id: id } })}.`,
    );
  }
  if (date && !visit.date && !visit.visit_order && map.date === undefined) {
    notices.push(undatedNotice(date));
  }
  if (system && isMixed && !table.layout.diagnoses[0].icd_version && map.icd_version === undefined) {
    notices.push(
      (option) =>
        `Each code's version is told by its shape. If ${system} names it, add ${option({ map: { icd_version: system } })}.`,
    );
  }
  return notices;
}
