import { SequelaError } from "../../support/errors.ts";
import { listed } from "../../support/wording.ts";
import type { VisitRole } from "../source/roles.ts";
import { parseSex } from "../values/sex.ts";
import { type Profile, shareConstant } from "./profile.ts";

// These are the columns that say whose visit a row is, and when it was.

export type VisitColumns = Partial<Record<VisitRole, Profile>>;

const PATIENT_HINT = /\bpa[tcz]|pers|subj|memb|client|bene|pseudo|患者|病人|пациент/;
const NO_ID =
  /cep|zip|post|cnes|cgc|cpf|cnpj|hosp|provid|proc|munic|cost|val|amount|charge|pay|price|drg|phys|doctor|site|ward|weight|count|year|\bage|days|fee|费/;
const ADMISSION_HINT = /adm|\bdoa\b|aufn|ingres|entr[ea]|intern|opname|ricovero|visit|入院|就诊/;
const NO_VISIT_DATE =
  /birth|\bdob\b|geb|nai?ss?[ac]|nac|death|\bdod\b|sterb|deces|obito|extract|export|updat|creat|modif|load|bill|paid|出生|死亡/;
const NEARLY_ALL = 0.95;
/** Fewer distinct values than this may as well be wards or months. */
const LEAST_IDS = 10;
const LONGEST_STAY = 90;

function ask(table: string, role: VisitRole, columns: Profile[], what: string): never {
  const names = columns.slice(0, 5).map(({ name }) => name);
  throw new SequelaError(
    (option) =>
      `In ${table}, ${listed(names, "or")} may hold ${what}. Say which with ${option({ map: { [role]: names[0] } })}, or that none does with ${option({ map: { [role]: "" } })}`,
  );
}

export function findSexes(unused: Profile[]): Profile | undefined {
  return unused.find(({ counts }) => {
    const sexes = new Set(counts.keys().map((value) => (/\d/.test(value) ? undefined : parseSex(value))));
    const hasWords =
      counts.keys().some((value) => value.length > 1) || ["M", "F"].every((letter) => counts.has(letter));
    return sexes.size > 1 && !sexes.has(undefined) && hasWords;
  });
}

/** DOD is also the date of discharge: then it follows soon after most admissions, or the patient comes back. */
export function isDischarge(death: Profile, { date, patient_id: patient }: VisitColumns): boolean {
  if (death.words !== "dod" || !date || death.days.length === 0) return false;
  const lastDays = new Map<string, number>();
  for (const [row, id] of patient?.cells.entries() ?? [])
    lastDays.set(id, Math.max(lastDays.get(id) ?? 0, date.days[row] || 0));
  const returns = death.days.filter((day, row) => (lastDays.get(patient?.cells[row] ?? "") ?? 0) > day + 1).length;
  const soon = death.days.filter((day, row) => day - date.days[row] <= LONGEST_STAY).length;
  return returns > 0.2 * death.filled || (death.cells.length >= 10 && soon > 0.8 * death.cells.length);
}

/** Whether each of its values stands in one run of rows, as ids mostly do and counts or procedures never. */
function comesInRuns({ cells, counts }: Profile): boolean {
  return cells.filter((cell, row) => cell !== "" && cell !== cells[row - 1]).length * 0.9 <= counts.size;
}

function mayBeIds(column: Profile): boolean {
  const { cells, counts, filled, words } = column;
  if (filled < 0.9 * cells.length || counts.size < 2 || NO_ID.test(words) || column.days.length > 0) return false;
  if (
    column.codes.complete >= 0.8 &&
    !PATIENT_HINT.test(words) &&
    (column.codes.isLettered || counts.size >= LEAST_IDS)
  )
    return false;
  if (column.share((value) => /^[\w-]*\d[\w-]*(?:\.0)?$/.test(value)) < NEARLY_ALL) return false;
  return (
    comesInRuns(column) || (column.share((value) => value.length > 4) >= NEARLY_ALL && counts.size >= 0.1 * filled)
  );
}

/** One column for each way in which they group the rows. */
function distinctGroupings(columns: Profile[]): Profile[] {
  return columns.filter(
    (column, i) =>
      !columns
        .slice(0, i)
        .some((other) => other.counts.size === column.counts.size && shareConstant(other, column) === 1),
  );
}

/**
 * The column whose values repeat as patients do: over several visits, with one sex and one date of birth. Asks where more
 * than one does, or where the rows do not show it clearly.
 */
export function findPatientIds(
  table: string,
  unused: Profile[],
  known: VisitColumns,
  isWide: boolean,
): Profile | undefined {
  const visit = known.date ?? known.visit_id ?? known.visit_order;
  const traits = [known.sex, known.birth_date].filter(
    (trait) => trait !== undefined && trait.counts.size > 1,
  ) as Profile[];
  const ids = unused.filter(
    (column) => mayBeIds(column) && !traits.some((trait) => shareConstant(column, trait) < 0.9),
  );
  const hinted = ids.filter(({ words }) => PATIENT_HINT.test(words) && !/visit|stay|adm|enc|epis/.test(words));
  if (hinted.length === 1) return hinted[0];
  const repeating = ids.filter(({ counts, filled }) => counts.size < filled);
  const returning = visit ? repeating.filter((column) => shareConstant(column, visit) < 1) : repeating;
  const holdsVisits = (column: Profile): boolean => !known.visit_id || !(shareConstant(known.visit_id, column) < 1);
  // Where rows are visits already, nothing says that there is a column of patients at all.
  const hasVisits = isWide || known.visit_id !== undefined;
  const isManifold = ({ counts }: Profile): boolean =>
    counts.size >= Math.max(LEAST_IDS, (known.visit_id?.counts.size ?? unused[0].cells.length) / 20);
  const likely = hasVisits ? returning.filter(isManifold) : returning.length > 0 ? returning : repeating;
  const candidates = distinctGroupings(likely).filter(holdsVisits);
  if (candidates.length === 0) return undefined;
  const [only] = candidates;
  const isShown = comesInRuns(only)
    ? only.filled <= 60 * only.counts.size
    : traits.length > 0 && only.filled - only.counts.size >= 10;
  if (candidates.length === 1 && isShown) return only;
  return ask(
    table,
    "patient_id",
    candidates.sort((a, b) => a.counts.size - b.counts.size),
    "the patients' ids",
  );
}

/** The ids of a patient's visits, where dates show that they are no finer or coarser than visits are. */
export function findVisitIds(
  table: string,
  unused: Profile[],
  { patient_id: patient, date }: VisitColumns,
): Profile | undefined {
  if (!patient) return undefined;
  const candidates = distinctGroupings(
    unused.filter(
      (column) => mayBeIds(column) && column.counts.size > patient.counts.size && shareConstant(column, patient) === 1,
    ),
  );
  if (date) return candidates.find((column) => shareConstant(column, date) === 1 && comesInRuns(column));
  return candidates.length > 0 ? ask(table, "visit_id", candidates, "the visits' ids") : undefined;
}

/** The column that dates the visits. Asks where several could, and the order of visits depends on it. */
export function findDates(
  table: string,
  unused: Profile[],
  { patient_id: patient, visit_id: visit }: VisitColumns,
  isWide: boolean,
): Profile | undefined {
  const returns =
    patient !== undefined && (visit ? shareConstant(patient, visit) < 1 : patient.counts.size < patient.filled);
  const candidates = unused.filter((column) => {
    if (NO_VISIT_DATE.test(column.words) || column.days.length === 0 || column.filled < 0.5 * column.cells.length)
      return false;
    // What never changes from one of a patient's visits to the next is a birth, or the day of the export.
    return ADMISSION_HINT.test(column.words) || !patient || shareConstant(patient, column) !== 1;
  });
  const hinted = candidates.filter(({ words }) => ADMISSION_HINT.test(words));
  if (hinted.length === 1) return hinted[0];
  if (candidates.length === 0 || (!returns && (patient || visit || isWide))) return undefined;
  if (candidates.length === 1 && candidates[0].filled >= NEARLY_ALL * candidates[0].cells.length) return candidates[0];
  return patient ? ask(table, "date", candidates, "the visits' dates") : undefined;
}
