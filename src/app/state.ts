import type { Inspection } from "../api/inspect.ts";
import type { Role } from "../input/source/roles.ts";
import type { Progress } from "../support/task.ts";

// What the app's page is told. The server holds all of it, so that a reload loses nothing.

/** Options of the library, as plain data. */
export type Settings = Record<string, unknown>;

/** A message in parts: its words, and where a command would name an option, that option or its values. */
export type Message = (string | { option: string } | { choice: Settings })[];

export interface SampledColumn {
  name: string;
  /** The commonest among its first rows. */
  values: string[];
  roles: Role[];
}

export interface SampledTable {
  name: string;
  columns: SampledColumn[];
}

/** How the records were read. Where the reader stopped to ask, it has a `question` in place of an `inspection`. */
export interface Reading {
  tables: SampledTable[];
  inspection?: Inspection;
  question?: Message;
}

export interface FitRequest {
  kind: "fit";
  evaluate: boolean;
}

export interface StudyRequest {
  kind: "study";
  exposure: string;
  outcome: string;
  within?: string;
  washout?: string;
}

export interface WorklistRequest {
  kind: "worklist";
  code: string;
  top: number;
  horizon?: number;
}

export type JobRequest = { kind: "demo" | "inspect" | "open" | "report" } | FitRequest | StudyRequest | WorklistRequest;

export const PATIENTS_SHOWN = 200;

/** What a finished job left. Its `files` are fetched from `results/ID/NAME`. */
export interface Result {
  id: number;
  request: JobRequest;
  title: string;
  /** The lines that repeat it in a terminal, in the folder that holds the records. */
  commands: string[];
  notices: Message[];
  files: string[];
  reading?: Reading;
  /** A worklist's first rows. */
  patients?: { id: string; probability: number; baseline: number; reasons: string }[];
}

export interface AppState {
  /** The files and folders of the records, by name. */
  inputs: string[];
  isSynthetic: boolean;
  settings: Settings;
  job?: Progress & { kind: JobRequest["kind"] };
  /** Why the last job ended without a result. */
  failure?: Message;
  inspected?: Result;
  model?: Result;
  /** Studies, worklists and reports, the latest last. */
  results: Result[];
}
