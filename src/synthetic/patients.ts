import { DAYS_A_YEAR, MILLISECONDS_A_DAY } from "../support/duration.ts";
import { type Random, seededRandom } from "../support/random.ts";
import { COMPANIONS, type Complication, PLANTED_COMPLICATIONS, PLANTED_IN_STAY } from "./complications.ts";
import { DISEASES, SEVERITY } from "./diseases.ts";

export interface SyntheticVisit {
  /** Days since 1970. */
  day: number;
  age: number;
  setting: "inpatient" | "emergency" | "outpatient";
  outcome: "cured" | "improved" | "uncured" | "died";
  /** The main diagnosis first. */
  codes: string[];
  /** How many of the codes, from the first, were present on admission. */
  presentOnAdmission: number;
}

export interface SyntheticPatient {
  sex: "female" | "male";
  deathDay?: number;
  visits: SyntheticVisit[];
}

const FIRST_DAY = Date.UTC(2015, 0, 1) / MILLISECONDS_A_DAY;
const LAST_DAY = Date.UTC(2024, 11, 31) / MILLISECONDS_A_DAY;
const OLDEST_AGE = 99;
/** Chronic diseases from before the first visit arise in this many unseen steps, each of this many years. */
const PAST_STEPS = 4;
const PAST_STEP_YEARS = 4;
const CHANCE_RECORDED_AGAIN = 0.55;
/** By the severity of the main diagnosis. */
const CHANCE_OF_STAY = [0, 0.12, 0.8, 1];
const CHANCE_OF_DEATH = [0, 0.002, 0.012, 0.09];
/** Each of these is a rate a year. The first scales the diseases' own, and the second the planted risks. */
const BACKGROUND_PACE = 0.65;
const PLANTED_PACE = 0.8;
/** The visits that a chronic disease brings, by its severity. */
const VISITS_FOR_CHRONIC = [0, 0.05, 0.12, 0.25];
const DEATHS_AT_SIXTY = 0.005;
/** Patients move away, and the hospital is never told. */
const DEPARTURES = 0.1;

const DISEASE_NUMBERS = new Map(DISEASES.map((disease, number) => [disease.category, number]));

type Effects = { disease: number; risk: number }[][];

function effectsByCause(complications: readonly Complication[]): Effects {
  return DISEASES.map(({ category }) =>
    complications
      .filter(({ from }) => from === category)
      .map(({ to, risk }) => ({ disease: DISEASE_NUMBERS.get(to) as number, risk })),
  );
}

const LATER = effectsByCause(PLANTED_COMPLICATIONS);
const IN_STAY = effectsByCause(PLANTED_IN_STAY);
const TOGETHER = effectsByCause(COMPANIONS);

/** For one age and sex, the running sum over the diseases of their chances at a visit. */
function cumulativeRates(age: number, sex: SyntheticPatient["sex"]): Float64Array {
  let sum = 0;
  return Float64Array.from(DISEASES, (disease) => {
    if ((disease.sex ?? sex) === sex) sum += (disease.rate / 1000) * disease.ageCurve(age);
    return sum;
  });
}

/** The index of the first running sum above `value`. */
function firstAbove(sums: Float64Array, value: number): number {
  let low = 0;
  for (let high = sums.length - 1; low < high;) {
    const middle = (low + high) >> 1;
    if (sums[middle] > value) high = middle;
    else low = middle + 1;
  }
  return low;
}

const visitsFor = (disease: number): number =>
  DISEASES[disease].chronic ? VISITS_FOR_CHRONIC[DISEASES[disease].severity] : 0;

/** One patient's diseases as time passes. Age, sex and frailty confound every pair of them, as in a real hospital. */
class Life {
  private readonly random: Random;
  private readonly sex: SyntheticPatient["sex"];
  private readonly ratesByAge: Float64Array[];
  private readonly frailty: number;
  /** Every disease so far, and the code that it is recorded under. */
  private readonly history: number[] = [];
  private readonly codes: string[] = [];
  private readonly unnoticed: number[] = [];

  constructor(random: Random, sex: SyntheticPatient["sex"], ratesByAge: Float64Array[]) {
    this.random = random;
    this.sex = sex;
    this.ratesByAge = ratesByAge;
    this.frailty = 0.55 + 1.35 * random() ** 2;
  }

  passUnseen(age: number): void {
    for (const disease of this.onsets(age)) if (DISEASES[disease].chronic) this.codeOf(disease);
  }

  /** The rates a year, at this age, of each thing that may happen next. */
  hazards(age: number): Record<"background" | "planted" | "chronic" | "death", number> {
    const chronic = this.history.reduce((sum, disease) => sum + visitsFor(disease), 0);
    return {
      background: BACKGROUND_PACE * this.frailty * this.ratesByAge[age][DISEASES.length - 1],
      planted: PLANTED_PACE * this.threats().reduce((sum, { risk }) => sum + risk, 0),
      chronic,
      death: DEATHS_AT_SIXTY * this.frailty * (1 + 2 * chronic) * Math.exp(0.08 * (age - 60)),
    };
  }

  /** The diseases that bring the patient in, if any do. A mere finding waits until the next visit to be noticed. */
  fallIll(cause: "background" | "planted" | "chronic", age: number): number[] {
    if (cause === "chronic") return [this.draw(this.history, visitsFor)];
    const disease = cause === "planted" ? this.draw(this.threats(), ({ risk }) => risk).disease : this.drawDisease(age);
    this.add(this.unnoticed, disease);
    return this.unnoticed.some((each) => DISEASES[each].severity > SEVERITY.finding) ? [disease] : [];
  }

  visit(day: number, age: number, reasons: number[], isFirst: boolean): SyntheticVisit {
    const { random } = this;
    const diseases = [...new Set([...reasons, ...this.unnoticed.splice(0)])];
    diseases.sort((a, b) => DISEASES[b].severity - DISEASES[a].severity);
    const { severity, chronic } = DISEASES[diseases[0]];
    const stays = random() < CHANCE_OF_STAY[severity];
    const onsets = diseases.length;
    for (const disease of this.history) {
      if (!DISEASES[disease].chronic || diseases.includes(disease)) continue;
      if (isFirst || stays || random() < CHANCE_RECORDED_AGAIN) diseases.push(disease);
    }
    const presentOnAdmission = diseases.length;
    if (stays) {
      for (let i = 0; i < diseases.length; i++) {
        if (i < onsets || i >= presentOnAdmission) this.addEffects(diseases, IN_STAY[diseases[i]]);
      }
    }
    const setting = stays ? "inpatient" : !chronic && random() < 0.35 ? "emergency" : "outpatient";
    const dies = stays && random() < CHANCE_OF_DEATH[severity] * this.frailty * (0.1 + (age / 80) ** 3);
    const outcome = dies ? "died" : random() < 0.05 ? "uncured" : chronic || random() < 0.5 ? "improved" : "cured";
    return { day, age, setting, outcome, codes: diseases.map((disease) => this.codeOf(disease)), presentOnAdmission };
  }

  private threats(): Effects[number] {
    return this.history.flatMap((cause) => LATER[cause]);
  }

  private draw<T>(choices: readonly T[], weightOf: (choice: T) => number): T {
    let left = this.random() * choices.reduce((sum, choice) => sum + weightOf(choice), 0);
    return choices.find((choice) => {
      left -= weightOf(choice);
      return left < 0;
    }) as T;
  }

  private onsets(age: number): number[] {
    const diseases: number[] = [];
    for (const cause of this.history) this.addEffects(diseases, LATER[cause]);
    // The number of unrelated onsets follows Poisson's law.
    const limit = Math.exp(-this.frailty * this.ratesByAge[age][DISEASES.length - 1]);
    for (let product = this.random(); product > limit; product *= this.random()) {
      this.add(diseases, this.drawDisease(age));
    }
    return diseases;
  }

  private drawDisease(age: number): number {
    const rates = this.ratesByAge[age];
    return firstAbove(rates, this.random() * rates[rates.length - 1]);
  }

  private add(diseases: number[], disease: number): void {
    if (diseases.includes(disease) || (DISEASES[disease].sex ?? this.sex) !== this.sex) return;
    diseases.push(disease);
    this.addEffects(diseases, TOGETHER[disease]);
  }

  private addEffects(diseases: number[], effects: Effects[number]): void {
    for (const { disease, risk } of effects) if (this.random() < risk) this.add(diseases, disease);
  }

  /** Enters the disease in the history, the first time. */
  private codeOf(disease: number): string {
    const known = this.history.indexOf(disease);
    if (known >= 0) return this.codes[known];
    const { codes } = DISEASES[disease];
    const code = codes[Math.floor(this.random() ** 2 * codes.length)];
    this.history.push(disease);
    this.codes.push(code);
    return code;
  }
}

function simulatePatient(random: Random, sex: SyntheticPatient["sex"], ratesByAge: Float64Array[]): SyntheticPatient {
  const life = new Life(random, sex, ratesByAge);
  const firstAge = random() < 0.1 ? 16 * random() ** 1.5 : 16 + 38 * (random() ** 0.8 + random() ** 0.8);
  for (let step = PAST_STEPS; step > 0; step--) {
    if (firstAge >= step * PAST_STEP_YEARS) life.passUnseen(Math.floor(firstAge - step * PAST_STEP_YEARS));
  }
  const firstDay = FIRST_DAY + Math.floor(random() ** 3 * (LAST_DAY - FIRST_DAY));
  const yearsUntil = (rate: number): number => -Math.log(1 - random()) / rate;
  const lastDay = Math.min(LAST_DAY, firstDay + DAYS_A_YEAR * yearsUntil(DEPARTURES));
  const visits: SyntheticVisit[] = [];
  for (let time = firstDay; time <= lastDay;) {
    const age = Math.min(OLDEST_AGE, Math.floor(firstAge + (time - firstDay) / DAYS_A_YEAR));
    const waits = Object.entries(life.hazards(age)).map(([cause, rate]) => ({ cause, years: yearsUntil(rate) }));
    const { cause, years } = waits.reduce((soonest, each) => (each.years < soonest.years ? each : soonest));
    // The rates are worked out anew at least once a year.
    time += DAYS_A_YEAR * Math.min(1, years);
    if (years > 1 || time > lastDay) continue;
    const day = Math.floor(time);
    if (cause === "death") return { sex, visits, deathDay: day };
    const reasons = life.fallIll(cause as "background" | "planted" | "chronic", age);
    if (reasons.length === 0) continue;
    const visit = life.visit(day, age, reasons, visits.length === 0);
    visits.push(visit);
    if (visit.outcome === "died") return { sex, visits, deathDay: day + Math.floor(random() * 12) };
    time++;
  }
  return { sex, visits };
}

/** An endless line of patients. The same seed gives the same line, so a small hospital is the start of a larger one. */
export function* syntheticPatients(seed: number): Generator<SyntheticPatient, never> {
  const random = seededRandom(seed);
  const ratesOf = (sex: SyntheticPatient["sex"]): Float64Array[] =>
    Array.from({ length: OLDEST_AGE + 1 }, (_, age) => cumulativeRates(age, sex));
  const rates = { female: ratesOf("female"), male: ratesOf("male") };
  for (;;) {
    const sex = random() < 0.53 ? "female" : "male";
    const patient = simulatePatient(random, sex, rates[sex]);
    if (patient.visits.length > 0) yield patient;
  }
}
