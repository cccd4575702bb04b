import { possibleVersions } from "../../codes/icd.ts";
import { SequelaError } from "../../support/errors.ts";
import { firstFew } from "../../support/wording.ts";
import { isUsualName } from "./column-names.ts";
import { findVisitColumns } from "./layout.ts";
import { familyOf, type Profile, profilesOf, type Sample } from "./profile.ts";

const LONGEST_HEADING = 1000;

const isCodeName = (name: string): boolean => /^[a-z]?\d[\d.]+$/i.test(name) && possibleVersions(name).length > 0;

/** Of the columns that no role has taken, those that could play this one by their values. */
function suggest(sample: Sample, role: "code" | "patient_id"): string[] {
  const taken: string[] = Object.values(findVisitColumns(sample.columns));
  const free = profilesOf(sample).filter(
    ({ name, filled, days }) => filled > 0 && days.length === 0 && !taken.includes(name),
  );
  const holdsCodes = ({ codes }: Profile): boolean => codes.listed >= 0.8;
  if (role === "patient_id")
    return free
      .filter((column) => !holdsCodes(column))
      .map(({ name }) => name)
      .slice(0, 1);
  const best = free
    .filter(holdsCodes)
    .sort((a, b) => a.codes.complete - b.codes.complete)
    .at(-1);
  return best ? free.filter((column) => familyOf(column) === familyOf(best)).map(({ name }) => name) : [];
}

/** The error for a table in which a needed column was not found, with the map that its first rows suggest. */
export function columnNotFound(name: string, sample: Sample, role: "code" | "patient_id" = "code"): SequelaError {
  const { columns } = sample;
  const code = columns.filter(isCodeName);
  if (code.length > 0 && columns.some(isUsualName)) {
    return new SequelaError(
      (option) =>
        `${name} has a column for each code. If those say yes or no, add ${option({ indicators: true })} ${option({ map: { code } })}`,
    );
  }
  if (code.length > 0) {
    return new SequelaError(
      `${name} has no header. Add a first line that names its columns, such as patient_id,code. A file of one basket a line must end in .dat.`,
    );
  }
  if (columns.some((column) => column.length > LONGEST_HEADING)) {
    return new SequelaError(`${name} does not start with a header. Give a table with columns such as patient_id,code.`);
  }
  const suggested = suggest(sample, role);
  const map = { [role]: suggested.length > 0 ? suggested : "COLUMN" };
  const what = role === "code" ? "diagnosis codes" : "patient or visit ids";
  return new SequelaError(
    (option) => `Found no column of ${what} in ${name}, among ${firstFew(columns, 30)}. Try ${option({ map })}`,
  );
}
