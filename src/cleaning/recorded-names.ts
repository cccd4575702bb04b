import type { RawRecords } from "../input/scan/raw-records.ts";
import { isMissing, tidyText } from "../input/values/text.ts";
import { isSmallCount } from "../support/small-counts.ts";
import type { Readings } from "./code-readings.ts";

/** How many patients have something, counted as the patients go by. */
interface Tally {
  patients: number;
  last: number;
}

function count(tally: Tally, patient: number): void {
  if (tally.last !== patient) tally.patients++;
  tally.last = patient;
}

/**
 * Names from the column beside the codes, by printed code: for each, the one that most patients share. The column
 * may be free text and names reach shared reports, so one that only a few of the item's patients have is not used.
 */
export function recordedNames(
  { starts, diagnosis }: RawRecords,
  patientStarts: Int32Array,
  readings: Readings,
): Map<string, string> {
  const names = new Map<string, string>();
  const { code, name } = diagnosis;
  if (!name) return names;
  const texts = name.dictionary.texts().map(tidyText);
  const tallies = readings.codes.map(() => ({ patients: 0, last: -1, byName: new Map<string, Tally>() }));
  for (let patient = 0; patient + 1 < patientStarts.length; patient++) {
    for (let row = starts[patientStarts[patient]]; row < starts[patientStarts[patient + 1]]; row++) {
      const item = readings.items[code.ids[row]];
      if (item < 0) continue;
      count(tallies[item], patient);
      if (readings.isWhole[code.ids[row]] === 0) continue;
      const { byName } = tallies[item];
      const tally = byName.get(texts[name.ids[row]]);
      if (tally) count(tally, patient);
      else byName.set(texts[name.ids[row]], { patients: 1, last: patient });
    }
  }
  for (const [item, { patients, byName }] of tallies.entries()) {
    const [best] = [...byName]
      .filter(([text, tally]) => !isMissing(text) && (tally.patients === patients || !isSmallCount(tally.patients)))
      .sort(([a, many], [b, more]) => more.patients - many.patients || (a < b ? -1 : 1));
    if (best) names.set(readings.codes[item], best[0]);
  }
  return names;
}
