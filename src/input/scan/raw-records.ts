import type { DiagnosisRole, VisitRole } from "../source/roles.ts";
import type { Dictionary } from "./dictionary.ts";

export type VisitField = VisitRole | "stratum";
export type Ids = Uint8Array | Uint16Array | Int32Array;

/** A column as numbers of its distinct values, so that each value is understood once. */
export interface CodedColumn {
  dictionary: Dictionary;
  ids: Ids;
}

/**
 * The input as it was written, before anything is understood or cleaned. A record is a wide row, a basket, or a run
 * of long rows that agree in everything but the diagnosis.
 */
export interface RawRecords {
  /** Record r's diagnoses run from `starts[r]` up to `starts[r + 1]`. */
  starts: Int32Array;
  /** By record. */
  visit: Partial<Record<VisitField, CodedColumn>>;
  /** By diagnosis. */
  diagnosis: { code: CodedColumn } & Partial<Record<DiagnosisRole, CodedColumn>>;
  /** Whether each record is a visit where no column says which belong together. */
  recordsAreVisits: boolean;
  excluded: Record<string, number>;
}

/** Zeros, in the narrowest array that holds numbers below `limit`. */
export function idsFor(limit: number, length: number): Ids {
  return new (limit <= 2 ** 8 ? Uint8Array : limit <= 2 ** 16 ? Uint16Array : Int32Array)(length);
}
