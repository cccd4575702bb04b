import { seededRandom } from "../../src/support/random.ts";
import type { TestPatient } from "../support/cohorts.ts";

export const CODES = [..."ABCDEFGH"];

/** Each code makes the next one likelier, so that there are links and chains. Some die, and each has an end of observation. */
export function randomPatients(seed: number, count: number, mostVisits: number): TestPatient[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    let [day, had] = [0, [] as string[]];
    const age = 40 + 30 * random();
    const visits = Array.from({ length: 1 + Math.floor(random() * mostVisits) }, () => {
      day += 1 + Math.floor(200 * random() ** 2);
      const codes = CODES.filter((_, k) => random() < (had.includes(CODES[k - 1]) ? 0.4 : 0.05));
      had = [...had, ...codes];
      return { codes, day, age };
    });
    const deathDay = random() < 0.2 ? day + Math.floor(100 * random() ** 3) : undefined;
    const observedUntil = deathDay ?? day + Math.floor(30 * random());
    return { sex: random() < 0.5 ? "female" : "male", visits, deathDay, observedUntil };
  });
}

function firstRecord({ visits }: TestPatient, code: string) {
  const visit = visits.findIndex(({ codes }) => codes.includes(code));
  return visit < 0 ? { visit: Infinity, day: Infinity } : { visit, day: visits[visit].day };
}

/** Days at risk and cases with A and without, counted from the definition. */
export function plainRates(patients: TestPatient[], from: string, to: string, within = Infinity, washout = 0) {
  const [exposed, unexposed] = [0, 0].map(() => ({ time: 0, patients: 0, cases: [] }));
  for (const [patient, each] of patients.entries()) {
    const [a, b] = [firstRecord(each, from), firstRecord(each, to)];
    const [start, end] = [each.visits[0].day + washout, Math.min(b.day, each.observedUntil)];
    for (const [side, after, until] of [
      [unexposed, start, a.day],
      [exposed, Math.max(start, a.day), a.day + within],
    ] as const) {
      const time = Math.min(end, until) - after;
      if (!(time > 0)) continue;
      side.time += time;
      side.patients++;
      if (b.day <= until && b.day < Infinity)
        side.cases.push({ patient, days: b.day - a.day, visits: b.visit - a.visit });
    }
  }
  return { exposed, unexposed };
}

/** The same for the order alone: at each visit with something new, whether B ever follows. */
export function plainOrder(patients: TestPatient[], from: string, to: string) {
  const [exposed, unexposed] = [0, 0].map(() => ({ time: 0, patients: 0, cases: [] }));
  for (const [patient, each] of patients.entries()) {
    const [a, b] = [firstRecord(each, from).visit, firstRecord(each, to).visit];
    for (const visit of each.visits.keys()) {
      if (visit > a || visit >= b || CODES.every((code) => firstRecord(each, code).visit !== visit)) continue;
      const side = visit === a ? exposed : unexposed;
      side.time++;
      side.patients++;
      if (b < Infinity) side.cases.push({ patient, visits: b - a });
    }
  }
  return { exposed, unexposed };
}

/** From the first record of A, for those then free of B: the days until B (1), death (2) or the end of observation (0). */
export function timesToEvent(patients: TestPatient[], from: string, to: string, washout = 0) {
  return patients.flatMap((each) => {
    const [a, b] = [firstRecord(each, from).day, firstRecord(each, to).day];
    if (a >= b || (washout > 0 && a <= each.visits[0].day + washout)) return [];
    return b < Infinity
      ? { days: b - a, event: 1 }
      : { days: each.observedUntil - a, event: each.deathDay === undefined ? 0 : 2 };
  });
}

export function plainIncidence(rows: { days: number; event: number }[], days: number) {
  let [eventFree, risk] = [1, 0];
  for (const day of new Set(rows.map((row) => row.days).sort((a, b) => a - b))) {
    if (day > days) break;
    const share = (event) =>
      rows.filter((row) => row.days === day && row.event === event).length /
      rows.filter((row) => row.days >= day).length;
    risk += eventFree * share(1);
    eventFree *= 1 - share(1) - share(2);
  }
  return risk;
}

export function plainMedian(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
