import { type Cohort, FEMALE, MALE } from "../../src/cohort/cohort.ts";
import { type Random, seededRandom, shuffledIndexes } from "../../src/support/random.ts";

/** How a simulated world is built. In each, age, sex and an unrecorded frailty raise the risk of every disease. */
export interface World {
  patients: number;
  diseases: number;
  /** Links of risk × 4, between diseases that are in no other. */
  planted: number;
  visits: [least: number, most: number];
  /** New diagnoses at a visit of an average patient, and at the first visit. */
  onsets: number;
  history: number;
  /** Disease k is 1 / (k + 10)^skew as common. */
  skew: number;
  frailty: (random: Random) => number;
  /** "even" years apart, "random" with the risk growing with the gap, or "frail" patients coming sooner. */
  gaps?: "even" | "random" | "frail";
  /** Whether each disease has its own slope on age and its own sex ratio. */
  ownEffects: boolean;
  /** Whether the frail also stay in follow-up for longer. */
  frailStay?: boolean;
}

const normal = (random: Random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
export const logNormal = (sigma: number) => (random: Random) => Math.exp(sigma * normal(random) - sigma ** 2 / 2);
export const gamma = (random: Random) => -Math.log((1 - random()) * (1 - random())) / 2;
export const twoClasses = (random: Random) => (random() < 0.2 ? 3 : 0.5);

export function simulate(world: World, seed: number) {
  const { patients, diseases } = world;
  const random = seededRandom(seed);
  const codes = Array.from({ length: diseases }, (_, disease) => `D${disease}`);
  const shares = codes.map((_, disease) => (disease + 10) ** -world.skew);
  const total = shares.reduce((sum, share) => sum + share);
  const ageSlopes = codes.map(() => (world.ownEffects ? 0.06 * random() - 0.01 : 0.03));
  const sexRatios = codes.map(() => (world.ownEffects ? Math.exp(0.5 * normal(random)) : 1.25));
  const ratesOf = (age: number, sex: number) =>
    Float64Array.from(
      shares,
      (share, k) => (share / total) * Math.exp(ageSlopes[k] * (age - 55)) * sexRatios[k] ** sex,
    );
  const rates = [-1, 1].map((sex) => Array.from({ length: 111 }, (_, age) => ratesOf(age, sex)));

  // Among the commoner half: two rare diseases give too few cases for any method.
  const chosen = shuffledIndexes(Math.min(diseases >> 1, 100), random);
  const causes = new Int32Array(diseases).fill(-1);
  for (let link = 0; link < world.planted; link++) causes[chosen[2 * link]] = chosen[2 * link + 1];

  const [patientStarts, visitStarts] = [[0], [0]];
  const [items, days, ages, sexes, ends]: number[][] = [[], [], [], [], []];
  const firstVisits = new Int32Array(diseases);
  for (let patient = 0; patient < patients; patient++) {
    const [sex, firstAge, frailty] = [random() < 0.5 ? 0 : 1, 20 + 65 * random(), world.frailty(random)];
    const [least, most] = world.visits;
    const visits = least + Math.floor(random() ** (world.frailStay ? 1 / frailty : 1) * (most - least + 1));
    firstVisits.fill(visits);
    sexes.push(sex ? MALE : FEMALE);
    let day = 0;
    for (let visit = 0; visit < visits; visit++) {
      const years =
        world.gaps === "random" ? gamma(random) : world.gaps === "frail" ? gamma(random) / frailty ** 0.5 : 1;
      if (visit > 0) day += Math.ceil(365 * years);
      const age = Math.min(110, Math.floor(firstAge + day / 365));
      const scale = frailty * (visit === 0 ? world.history : world.onsets * years);
      const rate = rates[sex][age];
      for (let k = 0; k < diseases; k++) {
        const risk = scale * rate[k] * (causes[k] >= 0 && firstVisits[causes[k]] < visit ? 4 : 1);
        if (firstVisits[k] < visit ? random() > 0.3 : random() >= risk) continue;
        firstVisits[k] = Math.min(firstVisits[k], visit);
        items.push(k);
      }
      // A visit with no diagnosis leaves no row in a file.
      if (items.length === visitStarts.at(-1)) continue;
      visitStarts.push(items.length);
      days.push(day);
      ages.push(age);
    }
    while (ends.length < days.length) ends.push(day);
    if (days.length > patientStarts.at(-1)) patientStarts.push(days.length);
    else sexes.pop();
  }
  const cohort: Cohort = {
    vocabulary: { coding: { system: "none", group: "code" }, codes },
    summary: { rows: items.length, patients: sexes.length, visits: days.length, codes: diseases, excluded: {} },
    patientStarts: Int32Array.from(patientStarts),
    visitStarts: Int32Array.from(visitStarts),
    items: Int32Array.from(items),
    order: world.gaps ? "date" : "visit_order",
    ranked: false,
    days: world.gaps && Int32Array.from(days),
    // These patients are lost to view with their last visit.
    observedUntil: world.gaps && Int32Array.from(ends),
    ages: Float32Array.from(ages),
    sexes: Uint8Array.from(sexes),
  };
  const planted = codes.flatMap((code, k) => (causes[k] < 0 ? [] : [`${codes[causes[k]]}>${code}`]));
  return { cohort, planted: new Set(planted) };
}
