import { writeFile } from "node:fs/promises";
import { MILLISECONDS_A_DAY } from "../support/duration.ts";
import { checkpoint, type Task } from "../support/task.ts";
import { writeAtomically } from "../support/temporary.ts";
import type { HospitalOptions } from "./options.ts";
import { type SyntheticPatient, syntheticPatients } from "./patients.ts";

export interface HospitalSize {
  patients: number;
  visits: number;
  rows: number;
}

/** One diagnosis. An empty text is a value that does not apply. */
export type SyntheticRecord = {
  patient_id: string;
  visit_id: string;
  date: string;
  age: number;
  sex: string;
  setting: string;
  outcome: string;
  death_date: string;
  rank: number;
  code: string;
  present_on_admission: string;
};

/** Gives an endless line of patients for a seed. Benchmarks bring their own, for data of unusual shapes. */
export type PatientSource = (seed: number) => Iterable<SyntheticPatient>;

const HEADER = "patient_id,visit_id,date,age,sex,setting,outcome,death_date,rank,code,present_on_admission\n";
const CHUNK_CHARACTERS = 1 << 16;

const dateTexts: string[] = [];

/** Days since 1970 as 2024-12-31. */
function dateText(day: number): string {
  dateTexts[day] ??= new Date(day * MILLISECONDS_A_DAY).toISOString().slice(0, 10);
  return dateTexts[day];
}

/** The hospital's diagnoses, a patient at a time, counted into `size` as they go. */
function* recordsByPatient(
  options: HospitalOptions,
  size: HospitalSize,
  patientsOf: PatientSource = syntheticPatients,
): Generator<SyntheticRecord[]> {
  for (const patient of patientsOf(options.seed)) {
    if (fractionMade(options, size) >= 1) return;
    yield recordsOf(patient, size);
  }
}

function fractionMade({ rows, patients }: HospitalOptions, size: HospitalSize): number {
  return rows === undefined ? size.patients / patients : size.rows / rows;
}

function recordsOf({ sex, deathDay, visits }: SyntheticPatient, size: HospitalSize): SyntheticRecord[] {
  const records: SyntheticRecord[] = [];
  const patientId = `P${++size.patients}`;
  for (const { day, age, setting, outcome, codes, presentOnAdmission } of visits) {
    const visitId = `V${++size.visits}`;
    for (let i = 0; i < codes.length; i++) {
      records.push({
        patient_id: patientId,
        visit_id: visitId,
        date: dateText(day),
        age,
        sex: sex === "female" ? "F" : "M",
        setting,
        outcome,
        death_date: deathDay === undefined ? "" : dateText(deathDay),
        rank: i + 1,
        code: codes[i],
        present_on_admission: setting !== "inpatient" ? "" : i < presentOnAdmission ? "Y" : "N",
      });
    }
  }
  size.rows += records.length;
  return records;
}

function csvLines(records: SyntheticRecord[]): string {
  let lines = "";
  let visit = "";
  for (const record of records) {
    if (record.rank === 1) {
      const { patient_id, visit_id, date, age, sex, setting, outcome, death_date } = record;
      visit = [patient_id, visit_id, date, age, sex, setting, outcome, death_date, ""].join(",");
    }
    lines += `${visit}${record.rank},${record.code},${record.present_on_admission}\n`;
  }
  return lines;
}

export function hospitalRecords(options: HospitalOptions): SyntheticRecord[] {
  return [...recordsByPatient(options, { patients: 0, visits: 0, rows: 0 })].flat();
}

export async function writeHospital(
  path: string,
  options: HospitalOptions & Task,
  patientsOf?: PatientSource,
): Promise<HospitalSize> {
  const size = { patients: 0, visits: 0, rows: 0 };
  async function* chunks(): AsyncGenerator<string> {
    let chunk = HEADER;
    for (const records of recordsByPatient(options, size, patientsOf)) {
      chunk += csvLines(records);
      if (chunk.length < CHUNK_CHARACTERS) continue;
      yield chunk;
      chunk = "";
      await checkpoint(options, "Making a synthetic hospital", Math.min(1, fractionMade(options, size)));
    }
    yield chunk;
  }
  await writeAtomically(path, (draft) => writeFile(draft, chunks(), "latin1"), { shared: true });
  return size;
}
