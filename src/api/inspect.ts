import { writeFile } from "node:fs/promises";
import { type Reading, readInput } from "../cleaning/read-cohort.ts";
import { namesOf } from "../codes/titles.ts";
import type { Coding } from "../codes/vocabulary.ts";
import { type Cohort, type CohortSummary, FEMALE, MALE, patientsByItem } from "../cohort/cohort.ts";
import type { Input } from "../input/read-records.ts";
import { READ_OPTIONS } from "../input/source/options.ts";
import { columnsOfRole, DIAGNOSIS_ROLES, type Layout, ROLES, type Role } from "../input/source/roles.ts";
import { unusedColumns } from "../input/unused-columns.ts";
import { printDate } from "../input/values/date.ts";
import { TASK_OPTIONS } from "../options/common.ts";
import type { Given } from "../options/declare.ts";
import { pick } from "../options/declare.ts";
import { parseOptions } from "../options/parse.ts";
import { text } from "../options/values.ts";
import type { NameOption } from "../support/option-names.ts";
import { checkWritable, writeAtomically } from "../support/temporary.ts";
import { extent } from "../support/typed-arrays.ts";

export const INSPECT_OPTIONS = {
  ...READ_OPTIONS,
  saveSettings: {
    ...text("<file>"),
    heading: "Output",
    help: (option: NameOption) => `write how the input was read, for ${option("settings")}`,
  },
  ...TASK_OPTIONS,
};
export type ReadOptions = Given<typeof INSPECT_OPTIONS>;

const COMMONEST_SHOWN = 5;

export interface InspectedTable {
  name: string;
  /** The columns that play each role. */
  roles: Partial<Record<Role, string[]>>;
  /** The columns that play none. */
  unused: string[];
}

/** How an input was understood. Each of its diagnoses is in `rows` or under one reason in `excluded`. */
export interface Inspection extends CohortSummary {
  format: string;
  tables: InspectedTable[];
  codeSystem: Coding["system"];
  group: Coding["group"];
  /** What put each patient's visits in order. */
  order: Cohort["order"];
  /** Whether each visit's main diagnosis is known. */
  ranked: boolean;
  /** The first and last visit's dates. */
  period?: [string, string];
  /** The lowest and highest age, in whole years. */
  ages?: [number, number];
  /** Patients. */
  sexes?: { female: number; male: number; unknown: number };
  commonest: { code: string; name: string; patients: number }[];
}

function describeTable({ name, columns, layout }: { name: string; columns: string[]; layout: Layout }): InspectedTable {
  const roles = ROLES.map((role) => [role, columnsOfRole(layout, role)] as const).filter(
    ([, found]) => found.length > 0,
  );
  return { name, roles: Object.fromEntries(roles), unused: unusedColumns({ columns, layout }) };
}

function countSexes(sexes: Uint8Array): Inspection["sexes"] {
  const [female, male] = [FEMALE, MALE].map((sex) => sexes.reduce((count, each) => count + +(each === sex), 0));
  return { female, male, unknown: sexes.length - female - male };
}

function commonest(cohort: Cohort): Inspection["commonest"] {
  const patients = patientsByItem(cohort);
  const items = [...patients.keys()].sort((a, b) => patients[b] - patients[a]).slice(0, COMMONEST_SHOWN);
  const codes = items.map((item) => cohort.vocabulary.codes[item]);
  const names = namesOf({ ...cohort.vocabulary, codes });
  return items.map((item, place) => ({ code: codes[place], name: names[place], patients: patients[item] }));
}

/** The options that were given, and for a table that stands alone the column of each role. */
function settingsOf(tables: Reading["tables"], given: ReadOptions): ReadOptions {
  const { settings, threads, memoryLimit, onTable, ...stored } = pick(READ_OPTIONS, given);
  const [{ layout, plan }] = tables;
  if (tables.length > 1 || !plan) return stored;
  const bySlot = DIAGNOSIS_ROLES.filter((role) => columnsOfRole(layout, role).length > 0).map((role) => [
    role,
    layout.diagnoses.map((diagnosis) => diagnosis[role] ?? ""),
  ]);
  const { stratum, ...visit } = layout.visit;
  return { ...stored, map: { ...visit, ...Object.fromEntries(bySlot), ...plan } };
}

/** Reads the input as every other job would, and tells how it was understood and what was left out. */
export async function inspect(input: Input, given?: ReadOptions): Promise<Inspection> {
  const options = parseOptions("inspect", INSPECT_OPTIONS, given);
  if (options.saveSettings !== undefined) await checkWritable(options.saveSettings);
  const { cohort, format, tables } = await readInput(input, options);
  if (options.saveSettings !== undefined) {
    const text = `${JSON.stringify(settingsOf(tables, options.given), undefined, 2)}\n`;
    await writeAtomically(options.saveSettings, (draft) => writeFile(draft, text), { shared: true });
  }
  const { summary, vocabulary, order, ranked, days, ages, sexes } = cohort;
  return {
    ...summary,
    format,
    tables: tables.map(describeTable),
    codeSystem: vocabulary.coding.system,
    group: vocabulary.coding.group,
    order,
    ranked,
    period: extent(days, printDate),
    ages: extent(ages, Math.floor),
    sexes: sexes && countSexes(sexes),
    commonest: commonest(cohort),
  };
}
