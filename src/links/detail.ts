import type { RecordIndex } from "./record-index.ts";

/** Something more that is said of the listed links. It takes in each part of the cohort, and then gives its result. */
export interface Detail {
  add(index: RecordIndex): Promise<void>;
  finish(): void;
}
