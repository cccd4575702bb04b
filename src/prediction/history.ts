import { possibleVersions, splitVersion, versionsOf } from "../codes/icd.ts";
import { createResolver } from "../codes/resolver.ts";
import { SETTINGS, settingNumber } from "../codes/settings.ts";
import { SEX_NAMES, sexNamed } from "../codes/sexes.ts";
import type { Coding, IcdVersion } from "../codes/vocabulary.ts";
import { isGrouped } from "../codes/vocabulary.ts";
import { NO_DAY, OLDEST_AGE } from "../cohort/cohort.ts";
import { periodOf } from "../support/duration.ts";
import { SequelaError } from "../support/errors.ts";
import { listed } from "../support/wording.ts";
import type { HistoryVisit, PatientHistory } from "./types.ts";

const MOST_REMEMBERED_CODES = 100_000;

/** A history in the numbers of one list of codes. */
export interface ResolvedHistory {
  /** Oldest first, none empty; -1 stands for an unknown code. */
  visits: number[][];
  /** By visit, where every one has a date: its day. Then `day` is the one from which risks run, and `since` may be known. */
  days?: number[];
  day: number;
  since: number;
  /** By visit: its `settingNumber`. */
  settings: number[];
  /** NaN if missing. */
  age: number;
  sex: number;
  /** Where the model mixes versions: that of the latest visit. Visits in the other are left out. */
  version?: IcdVersion;
  unknownCodes: string[];
  notes: string[];
}

function checkHistory({ visits, age, sex }: PatientHistory): void {
  const isVisit = (visit: PatientHistory["visits"][0]): boolean =>
    Array.isArray(visit?.codes) && visit.codes.every((code) => typeof code === "string");
  if (!Array.isArray(visits) || !visits.every(isVisit)) {
    throw new SequelaError('A history takes visits with codes as text, such as { visits: [{ codes: ["E11.9"] }] }.');
  }
  if (age !== undefined && !(typeof age === "number" && age >= 0 && age <= OLDEST_AGE)) {
    throw new SequelaError((option) => `${option("age")} takes years from 0 to ${OLDEST_AGE}, not ${age}.`);
  }
  const odd = visits.find(({ setting }) => setting !== undefined && !SETTINGS.includes(setting));
  if (odd) throw new SequelaError(`A visit's setting is ${listed(SETTINGS, "or")}, not "${odd.setting}".`);
  if (sex !== undefined && !SEX_NAMES.includes(sex)) {
    throw new SequelaError((option) => `${option("sex")} takes female or male, not "${sex}".`);
  }
}

const daysByDate = new Map<string, number>();

function dayOf(date: string): number {
  const day = daysByDate.get(date) ?? (/^\d{4}-\d\d-\d\d$/.test(date) ? periodOf(date)[0] : Number.NaN);
  if (Number.isNaN(day)) throw new SequelaError("A date in a history is a day such as 2024-12-31.");
  if (daysByDate.size < MOST_REMEMBERED_CODES) daysByDate.set(date, day);
  return day;
}

/** The visits that have codes. With dates, they are in that order, and none is after the day from which risks run. */
function visitsInTime({ visits, asOf }: PatientHistory): { visits: HistoryVisit[]; days?: number[] } {
  const coded = visits.filter((visit) => visit.codes.length > 0);
  const dated = coded.filter(({ date }) => date !== undefined).length;
  if (dated === 0 && (asOf === undefined || coded.length === 0)) return { visits: coded };
  if (dated < coded.length)
    throw new SequelaError("Give a date for every visit of a history, or for none and no day to run from.");
  const last = asOf === undefined ? NO_DAY : dayOf(asOf);
  const inTime = coded
    .map((visit) => ({ visit, day: dayOf(visit.date as string) }))
    .filter(({ day }) => day <= last)
    .sort((a, b) => a.day - b.day);
  return { visits: inTime.map(({ visit }) => visit), days: inTime.map(({ day }) => day) };
}

/** The version that the first code which is valid in only one belongs to. */
function versionBySpelling(codes: readonly string[]): IcdVersion | undefined {
  for (const code of codes) {
    const { version, rest } = splitVersion(code);
    const possible = version ? [version] : possibleVersions(rest);
    if (possible.length === 1) return possible[0];
  }
  return undefined;
}

function notesOnConversion(visits: readonly { version?: IcdVersion }[], coding: Coding): string[] {
  const own = versionsOf(coding.system);
  if (own.length !== 1 || isGrouped(coding)) return [];
  return visits.some(({ version = own[0] }) => version !== own[0])
    ? [`Codes were converted to the model's ICD-${own[0]}, which is often approximate.`]
    : [];
}

/** With `keepsVersionsApart`, only the visits in the ICD version of the latest one are history. */
export function createHistoryResolver(
  codes: string[],
  coding: Coding,
  keepsVersionsApart: boolean,
): (history: PatientHistory) => ResolvedHistory {
  const resolve = createResolver({ codes, coding });
  const remembered = new Map<string, number[]>();

  function itemsOf(code: string, version?: IcdVersion): number[] {
    const key = version ? `${version}\n${code}` : code;
    let items = remembered.get(key);
    if (!items) {
      items = resolve(code, version);
      // What is unknown may be any text, and only what is as short as a code may stay in a service.
      if (code.length < (items.length === 0 ? 10 : 64) && remembered.size < MOST_REMEMBERED_CODES)
        remembered.set(key, items);
    }
    return items;
  }

  // The items' own spellings say nothing: a group may be called 250, and a converted visit is all in one version.
  const printed = new Set(codes);
  const versionOfVisit = (typed: readonly string[]): IcdVersion | undefined =>
    versionBySpelling(
      coding.system === "mixed" && !isGrouped(coding) ? typed : typed.filter((code) => !printed.has(code)),
    );
  const isOfEitherVersion = (code: string): boolean => /^\s*[EV]/i.test(code) && possibleVersions(code).length > 1;

  return (history) => {
    checkHistory(history);
    const unknownCodes = new Set<string>();
    const { visits: given, days } = visitsInTime(history);
    const all = given.map((visit) => {
      const version = visit.version ?? (coding.system === "none" ? undefined : versionOfVisit(visit.codes));
      const items: number[] = [];
      for (const code of visit.codes) {
        const found = itemsOf(code, visit.version ?? (version && isOfEitherVersion(code) ? version : undefined));
        if (found.length === 0) unknownCodes.add(code);
        for (const item of found.length > 0 ? found : [-1]) items.push(item);
      }
      return { items, version };
    });
    const resolved: ResolvedHistory = {
      visits: all.map(({ items }) => items),
      days,
      day: history.asOf === undefined ? (days?.at(-1) ?? 0) : dayOf(history.asOf),
      since: history.observedSince === undefined ? NO_DAY : dayOf(history.observedSince),
      settings: given.map(({ setting }) => settingNumber(setting)),
      age: history.age ?? Number.NaN,
      sex: sexNamed(history.sex),
      unknownCodes: [...unknownCodes],
      notes: notesOnConversion(all, coding),
    };
    if (!keepsVersionsApart) return resolved;

    const versionOf = (item: number): IcdVersion | undefined =>
      item < 0 ? undefined : splitVersion(codes[item]).version;
    const latest =
      all.map(({ items, version }) => items.map(versionOf).find(Boolean) ?? version).findLast(Boolean) ?? 10;
    const visits = resolved.visits.map((items) => items.filter((item) => (versionOf(item) ?? latest) === latest));
    if (visits.flat().length < resolved.visits.flat().length) {
      resolved.notes.push(
        `Only the ICD-${latest} codes were used, since no prediction crosses ICD versions: ` +
          "a listed disease may be one that the patient already has under its other code.",
      );
    }
    const kept = <T>(values: T[]): T[] => values.filter((_, visit) => visits[visit].length > 0);
    return {
      ...resolved,
      version: latest,
      visits: kept(visits),
      days: days && kept(days),
      settings: kept(resolved.settings),
    };
  };
}
