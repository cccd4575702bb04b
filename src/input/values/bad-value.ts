import { SequelaError } from "../../support/errors.ts";
import { type Wording, worded } from "../../support/option-names.ts";
import type { Role } from "../source/roles.ts";

const LONGEST_SHOWN = 40;

/** A cell that cannot be understood. Whoever knows the files puts the file and line before its message. */
export class BadValue extends SequelaError {
  readonly role: Role;
  readonly value: string;

  constructor(role: Role, value: string, complaint: Wording) {
    super(
      (option) =>
        `"${value.length > LONGEST_SHOWN ? `${value.slice(0, LONGEST_SHOWN)}…` : value}" ${worded(complaint, option)}`,
    );
    this.role = role;
    this.value = value;
  }
}

const A_DATE = "a date such as 2020-01-31";
const EXPECTED: Partial<Record<Role, string>> = {
  date: A_DATE,
  birth_date: A_DATE,
  death_date: A_DATE,
  discharge_date: A_DATE,
  observation_start: A_DATE,
  observation_end: A_DATE,
  age: "an age such as 67, 3 months or 60-69",
  age_unit: "years, months, weeks or days",
  icd_version: "an ICD version, 9 or 10",
};

export function unparseable(role: Role, value: string): BadValue {
  return new BadValue(
    role,
    value,
    (option) =>
      `is not ${EXPECTED[role] ?? "a number"}. Fix it, say what it means with ${option({ values: { [role]: { [value.slice(0, LONGEST_SHOWN)]: "MEANING" } } })}, leave such rows out with ${option({ skipBadRows: true })}, ` +
      `or ignore the column with ${option({ map: { [role]: "" } })}`,
  );
}
