import { possibleVersions } from "../../codes/icd.ts";
import type { Session } from "../../duckdb/session.ts";
import { SequelaError } from "../../support/errors.ts";
import { firstFew } from "../../support/wording.ts";
import type { SqlTable } from "../source/source.ts";
import { splitCell } from "../values/code-cells.ts";
import { parseDate } from "../values/date.ts";
import { isMissing } from "../values/text.ts";
import { isUsualName } from "./column-names.ts";
import { findVisitColumns } from "./layout.ts";

const SAMPLE_ROWS = 500;
const LONGEST_HEADING = 1000;

interface SampledColumn {
  name: string;
  values: string[];
}

/** Each column's values in the first rows, without the missing ones. */
export async function sampleColumns({ columns, sql }: SqlTable, session: Session): Promise<SampledColumn[]> {
  const rows = await session.rows(`FROM ${sql} LIMIT ${SAMPLE_ROWS}`);
  return columns.map((name, index) => ({
    name,
    values: rows.map((row) => row[index]?.trim() ?? "").filter((value) => !isMissing(value)),
  }));
}

function share(values: string[], passes: (value: string) => boolean): number {
  return values.filter(passes).length / Math.max(1, values.length);
}

export function holdsDates({ values }: SampledColumn): boolean {
  return share(values, (value) => /\d[-/.]\w+[-/.]\d/.test(value) && !!parseDate(value)) > 0.3;
}

/** Any number of three to five digits is spelled like ICD-9, so those count for less than V45.1 or 250.00. */
export function codeLikeness({ name, values }: SampledColumn): number {
  const isCode = (value: string): boolean =>
    value.length > 2 && possibleVersions(splitCell(value, true)[0] ?? "").length > 0;
  if (share(values, isCode) < 0.7) return 0;
  return (
    1 +
    2 * share(values, (value) => /^[a-z]\d\d\.|^\d{3}\./i.test(value)) +
    share(values, (value) => /\D/.test(value)) +
    +/dia|dx|icd|cod|cie/i.test(name)
  );
}

function stemOf(name: string): string {
  return name.replace(/\d+/g, "");
}

function hasCodesForNames(columns: readonly string[]): boolean {
  return columns.some((name) => /^[a-z]?\d[\d.]+$/i.test(name) && possibleVersions(name).length > 0);
}

function guessRoles(sampled: SampledColumn[]): [role: string, columns: string[]][] {
  const known = findVisitColumns(sampled.map(({ name }) => name));
  const free = sampled.filter(({ name, values }) => values.length > 0 && !Object.values(known).includes(name));
  const best = free.reduce<SampledColumn | undefined>(
    (a, b) => (a && codeLikeness(a) > codeLikeness(b) ? a : b),
    undefined,
  );
  const codes = free.filter((each) => best && codeLikeness(each) > 0 && stemOf(each.name) === stemOf(best.name));
  const others = free.filter((column) => !codes.includes(column));
  const date = others.find(holdsDates);
  const ids = others.filter((column) => column !== date);
  const patient = ids.find(({ name }) => /pat|pac|pers|subj|memb|id$|no$|num|号/i.test(name)) ?? ids[0];
  const guesses: [string, string[]][] = [["code", codes.length > 0 ? codes.map(({ name }) => name) : ["COLUMN"]]];
  if (patient && !known.patient_id && !known.visit_id) guesses.push(["patient_id", [patient.name]]);
  if (date && !known.date) guesses.push(["date", [date.name]]);
  return guesses;
}

/** The error for a table in which a needed column was not found, with the map that its first rows suggest. */
export async function columnNotFound(
  table: SqlTable,
  session: Session,
  role: "code" | "patient_id" = "code",
): Promise<SequelaError> {
  const { name, columns } = table;
  if (hasCodesForNames(columns) && columns.some(isUsualName)) {
    return new SequelaError(
      `${name} has a column for each code. Reshape it to one diagnosis a row, as patient_id,code.`,
    );
  }
  if (hasCodesForNames(columns)) {
    return new SequelaError(
      `${name} has no header. Add a first line that names its columns, such as patient_id,code. A file of one basket a line must end in .dat.`,
    );
  }
  if (columns.some((column) => column.length > LONGEST_HEADING)) {
    return new SequelaError(`${name} does not start with a header. Give a table with columns such as patient_id,code.`);
  }
  const guesses = guessRoles(await sampleColumns(table, session)).filter(
    ([guessed]) => role === "code" || guessed !== "code",
  );
  if (!guesses.some(([guessed]) => guessed === role)) guesses.unshift([role, ["COLUMN"]]);
  const map = Object.fromEntries(guesses);
  const what = role === "code" ? "diagnosis codes" : "patient or visit ids";
  return new SequelaError(
    (option) => `Found no column of ${what} in ${name}, among ${firstFew(columns, 30)}. Try ${option({ map })}`,
  );
}
