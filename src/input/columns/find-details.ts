import { SequelaError } from "../../support/errors.ts";
import { isDiagnosisType, parseIcdVersion } from "../values/diagnosis.ts";
import { familyOf, linesUp, numberOf, type Profile } from "./profile.ts";

// These are the columns that say something of each code.

const FLAG_HINT = /poa|present ?on ?admis\w*|入院病情/;
const FLAG = /^(?:[ynuwex]|yes|no|[0-4](?:\.0)?|有|无|临床未确定|情况不明)$/i;

/** A header without the words that make it one of flags or of codes. */
const subjectOf = ({ words }: Profile): string => words.replace(FLAG_HINT, "").replace(/code|编码|代码|疾病| /g, "");

/** For each column of codes, its column of present-on-admission flags or "". Undefined where there are none. */
export function findFlags(codes: Profile[], candidates: Profile[]): string[] | undefined {
  const flags = new Set(
    candidates.filter((column) => FLAG_HINT.test(column.words) && column.share((value) => !FLAG.test(value)) < 0.1),
  );
  const paired = new Map<Profile, Profile>();
  const tests: ((code: Profile, flag: Profile) => boolean)[] = [
    (code, flag) => subjectOf(code) === subjectOf(flag),
    (code, flag) =>
      numberOf(code) === numberOf(flag) && flag.cells.every((cell, row) => cell === "" || code.cells[row] !== ""),
    (code, flag) => flag.filled > 0 && linesUp(code, flag),
  ];
  for (const fits of tests) {
    for (const code of codes.filter((each) => !paired.has(each))) {
      const flag = flags.values().find((each) => fits(code, each));
      if (flag && flags.delete(flag)) paired.set(code, flag);
    }
  }
  return paired.size > 0 ? codes.map((code) => paired.get(code)?.name ?? "") : undefined;
}

/** A column that says of each row whether its code is a diagnosis, or a procedure or a drug. */
export function findCodeType(unused: Profile[]): Profile | undefined {
  return unused.find((column) => {
    const kinds = new Set(column.counts.keys().map(isDiagnosisType));
    return (
      kinds.has(true) &&
      (kinds.has(false) || /type|kind|system|vocab/.test(column.words)) &&
      column.share((value) => isDiagnosisType(value) === undefined) < 0.2
    );
  });
}

/** A column that names each row's ICD version in words. */
export function findVersions(unused: Profile[]): Profile | undefined {
  return unused.find(
    (column) => column.share((value) => /^(?:icd|ci[em])/i.test(value) && !!parseIcdVersion(value)) === 1,
  );
}

/** For each column of codes, the column that dates it, as in UK Biobank. Undefined where a row has one date for all. */
export function findDatesOfCodes(table: string, codes: Profile[], unused: Profile[]): string[] | undefined {
  if (codes.length < 2) return undefined;
  const dated = [...Map.groupBy(unused, familyOf).values()].filter(
    (family) => family.length > 1 && family.some(({ days }) => days.length > 0),
  );
  const dates = new Map<Profile, string>();
  for (const family of Map.groupBy(codes, familyOf).values()) {
    const fitting = dated
      .map((each) =>
        family.map((code) => each.find((date) => numberOf(date) === numberOf(code) && linesUp(code, date))),
      )
      .find((each) => each.every(Boolean));
    for (const [slot, date] of fitting?.entries() ?? []) dates.set(family[slot], (date as Profile).name);
  }
  if (dates.size < 2) return undefined;
  if (dates.size === codes.length) return codes.map((code) => dates.get(code) as string);
  const map = { code: [...dates.keys()].map(({ name }) => name), date: [...dates.values()] };
  throw new SequelaError(
    (option) =>
      `In ${table}, some columns of codes have a date of their own and others have none. To read those that have, add ${option({ map })}`,
  );
}
