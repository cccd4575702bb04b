/** What a row says of its patient or visit. */
export const VISIT_ROLES = [
  "patient_id",
  "visit_id",
  "date",
  "discharge_date",
  "visit_order",
  "age",
  "age_unit",
  "birth_date",
  "death_date",
  "observation_start",
  "observation_end",
  "sex",
  "setting",
  "outcome",
] as const;

/** What a row says of one diagnosis. A wide table has several columns for each. */
export const DIAGNOSIS_ROLES = [
  "code",
  "name",
  "rank",
  "icd_version",
  "code_type",
  "importance",
  "present_on_admission",
] as const;

export const ROLES = [...VISIT_ROLES, ...DIAGNOSIS_ROLES] as const;

export type VisitRole = (typeof VISIT_ROLES)[number];
export type DiagnosisRole = (typeof DIAGNOSIS_ROLES)[number];
export type Role = VisitRole | DiagnosisRole;

/** The user's word on which columns play a role, such as `{ code: ["dx1", "dx2"] }`. An empty list means none. */
export type ColumnMap = Partial<Record<Role, string | readonly string[]>>;

/** Which column plays each role. */
export interface Layout {
  /** `stratum` is a further column that the caller asked for. */
  visit: Partial<Record<VisitRole | "stratum", string>>;
  /** One entry for a long table; one for each code column, in order of rank, for a wide one. */
  diagnoses: ({ code: string } & Partial<Record<DiagnosisRole, string>>)[];
}

/** The columns that play a role, once each. */
export function columnsOfRole({ visit, diagnoses }: Layout, role: Role): string[] {
  return [...new Set([visit, ...diagnoses].flatMap((roles: Record<string, string>) => roles[role] ?? []))];
}

/** The columns that play any role, once each. */
export function columnsOfLayout({ visit, diagnoses }: Layout): string[] {
  return [...new Set([visit, ...diagnoses].flatMap(Object.values))];
}

/** The user's word on what values mean, by role and then by the value as it is written: `{ sex: { 1: "female" } }`. */
export type ValueMap = Partial<Record<Role, Readonly<Record<string, string>>>>;

/** A table that the reader has opened. */
export interface SeenTable {
  name: string;
  columns: readonly string[];
  /** Its first rows, unless they have been shown already. */
  rows: readonly (readonly (string | null | undefined)[])[];
  layout?: Layout;
}
