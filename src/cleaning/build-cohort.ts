import { parseDefined } from "../codes/definitions.ts";
import type { Coding } from "../codes/vocabulary.ts";
import { isBuiltIn } from "../codes/vocabulary.ts";
import type { Cohort } from "../cohort/cohort.ts";
import { checkCleaningColumns, cleaningOf } from "../input/cleaning-columns.ts";
import { checkBuildFits } from "../input/scan/memory-needs.ts";
import type { CodedColumn, RawRecords } from "../input/scan/raw-records.ts";
import type { ReadOptions } from "../input/source/options.ts";
import type { Layout } from "../input/source/roles.ts";
import { respellersFor } from "../input/values/respell.ts";
import { isMissing } from "../input/values/text.ts";
import { SequelaError } from "../support/errors.ts";
import { checkpoint, type Task } from "../support/task.ts";
import { longestRun } from "../support/typed-arrays.ts";
import { type Patients, sortByPatient } from "./by-patient.ts";
import { dropStays, dropUnidentified } from "./cleaning.ts";
import { readCodeColumn, splitCodeColumn } from "./code-column.ts";
import { type CodeDecisions, type CodeHints, decideCodes, noticesOnCodes } from "./code-decisions.ts";
import { readSpellings } from "./code-readings.ts";
import { CohortWriter } from "./cohort-writer.ts";
import type { DateOrders } from "./dates.ts";
import { DiagnosisWriter, readDetails } from "./diagnosis-writer.ts";
import { RecordFilter } from "./record-filter.ts";
import { recordedNames } from "./recorded-names.ts";
import { respellRecords } from "./respell.ts";
import { isSortedByCode } from "./row-order.ts";
import { VisitSorter } from "./visit-sorter.ts";
import { readVisitValues } from "./visit-values.ts";

const RECORDS_BETWEEN_CHECKPOINTS = 2 ** 17;

/** What is decided from whole columns. Given beforehand, it lets parts of the patients be built apart, and agree. */
export interface Decisions {
  codes: CodeDecisions;
  dateOrders: DateOrders;
}

export interface BuildOptions extends ReadOptions, Task {
  /** The contents of the file that `group` names. */
  grouper?: Coding["grouper"];
  decisions?: Decisions;
  /** The columns that the records came from, whose headers may say what their values mean. */
  layout?: Layout;
  /** The order of rows says nothing of rank. */
  unordered?: boolean;
  mayBeNumbered?: CodeHints["mayBeNumbered"];
}

/** How codes become items, once their system is known. */
export function codingFor(recorded: Coding["system"], options: BuildOptions): Coding {
  const { coding, grouper, group, keepApart, define, convert = recorded === "mixed" ? "icd10" : "none" } = options;
  if (coding) return coding;
  if (recorded === "none" && (convert !== "none" || isBuiltIn(group))) {
    throw new SequelaError(
      (option) =>
        `${option(isBuiltIn(group) ? { group } : { convert })} needs ICD codes, and these diagnoses are none.`,
    );
  }
  const system = convert === "none" ? recorded : convert;
  const shared = {
    system,
    ...(system !== recorded && { isConverted: true }),
    ...(define && { defined: parseDefined([define].flat()) }),
  };
  if (grouper) return { ...shared, group: "file", grouper };
  if (isBuiltIn(group)) return { ...shared, group };
  if (system === "none" || group === "code") return { ...shared, group: "code" };
  return { ...shared, group: "category", ...(keepApart?.length && { keptApart: [...keepApart] }) };
}

export function codeHintsFor({ codeSystem, coding, mayBeNumbered }: BuildOptions): CodeHints {
  if (coding?.system === "none") return { system: "none" };
  return { system: codeSystem === "auto" ? undefined : codeSystem, expected: coding?.system, mayBeNumbered };
}

function isEmpty({ dictionary }: CodedColumn): boolean {
  for (let id = 1; id < dictionary.size; id++) if (!isMissing(dictionary.text(id))) return false;
  return true;
}

/** A column without any value is no column, rather than a reason to leave out every row. */
export function removeEmptyColumns({ visit, diagnosis }: RawRecords): void {
  for (const columns of [visit, diagnosis] as Partial<Record<string, CodedColumn>>[]) {
    for (const [role, column] of Object.entries(columns)) {
      const isNeeded = role === "code" || role === "stratum" || role === "patient_id";
      if (column && !isNeeded && isEmpty(column)) delete columns[role];
    }
  }
  if (visit.patient_id && visit.visit_id && isEmpty(visit.patient_id)) delete visit.patient_id;
}

/** Writes patients from `first` on until it is time for a pause, and gives the next. */
function addPatients(writer: CohortWriter, starts: Int32Array, first: number): number {
  const pause = starts[first] + RECORDS_BETWEEN_CHECKPOINTS;
  let patient = first;
  for (; patient + 1 < starts.length && starts[patient] < pause; patient++) {
    writer.addPatient(patient, starts[patient], starts[patient + 1]);
  }
  return patient;
}

/** Renumbers the items, in place, without the codes that no kept diagnosis has. */
function usedCodes(codes: string[], items: Int32Array): string[] {
  const numbers = new Int32Array(codes.length);
  for (let i = 0; i < items.length; i++) numbers[items[i]] = 1;
  const used = codes.filter((_, item) => numbers[item] === 1);
  if (used.length === codes.length) return codes;
  for (let item = 0, next = 0; item < codes.length; item++) numbers[item] = numbers[item] === 1 ? next++ : -1;
  for (let i = 0; i < items.length; i++) items[i] = numbers[items[i]];
  return used;
}

/** Patients who have no id are known by their place in the input. */
function idsOf(kept: Int32Array, { ids }: Patients, { visit }: RawRecords): string[] {
  const column = visit.patient_id ?? visit.visit_id;
  return Array.from(kept, (patient) => (ids && column ? column.dictionary.text(ids[patient]) : String(patient + 1)));
}

/** Understands, cleans and orders the records, which are used up. Reads no file and needs no database. */
export async function buildCohort(raw: RawRecords, options: BuildOptions): Promise<Cohort> {
  const { decisions } = options;
  respellRecords(raw, options.layout ? respellersFor(options.layout, options.values) : {});
  checkBuildFits({ diagnoses: raw.diagnosis.code.ids.length, records: raw.starts.length }, options.memoryLimit);
  if (!decisions) {
    removeEmptyColumns(raw);
    checkCleaningColumns(raw.visit, raw.recordsAreVisits, options);
  }
  const hints = codeHintsFor(options);
  if (hints.system === "none") delete raw.diagnosis.icd_version;

  await checkpoint(options, "Cleaning");
  const filter = new RecordFilter(raw, options.skipBadRows === true);
  dropUnidentified(raw, filter);
  const column = readCodeColumn(raw, filter);
  const decided =
    decisions?.codes ??
    decideCodes(
      column.cells.filter((cell) => cell !== undefined),
      hints,
    );
  for (const notice of decisions ? [] : noticesOnCodes(decided)) options.onNotice?.(notice);
  const coding = codingFor(decided.system, options);
  const spellings = splitCodeColumn(raw, column, decided);
  const readings = readSpellings(spellings, decided, coding, options.coding !== undefined);
  await checkpoint(options, "Cleaning");
  const values = readVisitValues(raw, filter, decisions?.dateOrders, options);
  const details = readDetails(raw, filter);
  dropStays(raw, filter, options);

  const patients = await sortByPatient(raw, filter.dropped, options);
  const sorter = new VisitSorter(raw, values, longestRun(patients.starts));
  const isRanked =
    !!details.rank || !(options.unordered || isSortedByCode(raw, patients.starts, sorter, spellings, readings));
  const count = patients.starts.length - 1;
  const diagnoses = new DiagnosisWriter(raw, readings, details);
  const writer = new CohortWriter({
    raw,
    values,
    readings,
    sorter,
    diagnoses,
    patients: count,
    keepsRecords: options.visitIds,
    isRanked,
    isMixed: decided.system === "mixed",
    minVisits: cleaningOf(options).minVisits,
  });
  for (let patient = 0; patient < count; patient = addPatients(writer, patients.starts, patient)) {
    await checkpoint(options, "Ordering visits", patient / count);
  }

  const { strata, ...arrays } = writer.finish();
  const names = recordedNames(raw, patients.starts, readings);
  const { visit_id: visitIds } = raw.visit;
  const codes = usedCodes(readings.codes, arrays.items);
  return {
    vocabulary: { coding, codes, names, ...(!raw.visit.patient_id && { unattributedNames: new Map(names) }) },
    summary: {
      rows: writer.rows,
      patients: writer.patients,
      visits: writer.visits,
      codes: codes.length,
      excluded: raw.excluded,
      ...(readings.conversions.size > 0 && { converted: diagnoses.converted }),
    },
    ...arrays,
    order: values.order,
    ranked: isRanked,
    ...(visitIds &&
      writer.keptRecords && {
        visitIds: Array.from(writer.keptRecords.subarray(0, writer.visits), (record) =>
          visitIds.dictionary.text(visitIds.ids[record]),
        ),
      }),
    patientIds: options.patientIds ? idsOf(writer.keptPatients.subarray(0, writer.patients), patients, raw) : undefined,
    stratum: strata &&
      values.stratum && { column: options.stratum ?? "", labels: values.stratum.labels, values: strata },
  };
}
