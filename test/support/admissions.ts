import { type Cohort, FEMALE, MALE, NO_DAY } from "../../src/cohort/cohort.ts";
import { type Random, seededRandom, shuffledIndexes } from "../../src/support/random.ts";

/**
 * A hospital that sees people only when they are admitted. Diseases arise in continuous time, driven by age, sex and a
 * hidden frailty. Most cause an admission; a quarter are silent, and are recorded at half of later admissions. Some
 * triple or halve the admissions for other reasons, and some quadruple mortality.
 */
export interface Hospital {
  people?: number;
  years?: number;
  diseases?: number;
  /** Links that multiply a rate by `ratio`, between diseases that are in no other. No B is silent. */
  planted?: number;
  ratio?: number;
  /** The links are planted among this many of the commonest diseases. */
  among?: number;
  /** The share of people who leave unrecorded each year. */
  leaving?: number;
  /** Multiplies the rate of every disease. The same seed gives the same diseases and links. */
  incidence?: number;
  seed?: number;
  /** Draws other people for the same diseases and links. */
  peopleSeed?: number;
}

export interface Disease {
  code: string;
  isSilent: boolean;
  /** What it multiplies other admissions and mortality by. */
  admissions: number;
  mortality: number;
}

/** 2010-01-01. */
export const FIRST_DAY = 14_610;
/** The main diagnosis of an admission for another reason. What triples those admissions is truly linked to it. */
export const OTHER_REASON = "other";

const ONSETS_A_YEAR = 0.3;
const OTHER_ADMISSIONS_A_YEAR = 0.12;
const [YOUNGEST, OLDEST] = [30, 110];

const normal = (random: Random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

function makeWorld({ diseases: count = 150, planted = 30, among = 70, incidence = 1, seed = 1 }: Hospital) {
  const random = seededRandom(seed);
  const diseases: Disease[] = Array.from({ length: count }, (_, k) => ({
    code: `dis_${k}`,
    isSilent: k % 4 === 3,
    admissions: [3, 1, 1, 1, 1, 0.5, 1, 1, 1, 1, 1][k % 11],
    mortality: k % 13 === 2 ? 4 : 1,
  }));
  const shares = diseases.map((_, k) => (k + 15) ** -0.7);
  const scale = (incidence * ONSETS_A_YEAR) / shares.reduce((sum, share) => sum + share);
  const slopes = diseases.map(() => 0.05 * random());
  const sexRatios = diseases.map(() => Math.exp(0.25 * normal(random)));
  const rates = [-1, 1].map((sex) =>
    Array.from({ length: OLDEST + 1 }, (_, age) =>
      Float64Array.from(shares, (share, k) => scale * share * Math.exp(slopes[k] * (age - 60)) * sexRatios[k] ** sex),
    ),
  );
  const pool = Array.from(shuffledIndexes(Math.min(count, among), random));
  const targets = pool.filter((k) => !diseases[k].isSilent).slice(0, planted);
  // Every disease that changes admissions leads to something, so that each kind of A has enough links to judge by.
  const changesAdmissions = (k: number) => Number(diseases[k].admissions !== 1);
  const others = pool.filter((k) => !targets.includes(k));
  const causes = others.sort((a, b) => changesAdmissions(b) - changesAdmissions(a)).slice(0, planted);
  const effects = new Map(causes.map((cause, i) => [cause, targets[i]]));
  return { diseases, rates, totals: rates.map((byAge) => byAge.map((each) => each.reduce((a, b) => a + b))), effects };
}

export function simulateAdmissions(hospital: Hospital = {}) {
  const { people = 80_000, years = 10, ratio = 3, leaving = 0, seed = 1, peopleSeed = seed } = hospital;
  const { diseases, rates, totals, effects } = makeWorld(hospital);
  const random = seededRandom(1000 + peopleSeed);
  const [patientStarts, visitStarts] = [[0], [0]];
  const [items, days, ages, sexes, deathDays]: number[][] = [[], [], [], [], []];
  const dayAt = (time: number) => FIRST_DAY + Math.floor(time * 365.25);

  function pick(weights: ArrayLike<number>, value: number) {
    let index = 0;
    for (let sum = weights[0]; sum <= value && index + 1 < weights.length; sum += weights[index]) index++;
    return index;
  }

  for (let person = 0; person < people; person++) {
    const [sex, firstAge] = [random() < 0.5 ? 0 : 1, YOUNGEST + 55 * random()];
    const frailty = Math.exp(0.6 * normal(random) - 0.18);
    const end = Math.min(years, leaving ? Math.log(1 - random()) / Math.log(1 - leaving) : years);
    const [had, raised]: number[][] = [[], []];
    let [admissions, mortality, death] = [1, 1, NO_DAY];

    function admit(time: number, main: number) {
      items.push(main);
      for (const k of had) if (k !== main && random() < 0.5) items.push(k);
      visitStarts.push(items.length);
      days.push(dayAt(time));
      ages.push(Math.floor(firstAge + time));
    }

    for (let time = 0; time < end && death === NO_DAY;) {
      const age = Math.floor(firstAge + time + 1e-9);
      const rate = rates[sex][Math.min(age, OLDEST)];
      const extra = raised.map((k) => (ratio - 1) * frailty * rate[k]);
      const hazards = [
        frailty * totals[sex][Math.min(age, OLDEST)],
        OTHER_ADMISSIONS_A_YEAR * frailty * Math.min(admissions, 9) * Math.exp(0.015 * (age - 60)),
        0.006 * frailty * Math.min(mortality, 16) * Math.exp(0.08 * (age - 60)),
        ...extra,
      ];
      const total = hazards.reduce((a, b) => a + b);
      const [next, birthday] = [time - Math.log(1 - random()) / total, age + 1 - firstAge];
      time = Math.min(next, birthday);
      if (next >= birthday || time >= end) continue;
      const event = pick(hazards, random() * total);
      if (event === 1) admit(time, diseases.length);
      else if (event === 2) death = dayAt(time);
      else {
        const k = event === 0 ? pick(rate, (random() * hazards[0]) / frailty) : raised[event - 3];
        if (had.includes(k)) continue;
        had.push(k);
        if (effects.has(k)) raised.push(effects.get(k));
        admissions *= diseases[k].admissions;
        mortality *= diseases[k].mortality;
        if (!diseases[k].isSilent) admit(time, k);
      }
    }
    if (days.length === patientStarts.at(-1)) continue;
    patientStarts.push(days.length);
    sexes.push(sex ? MALE : FEMALE);
    deathDays.push(death);
  }
  const codes = [...diseases.map(({ code }) => code), OTHER_REASON];
  const cohort: Cohort = {
    vocabulary: { coding: { system: "none", group: "code" }, codes },
    summary: { rows: items.length, patients: sexes.length, visits: days.length, codes: codes.length, excluded: {} },
    patientStarts: Int32Array.from(patientStarts),
    visitStarts: Int32Array.from(visitStarts),
    items: Int32Array.from(items),
    order: "date",
    ranked: true,
    patientIds: sexes.map((_, patient) => `P${patient + 1}`),
    days: Int32Array.from(days),
    ages: Float32Array.from(ages),
    sexes: Uint8Array.from(sexes),
    deathDays: Int32Array.from(deathDays),
  };
  const planted = Array.from(effects, ([from, to]) => ({ from: diseases[from], to: diseases[to] }));
  return { cohort, diseases, planted };
}

/** The same records with only the order of each patient's visits. */
export function withoutDates(cohort: Cohort): Cohort {
  return { ...cohort, order: "visit_order", days: undefined, deathDays: undefined };
}

/** A cohort's records as a file that Sequela reads. */
export function csvOf({ patientStarts, visitStarts, items, vocabulary, days, ages, sexes, deathDays }: Cohort): string {
  const date = (day = NO_DAY) => (day === NO_DAY ? "" : new Date(day * 86_400_000).toISOString().slice(0, 10));
  const lines = [`patient_id,visit_id,${days ? "date" : "visit_order"},age,sex,death_date,rank,code`];
  for (let patient = 0; patient + 1 < patientStarts.length; patient++) {
    const facts = `${sexes[patient] === MALE ? "M" : "F"},${date(deathDays?.[patient])}`;
    for (let visit = patientStarts[patient]; visit < patientStarts[patient + 1]; visit++) {
      const start = `P${patient + 1},V${visit + 1},${days ? date(days[visit]) : visit + 1},${ages[visit]},${facts}`;
      for (let i = visitStarts[visit]; i < visitStarts[visit + 1]; i++) {
        lines.push(`${start},${i + 1 - visitStarts[visit]},${vocabulary.codes[items[i]]}`);
      }
    }
  }
  return `${lines.join("\n")}\n`;
}
