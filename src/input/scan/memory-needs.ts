import { checkFits } from "../../support/memory.ts";

/** How much has been read. */
export interface Extent {
  diagnoses: number;
  records: number;
  /** Of the columns' ids. Their dictionaries are left out, since nothing says how those will grow. */
  bytes: number;
}

const CURE = "read a part of it";
const DIAGNOSES_BETWEEN_CHECKS = 2 ** 18;
/** A smaller share of a table says too little of the whole. After a larger, the exact need is worth the wait. */
const TELLING_SHARE = { least: 0.03, most: 0.5 };

function bytesToBuild({ diagnoses, records }: Omit<Extent, "bytes">): number {
  return 6 * diagnoses + 12 * records;
}

function bytesInAll(extent: Extent): number {
  return extent.bytes + bytesToBuild(extent);
}

export function checkBuildFits(extent: Omit<Extent, "bytes">, limit?: number): void {
  checkFits("Sorting the input by patient", bytesToBuild(extent), CURE, limit);
}

/**
 * Gives a function to call after each batch of one table, with the share of it that is read, or 0. It refuses the table
 * as soon as it is plain that it will not fit.
 */
export function foreseeReading(start: Extent, limit?: number): (now: Extent, share: number) => void {
  let lastShare = 0;
  let foreseen = 0;
  let nextCheck = start.diagnoses + DIAGNOSES_BETWEEN_CHECKS;
  return (now, share) => {
    // The share is brought up to date only now and then, and a stale one would overstate the whole.
    if (share > lastShare && share >= TELLING_SHARE.least) {
      foreseen = bytesInAll(start) + (bytesInAll(now) - bytesInAll(start)) / share;
    }
    if (share > TELLING_SHARE.most) foreseen = 0;
    lastShare = share;
    if (now.diagnoses < nextCheck) return;
    nextCheck = now.diagnoses + DIAGNOSES_BETWEEN_CHECKS;
    // At the least, a column is copied as it grows.
    checkFits("Reading the input", Math.max(foreseen - now.bytes, now.bytes / 2), CURE, limit);
  };
}
