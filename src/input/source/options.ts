import * as z from "zod/mini";
import type { Coding } from "../../codes/vocabulary.ts";
import { BUILT_IN_GROUPS } from "../../codes/vocabulary.ts";
import { RESOURCE_OPTIONS } from "../../options/common.ts";
import { optionGroup, type Parsed } from "../../options/declare.ts";
import { SETTINGS_OPTIONS } from "../../options/settings.ts";
import { CODES, choice, custom, holding, list, SWITCH, text, toList, wholeNumber } from "../../options/values.ts";
import { SequelaError } from "../../support/errors.ts";
import { type ColumnMap, ROLES, type Role, type SeenTable, type ValueMap, VISIT_ROLES } from "./roles.ts";

// None of these has a default here: whether one was given matters to the reader, and to a cohort that is read already.

/** Parses ROLE=COLUMN[,COLUMN…], of which one flag may hold several: `patient_id=pid,code=dx1,dx2`. */
function toColumnMap(typed: string, earlier: ColumnMap = {}): ColumnMap {
  const entries = typed.split(/,(?=[^,]*=)/).map((entry) => {
    const [, role, columns] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
    if (role !== undefined) return [role.trim().toLowerCase().replaceAll("-", "_"), toList(columns)];
    throw new SequelaError((option) => `${option("map")} takes ROLE=COLUMN, such as code=dx1,dx2, not "${entry}".`);
  });
  return { ...earlier, ...Object.fromEntries(entries) };
}

/** Parses ROLE:VALUE=MEANING[,VALUE=MEANING…], of which one flag may hold several. */
function toValueMap(typed: string, earlier: ValueMap = {}): ValueMap {
  const values: Record<string, Record<string, string>> = { ...earlier };
  let role: string | undefined;
  for (const entry of typed.split(",")) {
    const [, named = role, value, meaning] = /^\s*(?:([a-z_-]+):)?([^=]*)=(.*)$/is.exec(entry) ?? [];
    if (named === undefined || value === undefined) {
      throw new SequelaError(
        (option) => `${option("values")} takes ROLE:VALUE=MEANING, such as sex:1=female,2=male, not "${entry}".`,
      );
    }
    role = named.toLowerCase().replaceAll("-", "_");
    values[role] = { ...values[role], [value.trim()]: meaning.trim() };
  }
  return values;
}

function checkRoles(map: ColumnMap, values: ValueMap): void {
  const odd = Object.keys(values).find((role) => !ROLES.includes(role as Role));
  if (odd)
    throw new SequelaError((option) => `${option("values")} has no role "${odd}". The roles are ${ROLES.join(", ")}.`);
  for (const [role, names] of Object.entries(map)) {
    if (!ROLES.includes(role as Role)) {
      throw new SequelaError((option) => `${option("map")} has no role "${role}". The roles are ${ROLES.join(", ")}.`);
    }
    if (Array.isArray(names) && names.length > 1 && role !== "date" && VISIT_ROLES.some((each) => each === role)) {
      throw new SequelaError((option) => `${option("map")} ${role} takes one column, not ${names.length}.`);
    }
  }
}

const INPUT = { heading: "Input", recorded: true };
const columnMap = z.record(z.string(), z.optional(z.union([z.string(), z.array(z.string())])));

const FILE_OPTIONS = optionGroup(INPUT, {
  encoding: { ...text("<name>"), help: "such as gbk or windows-1252 (default: found from the bytes)" },
  quotes: {
    ...choice(["none", "strict"]),
    help: "take double quotes for plain text, or trust them even around whole rows",
  },
  skipBadRows: { ...SWITCH, help: "count rows that cannot be parsed, rather than stop at the first" },
});

/** How the input is opened, and its columns and values understood. */
export const SOURCE_OPTIONS = {
  ...optionGroup(
    INPUT,
    {
      map: {
        schema: columnMap as z.ZodMiniType<ColumnMap, ColumnMap>,
        takes: 'the columns of each role, such as { code: ["dx1", "dx2"] }',
        placeholder: "<role=columns>",
        fromText: toColumnMap,
        help: "say which columns play a role, such as code=dx1,dx2; ROLE= ignores one",
      },
      values: {
        schema: z.record(z.string(), z.record(z.string(), z.string())) as z.ZodMiniType<ValueMap, ValueMap>,
        takes: 'the meanings of a role\'s values, such as { sex: { 1: "female", 2: "male" } }',
        placeholder: "<role:value=meaning>",
        fromText: toValueMap,
        help: "say what values mean, such as sex:1=female,2=male or age_unit:2=days,4=years",
      },
      indicators: { ...SWITCH, help: "the columns of codes say yes or no, and each is named after its disease" },
      table: { ...list("<names>"), recorded: false, help: "the sheets or tables to read" },
      codeSystem: {
        ...choice(["auto", "icd9", "icd10", "none"]),
        help: "with none, items are opaque text (default: decided from the whole column)",
      },
      dateOrder: { ...choice(["dmy", "mdy"]), help: "how to read 03/04/2020 where no other date tells" },
      dateOrigin: { ...choice(["excel", "sas", "unix"]), help: "which day a date that is a number counts from" },
    },
    ({ map = {}, values = {} }) => checkRoles(map, values),
  ),
  /** Is shown each table's first rows as it is opened, even if reading then fails, and again once it has its layout. */
  onTable: custom<(table: SeenTable) => void>("a function", (value) => typeof value === "function"),
  ...FILE_OPTIONS,
  ...SETTINGS_OPTIONS,
  ...RESOURCE_OPTIONS,
};

export const DATABASE_OPTIONS = optionGroup(
  { heading: "Database" },
  {
    schema: { ...text("<name>"), help: "where to look, if several schemas could hold the diagnoses" },
    query: { ...text("<sql>"), help: "read the rows of one SELECT, in place of the tables" },
  },
);

/** Which records are left out. Those that lack a code, a patient id or what orders the visit always are. */
export const CLEANING_OPTIONS = optionGroup(
  { heading: "Cleaning", recorded: true },
  {
    cohort: { ...choice(["all", "strict"]), help: "strict keeps inpatients, not uncured, with at least 2 visits" },
    excludeOutpatient: { ...SWITCH, help: "keep only stays in hospital" },
    excludeUncured: { ...SWITCH, help: "leave out stays whose outcome is uncured or unclear" },
    minVisits: { ...wholeNumber(), help: "leave out patients who are left with fewer visits" },
    inpatientValues: { ...list("<values>"), help: "your own spellings of the settings to keep" },
    curedValues: { ...list("<values>"), help: "your own spellings of the outcomes to keep" },
  },
);

/** What the codes count as, and what they are called. */
export const ITEM_OPTIONS = optionGroup(
  { heading: "Codes" },
  {
    group: {
      ...text("<category|code|name|file>"),
      recorded: ["category", "code", ...BUILT_IN_GROUPS],
      help: `what an ICD code counts as; also ${BUILT_IN_GROUPS.join(", ")}, or a file of code,group (default: category)`,
    },
    convert: {
      ...choice(["icd10", "icd9", "none"]),
      recorded: true,
      help: "the version in which items are counted (default: icd10 for mixed data, else none)",
    },
    define: {
      ...CODES,
      takes: "a name and its codes, such as t2dm=E11,250.x0, or an array of those",
      placeholder: "<name=codes>",
      recorded: true,
      help: "name a disease by codes, ranges and wildcards, such as t2dm=E11,250.x0; repeatable",
    },
    names: { ...text("<file>"), recorded: [], help: "your own names: a table of code,name, or the CMS order file" },
  },
  ({ group, codeSystem }: { group?: string; codeSystem?: string }) => {
    if (group !== "category" || codeSystem !== "none") return;
    throw new SequelaError(
      (option) => `Only ICD codes have categories: leave out ${option({ group })}, or ${option({ codeSystem })}.`,
    );
  },
);

export const READ_OPTIONS = {
  ...ITEM_OPTIONS,
  ...SOURCE_OPTIONS,
  ...CLEANING_OPTIONS,
  /** A further column to read, as `Cohort.stratum`. */
  stratum: text("<column>"),
  /** Full codes, or ranges of them, that stay apart from their category. */
  keepApart: { ...list("<codes>"), recorded: true },
  /** Skips the columns that only following patients through time needs. */
  basketsOnly: SWITCH,
  /** Keeps each patient's id, as `Cohort.patientIds`. */
  patientIds: SWITCH,
  /** Keeps each visit's id, as `Cohort.visitIds`. */
  visitIds: SWITCH,
  /** Spells and groups as a model did. Whatever is no code of its system is then kept, as text. */
  coding: holding<Coding>("system", "a model's coding"),
};

export type FileOptions = Parsed<typeof FILE_OPTIONS>;
export type DatabaseOptions = Parsed<typeof DATABASE_OPTIONS>;
export type CleaningOptions = Parsed<typeof CLEANING_OPTIONS>;
export type ReadOptions = Parsed<typeof READ_OPTIONS>;
export type SourceOptions = Parsed<typeof SOURCE_OPTIONS> & Pick<ReadOptions, "stratum">;
