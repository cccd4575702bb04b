import type { Coding } from "../codes/vocabulary.ts";
import type { ResourceOptions } from "../duckdb/session.ts";
import { SequelaError } from "../support/errors.ts";
import { checkChoice, checkWholeNumber } from "../support/option-checks.ts";
import { checkMap } from "./columns/layout.ts";
import type { FileOptions } from "./files/open-files.ts";
import type { ColumnMap } from "./source/roles.ts";
import type { DateOrder } from "./values/date.ts";

export const CODE_SYSTEMS = ["auto", "icd9", "icd10", "none"] as const;

/** How the input is opened and its columns found. */
export interface SourceOptions extends FileOptions, ResourceOptions {
  /** Which columns play which role, where their names do not say. */
  map?: ColumnMap;
  /** The sheets of a workbook, or the tables of a database file or folder, to read. */
  table?: readonly string[];
  /** Default "auto": decided from the whole column. With "none", items are opaque text. */
  codeSystem?: (typeof CODE_SYSTEMS)[number];
  /** A further column to read, as `Cohort.stratum`. */
  stratum?: string;
}

/** Which records are left out. Those that lack a code, a patient id or what orders the visit always are. */
export interface CleaningOptions {
  /** "strict" is the published cleaning: `excludeOutpatient`, `excludeUncured` and at least two visits. */
  cohort?: "all" | "strict";
  /** Keep only stays in hospital, by the `setting` column. */
  excludeOutpatient?: boolean;
  /** Leave out stays whose `outcome` is uncured or unclear. */
  excludeUncured?: boolean;
  /** Leave out patients who have fewer visits, after the other exclusions. Default 1. */
  minVisits?: number;
  /** Your own spellings of the settings to keep. Implies `excludeOutpatient`. */
  inpatientValues?: readonly string[];
  /** Your own spellings of the outcomes to keep. Implies `excludeUncured`. */
  curedValues?: readonly string[];
}

export interface ReadOptions extends SourceOptions, CleaningOptions {
  /** What an ICD code counts as: its "category" (default), the full "code", or its group in the file at this path. */
  group?: "category" | "code" | (string & {});
  /** The path of a table of `code,name`, or of the CMS order file. */
  names?: string;
  /** How to read 03/04/2020 where no other date says. */
  dateOrder?: DateOrder;
  /** Full codes, or ranges of them, that stay apart from their category. */
  keepApart?: string[];
  /** Keep each patient's id, as `Cohort.patientIds`. */
  patientIds?: boolean;
  /** Spell and group as a model did. Whatever is no code of its system is then kept, as text. */
  coding?: Coding;
}

/** The cleaning that the options come to. */
export interface Cleaning {
  setting: boolean;
  outcome: boolean;
  minVisits: number;
}

export function cleaningOf(options: CleaningOptions): Cleaning {
  const isStrict = options.cohort === "strict";
  return {
    setting: options.excludeOutpatient ?? (isStrict || options.inpatientValues !== undefined),
    outcome: options.excludeUncured ?? (isStrict || options.curedValues !== undefined),
    minVisits: options.minVisits ?? (isStrict ? 2 : 1),
  };
}

export function checkReadOptions(options: ReadOptions): void {
  checkChoice("--code-system", options.codeSystem, CODE_SYSTEMS);
  checkChoice("--cohort", options.cohort, ["all", "strict"]);
  checkChoice("--date-order", options.dateOrder, ["dmy", "mdy"]);
  checkWholeNumber("--min-visits", options.minVisits);
  checkMap(options.map ?? {});
  if (options.group === "category" && options.codeSystem === "none") {
    throw new SequelaError("Only ICD codes have categories: leave out --group category, or --code-system none.");
  }
}
