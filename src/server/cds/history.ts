import type { Resolver } from "../../codes/resolver.ts";
import type { Coding } from "../../codes/vocabulary.ts";
import { OLDEST_AGE } from "../../cohort/cohort.ts";
import type { CodeSystem, ConditionCode, ConditionFacts } from "../../fhir/condition.ts";
import type { PatientFacts } from "../../fhir/patient.ts";
import type { PatientHistory } from "../../prediction/types.ts";
import { periodOf } from "../../support/duration.ts";
import type { Chart } from "./chart.ts";

const DAY = /^\d{4}-\d\d-\d\d/;

export const SYSTEM_NAMES: Record<Exclude<CodeSystem, "other">, string> = {
  icd9: "ICD-9",
  icd10: "ICD-10",
  snomed: "SNOMED CT",
};

/** A condition that could not be used. */
export interface Unused {
  label: string;
  /** Set where the model does not know the code system, rather than just this code. */
  foreignSystem?: string;
}

/** A chart in the model's terms. Every condition that was not refuted is either in `history` or in `unused`. */
export interface Reading {
  history: PatientHistory;
  /** Conditions that were not refuted or entered in error. */
  conditions: number;
  unused: Unused[];
}

/** The codes that the predictor can use. */
export interface KnownCodes {
  coding: Coding;
  resolve: Resolver;
}

const isIcd = ({ system }: ConditionCode): boolean => system === "icd9" || system === "icd10";

/** An ICD model reads a code only in its own system: the digits of a SNOMED or local code may look like ICD-9. */
function spellingsOf({ codes, text }: ConditionFacts, coding: Coding): string[] {
  if (coding.system !== "none") return codes.filter(isIcd).map(({ system, code }) => `${system}:${code}`);
  return [...codes.map(({ code }) => code), ...codes.flatMap(({ name }) => name ?? []), ...(text ? [text] : [])];
}

function unusedOf({ codes, text }: ConditionFacts, coding: Coding): Unused {
  const own = codes.find((code) => isIcd(code) === (coding.system !== "none"));
  const coded = own ?? codes.at(0);
  const name = coded?.name ?? text;
  if (!coded) return { label: name ?? "an unnamed condition", foreignSystem: "no code system" };
  const label = name ? `${name} (${coded.code})` : coded.code;
  if (own) return { label };
  return {
    label,
    foreignSystem: coded.system === "other" ? (coded.uri ?? "no code system") : SYSTEM_NAMES[coded.system],
  };
}

const dayOf = (date: string | undefined): string | undefined => {
  const day = DAY.exec(date ?? "")?.[0];
  return day && !Number.isNaN(periodOf(day)[0]) ? day : undefined;
};

function ageOf({ birthDate }: PatientFacts, now: string): number | undefined {
  const born = dayOf(birthDate);
  if (born === undefined) return undefined;
  const age = Number(now.slice(0, 4)) - Number(born.slice(0, 4)) - (now.slice(5) < born.slice(5) ? 1 : 0);
  return age >= 0 && age <= OLDEST_AGE ? age : undefined;
}

interface Entry {
  code: string;
  encounterId?: string;
  day?: string;
}

/** An encounter is a visit, and so is a day without one. What has no date comes first, and the open encounter last. */
function visitsOf(entries: Entry[], openEncounter: string | undefined, today: string): PatientHistory["visits"] {
  // The latest, because a chronic condition carries its onset of long ago into every encounter that lists it.
  const encounterDays = new Map<string, string>();
  for (const { encounterId, day } of entries) {
    if (encounterId && day && day > (encounterDays.get(encounterId) ?? "")) encounterDays.set(encounterId, day);
  }
  function sortKeyOf({ encounterId, day }: Entry): string {
    if (encounterId === undefined) return day ?? "";
    if (encounterId === openEncounter) return "open";
    return encounterDays.has(encounterId) ? `${encounterDays.get(encounterId)} ${encounterId}` : "";
  }
  const visits = new Map<string, Set<string>>();
  for (const entry of entries) {
    const key = sortKeyOf(entry);
    visits.set(key, (visits.get(key) ?? new Set<string>()).add(entry.code));
  }
  const sorted = [...visits].sort(([a], [b]) => (a < b ? -1 : 1));
  const dates = sorted.map(([key]) => (key === "open" ? today : dayOf(key)));
  // What has no date is taken to be as old as the oldest that has.
  const earliest = dates.find(Boolean);
  return sorted.map(([, codes], visit) => ({ codes: [...codes], date: dates[visit] ?? earliest }));
}

export function readChart(chart: Chart, { coding, resolve }: KnownCodes, openEncounter?: string): Reading {
  const conditions = chart.conditions.filter(({ denial }) => denial === undefined);
  const entries: Entry[] = [];
  const unused: Unused[] = [];
  for (const condition of conditions) {
    const usable = spellingsOf(condition, coding).filter((spelling) => resolve(spelling).length > 0);
    // A coding in the other ICD version is converted only for want of one in the model's own.
    const own = usable.filter((spelling) => spelling.startsWith(`${coding.system}:`));
    const known = own.length > 0 ? own : usable;
    if (known.length === 0) unused.push(unusedOf(condition, coding));
    // One condition can need two ICD codes, as diabetic kidney disease does.
    for (const code of known) entries.push({ code, encounterId: condition.encounterId, day: dayOf(condition.date) });
  }
  const days = conditions.flatMap(({ date }) => dayOf(date) ?? []);
  // De-identified records may be dated in the future.
  const today = [new Date().toISOString().slice(0, 10), ...days].sort()[days.length];
  const visits = visitsOf(entries, openEncounter, today);
  return {
    history: { visits, age: ageOf(chart.patient, today), sex: chart.patient.sex, asOf: visits[0]?.date && today },
    conditions: conditions.length,
    unused,
  };
}
