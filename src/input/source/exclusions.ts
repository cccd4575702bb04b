/** Why something in the input is not in the cohort. */
export const REASONS = {
  titleOrFooter: "title or footer line",
  repeatedHeader: "repeated header",
  badRow: "unparseable row",
  noCode: "no code",
  noPatient: "no patient id",
  noVisitId: "no visit id",
  noDate: "no date",
  noOrder: "no visit order",
  notIcd: "not an ICD code",
  otherVersion: "other ICD version",
  unclearVersion: "ICD version unclear",
  notDiagnosis: "procedure, drug or morphology",
  unconfirmed: "ruled out or only suspected",
  past: "past disease",
  sharedId: "id shared by several people",
  beforeBirth: "before birth",
  afterDeath: "after death",
  outpatient: "not inpatient",
  uncured: "uncured or unclear outcome",
  fewVisits: "too few visits",
} as const;

export function addExcluded(excluded: Record<string, number>, reason: string, count: number): void {
  if (count > 0) excluded[reason] = (excluded[reason] ?? 0) + count;
}

export function addAllExcluded(excluded: Record<string, number>, more: Record<string, number> = {}): void {
  for (const [reason, count] of Object.entries(more)) addExcluded(excluded, reason, count);
}
