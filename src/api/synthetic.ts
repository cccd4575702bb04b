import { TASK_OPTIONS } from "../options/common.ts";
import type { Given } from "../options/declare.ts";
import { parseOptions, parseValue } from "../options/parse.ts";
import { text } from "../options/values.ts";
import {
  type HospitalSize,
  hospitalRecords,
  type PatientSource,
  type SyntheticRecord,
  writeHospital,
} from "../synthetic/hospital.ts";
import { HOSPITAL_OPTIONS } from "../synthetic/options.ts";

export const SYNTHETIC_OPTIONS = { ...HOSPITAL_OPTIONS, ...TASK_OPTIONS };
export type HospitalOptions = Given<typeof SYNTHETIC_OPTIONS>;

/** The diagnoses of a synthetic hospital, in memory. No real patient is behind any of them. */
export function syntheticRecords(options?: HospitalOptions): SyntheticRecord[] {
  return hospitalRecords(parseOptions("syntheticRecords", SYNTHETIC_OPTIONS, options));
}

/** Writes the same diagnoses as CSV, at any size, in constant memory. */
export async function writeSyntheticHospital(
  path: string,
  options?: HospitalOptions,
  patientsOf?: PatientSource,
): Promise<HospitalSize> {
  const caller = "writeSyntheticHospital";
  return writeHospital(
    parseValue(caller, text(""), path),
    parseOptions(caller, SYNTHETIC_OPTIONS, options),
    patientsOf,
  );
}
