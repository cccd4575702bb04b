import type { RawRecords } from "../input/scan/raw-records.ts";
import type { Readings, Spelling } from "./code-readings.ts";
import { NO_SPAN, type VisitSorter } from "./visit-sorter.ts";

const ENOUGH_PAIRS = 2000;
/** Fewer pairs are too often in order by chance. */
const FEWEST_PAIRS = 6;
/** By chance, or by true rank, about half of all neighbours are out of order. */
const MOST_OUT_OF_ORDER = 0.1;

/** The spellings of neighbouring diagnoses within the first patients' visits, two by two. */
function neighbours({ starts, diagnosis }: RawRecords, patientStarts: Int32Array, sorter: VisitSorter): number[] {
  const pairs: number[] = [];
  for (let patient = 0; patient + 1 < patientStarts.length; patient++) {
    for (let visit = sorter.sort(patientStarts[patient], patientStarts[patient + 1]) - 1; visit >= 0; visit--) {
      let last = -1;
      for (let span = sorter.firstSpans[visit]; span !== NO_SPAN; span = sorter.nextSpans[span]) {
        for (let row = starts[sorter.spanStarts[span]]; row < starts[sorter.spanStarts[span + 1]]; row++) {
          const spelling = diagnosis.code.ids[row];
          if (last >= 0 && pairs.push(last, spelling) === 2 * ENOUGH_PAIRS) return pairs;
          last = spelling;
        }
      }
    }
  }
  return pairs;
}

function isAscending(pairs: number[], keyOf: (spelling: number) => string | number): boolean {
  let [rises, falls] = [0, 0];
  for (let i = 0; i < pairs.length; i += 2) {
    if (keyOf(pairs[i]) < keyOf(pairs[i + 1])) rises++;
    else if (keyOf(pairs[i]) > keyOf(pairs[i + 1])) falls++;
  }
  return rises >= FEWEST_PAIRS && falls <= MOST_OUT_OF_ORDER * (rises + falls);
}

/** Whether each visit's diagnoses are merely sorted by code, as text or as the list runs, so that the first is not the main one. */
export function isSortedByCode(
  raw: RawRecords,
  patientStarts: Int32Array,
  sorter: VisitSorter,
  spellings: (Spelling | undefined)[],
  { items }: Readings,
): boolean {
  const pairs = neighbours(raw, patientStarts, sorter);
  return (
    isAscending(pairs, (spelling) => spellings[spelling]?.text ?? "") ||
    isAscending(pairs, (spelling) => items[spelling])
  );
}
