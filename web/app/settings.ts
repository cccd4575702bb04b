import type { SampledTable, Settings } from "../../src/app/state.ts";
import { DIAGNOSIS_ROLES, type Role } from "../../src/input/source/roles.ts";
import { firstFew } from "../../src/support/wording.ts";

export const ROLE_NAMES: Record<Role, string> = {
  patient_id: "Patient id",
  visit_id: "Visit id",
  date: "Date of the visit",
  code: "Diagnosis code",
  name: "Diagnosis name",
  rank: "Rank of the diagnosis",
  age: "Age",
  age_unit: "Unit of the age",
  sex: "Sex",
  birth_date: "Date of birth",
  death_date: "Date of death",
  discharge_date: "Date of discharge",
  visit_order: "Order of the visit",
  observation_start: "Start of observation",
  observation_end: "End of observation",
  setting: "Inpatient or outpatient",
  outcome: "Outcome of the stay",
  icd_version: "ICD version",
  code_type: "Kind of code",
  importance: "Importance of the diagnosis",
  present_on_admission: "Present on admission",
};

/** What a value in a column of these roles can stand for. */
export const MEANINGS: Partial<Record<Role, string[]>> = {
  sex: ["female", "male"],
  age_unit: ["days", "weeks", "months", "years"],
};

const SWITCH = { true: "Yes" };

/** The options that the page offers: each one's label, and the captions of its values. */
export const OPTIONS: Record<string, [label: string, values: Record<string, string>]> = {
  dateOrder: ["Order in dates", { dmy: "Day first", mdy: "Month first" }],
  dateOrigin: ["Dates as numbers", { excel: "As in Excel", sas: "As in SAS", unix: "As in Unix" }],
  codeSystem: ["Codes", { icd9: "ICD-9", icd10: "ICD-10", none: "Not ICD" }],
  convert: ["Convert codes", { icd10: "To ICD-10", icd9: "To ICD-9", none: "Never" }],
  group: [
    "Count diseases by",
    {
      category: "Category",
      code: "Full code",
      ccs: "CCS group",
      ccsr: "CCSR group",
      charlson: "Charlson condition",
      elixhauser: "Elixhauser condition",
    },
  ],
  encoding: [
    "Encoding",
    {
      "utf-8": "UTF-8",
      "windows-1252": "Western European",
      "windows-1250": "Central European",
      "windows-1251": "Cyrillic",
      gbk: "Chinese (GBK)",
      big5: "Chinese (Big5)",
      shift_jis: "Japanese",
      "euc-kr": "Korean",
    },
  ],
  quotes: ["Quotation marks", { none: "Are plain text", strict: "Always enclose a value" }],
  skipBadRows: ["Leave out bad rows", SWITCH],
  indicators: ["Columns say yes or no", SWITCH],
  excludeOutpatient: ["Only stays in hospital", SWITCH],
};

export const OTHER_LABELS: Record<string, string> = { map: "the roles below", table: "Tables to read" };

export type ByRole<Value> = Partial<Record<Role, Value>>;

/** Such as "Patient id: MRN" or "Order in dates: Day first". */
export function describeChoice(choice: Settings): string {
  const parts = Object.entries(choice).flatMap(([key, value]) => {
    if (key === "map") {
      return Object.entries(value as ByRole<string | string[]>).map(
        ([role, columns]) => `${ROLE_NAMES[role as Role]}: ${firstFew([columns].flat(), 4) || "none"}`,
      );
    }
    const [label = OTHER_LABELS[key] ?? key, values] = OPTIONS[key] ?? [];
    return value === true ? label : `${label}: ${values?.[String(value)] ?? [value].flat().join(", ")}`;
  });
  return parts.join("; ");
}

/** A choice adds to the roles and meanings that were chosen before, and replaces any other option. */
export function withChoice(settings: Settings, choice: Settings): Settings {
  const merged = Object.entries(choice).map(([key, value]) => [
    key,
    key === "map" || key === "values" ? { ...(settings[key] as object), ...(value as object) } : value,
  ]);
  return { ...settings, ...Object.fromEntries(merged) };
}

/** The columns that play a role, by the user's word or else by the reader's. */
export function columnsWith(role: Role, tables: SampledTable[], settings: Settings): string[] {
  const chosen = (settings.map as ByRole<string | string[]> | undefined)?.[role];
  if (chosen !== undefined) return [chosen].flat().filter(Boolean);
  return [
    ...new Set(
      tables.flatMap(({ columns }) => columns.filter(({ roles }) => roles.includes(role)).map(({ name }) => name)),
    ),
  ];
}

/** The choice that takes a column out of the roles that it has, and gives it this one, if any. */
export function givingRole(column: string, role: Role | "", tables: SampledTable[], settings: Settings): Settings {
  const map: ByRole<string[]> = {};
  for (const each of Object.keys(ROLE_NAMES) as Role[]) {
    const holders = columnsWith(each, tables, settings);
    const others = holders.filter((name) => name !== column);
    // A wide table has several columns of codes, but a visit has one date.
    if (each === role) map[each] = DIAGNOSIS_ROLES.some((wide) => wide === role) ? [...others, column] : [column];
    else if (others.length < holders.length) map[each] = others;
  }
  return { map };
}
