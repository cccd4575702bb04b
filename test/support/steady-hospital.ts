import { seededRandom } from "../../src/support/random.ts";
import { cohortOf, type TestPatient } from "./cohorts.ts";

const FIRST_DAY = 16_436;
const DAYS = 1826;

/**
 * Patients followed for five years from a first visit, with no confounding. Three in ten have A from the start. It
 * multiplies the rate of B, which brings an admission, by `ratio`, and that of other admissions by `admissions`.
 */
export function steadyHospital({
  patients = 40_000,
  rate = 0.02,
  ratio = 2,
  admissions = 1,
  deaths = 0,
  seed = 1,
} = {}) {
  const random = seededRandom(seed);
  const daysUntil = (yearly: number) => Math.ceil((-365.25 * Math.log(1 - random())) / yearly);
  const other = () => `other_${Math.floor(8 * random())}`;
  const people = Array.from({ length: patients }, (): TestPatient => {
    const hasA = random() < 0.3;
    const death = deaths ? daysUntil(deaths) : Infinity;
    const events = [
      { day: 0, codes: [hasA ? "A" : "C"] },
      { day: daysUntil(hasA ? ratio * rate : rate), codes: ["B"] },
    ];
    const yearly = 0.3 * (hasA ? admissions : 1);
    for (let day = daysUntil(yearly); day <= DAYS; day += daysUntil(yearly)) events.push({ day, codes: [other()] });
    const visits = events.filter(({ day }) => day <= Math.min(DAYS, death)).sort((a, b) => a.day - b.day);
    return {
      visits: visits.map(({ day, codes }) => ({ day: FIRST_DAY + day, codes })),
      deathDay: death <= DAYS ? FIRST_DAY + death : undefined,
    };
  });
  return cohortOf(people);
}
