import { bandOf } from "../cohort/strata.ts";
import { startsOfRuns } from "../support/typed-arrays.ts";
import { JUST_NOW, LATELY, type Moment, RECENT_VISITS, setTimings, TIMING_LEVELS } from "./timing.ts";
import type { Question } from "./types.ts";

/** The ages at which a band begins. The band after the last stands for any age. */
export const AGE_CUTS: readonly number[] = [1, 5, 15, 25, 35, 45, 55, 65, 75, 85];
export const ANY_AGE = AGE_CUTS.length + 1;
const SEXES = 3;

/** Each age band with each sex, "any" included, has a baseline of its own. */
export const GROUPS = (ANY_AGE + 1) * SEXES;

export function ageBand(age: number): number {
  return Number.isNaN(age) ? ANY_AGE : bandOf(age, AGE_CUTS);
}

export function groupOf(band: number, sex: number): number {
  return band * SEXES + sex;
}

const SIZE_CUTS = [2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30, 50];
const SIZE_BANDS = Uint8Array.from({ length: 51 }, (_, size) => bandOf(size, SIZE_CUTS));

function sizeBand(size: number): number {
  return SIZE_BANDS[Math.min(size, SIZE_BANDS.length - 1)];
}

/** The bands of the number of diseases that are new at the latest visit. */
const NOVELTY_CUTS = [1, 2, 4, 7];
const NOVELTIES = NOVELTY_CUTS.length + 1;

/**
 * A history's circumstances are its age band, its sex, its numbers of diseases, visits and latest diagnoses, and its
 * age, sex and novelty together: the more that a visit has shown, the less is left for age and sex to tell.
 */
const FIRST_SEX = ANY_AGE + 1;
const FIRST_SIZE = FIRST_SEX + SEXES;
const FIRST_VISITS = FIRST_SIZE + SIZE_CUTS.length + 1;
const FIRST_LISTED = FIRST_VISITS + SIZE_CUTS.length + 1;
const FIRST_JOINT = FIRST_LISTED + SIZE_CUTS.length + 1;
const UNTIMED = 6;
/** For a period, the timings are circumstances too. This is where the levels of each begin, and where the last end. */
export const TIMING_STARTS = startsOfRuns(Int32Array.from(TIMING_LEVELS)).map(
  (start) => FIRST_JOINT + GROUPS * NOVELTIES + start,
);

export function circumstanceCount({ target }: Question): number {
  return TIMING_STARTS[target === "period" ? TIMING_LEVELS.length : 0];
}

/** Every disease has the PLAIN coefficients, and those of at most one other role on top. */
export const PLAIN = 0;
const NOT_IN_LATEST_VISIT = 1;
const MAIN = 2;
/** For the same visit: the only diagnosis known so far, and the last of several. */
const ALONE = 3;
const LISTED_LAST = 4;
/** For a later visit: recorded at the latest and before it. A predictor has one target, so the number is free. */
const RECURRING = 3;
/** For a period: recorded once and not lately, several times and lately, and several times but not lately. */
const FORMER = 1;
const ACTIVE = 3;
const LAPSED = 4;
export const ROLES = 5;

/** Diseases of one patient say much the same, so each counts for less in a long history. */
const CROWDING = 0.4;

const REPEAT_SCALES = Float64Array.from({ length: RECENT_VISITS + 1 }, (_, repeats) => Math.log(repeats));

/** A history as the predictor sees it. Training and prediction each refill one, so they cannot come to differ. */
export class Features {
  size = 0;
  group = 0;
  readonly circumstances: Int32Array;
  /** The first `size` entries: each disease, its role, and the factor on that role's coefficients. */
  readonly diseases: Int32Array;
  readonly roles: Uint8Array;
  readonly roleScales: Float64Array;
  /** The factor on the PLAIN coefficients: on those of the shared factors, and on a rule's own. */
  scale = 1;
  ruleScale = 1;
  /** By disease: its place in `diseases` plus 1, or 0 if the patient does not have it. */
  readonly places: Int32Array;
  /** How many of the diseases came before the latest visit. They are the first. */
  private earlier = 0;
  private readonly ranked: boolean;
  private readonly inStay: boolean;
  private readonly timings: Int32Array;
  /** By place: the recent visits that recorded it, and the days since the last of them. */
  private readonly repeats: Int32Array;
  private readonly daysAgo: Int32Array;

  constructor(diseaseCount: number, { ranked, question }: { ranked: boolean; question: Question }) {
    this.circumstances = new Int32Array(UNTIMED + (question.target === "period" ? TIMING_LEVELS.length : 0));
    this.timings = this.circumstances.subarray(UNTIMED);
    this.repeats = new Int32Array(diseaseCount);
    this.daysAgo = new Int32Array(diseaseCount);
    this.diseases = new Int32Array(diseaseCount);
    this.roles = new Uint8Array(diseaseCount);
    this.roleScales = new Float64Array(diseaseCount);
    this.places = new Int32Array(diseaseCount);
    this.ranked = ranked;
    this.inStay = question.target === "same-visit";
  }

  /**
   * Starts a new history with these diseases, of which those from `newest` on are the latest visit's. Here and below,
   * -1 is a code that the predictor does not know.
   */
  setDiseases(diseases: ArrayLike<number>, start: number, newest: number, end: number): void {
    for (let i = 0; i < this.size; i++) this.places[this.diseases[i]] = 0;
    this.size = 0;
    this.earlier = 0;
    for (let i = start; i < end; i++) {
      const disease = diseases[i];
      if (disease < 0 || this.places[disease] > 0) continue;
      this.diseases[this.size] = disease;
      this.places[disease] = ++this.size;
      if (i < newest) this.earlier = this.size;
    }
    this.scale = this.size ** -CROWDING;
    // A strong link raises a risk over a period as much in a long history as in a short one.
    this.ruleScale = this.timings.length > 0 ? 1 : this.scale;
    for (let i = 0; i < this.size; i++) this.setRole(i, NOT_IN_LATEST_VISIT, this.scale);
    this.circumstances[0] = FIRST_SIZE + sizeBand(this.size);
  }

  /** Says which of them the latest of `visits` listed, in order of rank. */
  setLatestVisit(diseases: ArrayLike<number>, start: number, end: number, visits: number): void {
    let listed = 0;
    let main = -1;
    let last = -1;
    for (let i = start; i < end; i++) {
      const place = diseases[i] < 0 ? -1 : this.places[diseases[i]] - 1;
      if (place < 0 || this.roles[place] !== NOT_IN_LATEST_VISIT) continue;
      listed++;
      const recurs = !this.inStay && place < this.earlier;
      this.setRole(place, recurs ? RECURRING : PLAIN, recurs ? this.scale : 0);
      if (i === start) main = place;
      else last = place;
    }
    // Within a stay, the main diagnosis says less of what is left as more of the others are known.
    if (this.ranked && main >= 0) this.setRole(main, MAIN, this.inStay ? 1 / Math.sqrt(listed) : 1);
    if (this.inStay && main >= 0 && last < 0) this.setRole(main, ALONE, 1);
    if (this.inStay && this.ranked && last >= 0) this.setRole(last, LISTED_LAST, 1);
    this.circumstances[1] = FIRST_VISITS + sizeBand(visits);
    this.circumstances[2] = FIRST_LISTED + sizeBand(listed);
  }

  /** For a period, in place of `setLatestVisit`: says how often and how lately each was recorded. */
  setMoment(moment: Moment, visits: number): void {
    const { table, first, end, day } = moment;
    const { visitStarts, diagnoses, days } = table;
    const { repeats, daysAgo, places } = this;
    for (let place = 0; place < this.size; place++) repeats[place] = 0;
    let listed = 0;
    for (let visit = Math.max(first, end - RECENT_VISITS); visit < end; visit++) {
      const ago = days ? day - days[visit] : visit === end - 1 ? 0 : LATELY + 1;
      listed = 0;
      for (let i = visitStarts[visit]; i < visitStarts[visit + 1]; i++) {
        const place = diagnoses[i] < 0 ? -1 : places[diagnoses[i]] - 1;
        if (place < 0) continue;
        repeats[place]++;
        daysAgo[place] = ago;
        listed++;
      }
    }
    for (let place = 0; place < this.size; place++) {
      const isLate = repeats[place] > 0 && daysAgo[place] <= LATELY;
      if (repeats[place] > 1)
        this.setRole(
          place,
          isLate ? ACTIVE : LAPSED,
          this.scale * REPEAT_SCALES[Math.min(repeats[place], RECENT_VISITS)],
        );
      else this.setRole(place, isLate ? PLAIN : FORMER, isLate ? 0 : this.scale);
    }
    const main = this.ranked && end > first ? diagnoses[visitStarts[end - 1]] : -1;
    if (main >= 0 && places[main] > 0 && daysAgo[places[main] - 1] <= JUST_NOW) this.setRole(places[main] - 1, MAIN, 1);
    this.circumstances[1] = FIRST_VISITS + sizeBand(visits);
    this.circumstances[2] = FIRST_LISTED + sizeBand(listed);
    setTimings(moment, this.timings);
    for (let i = 0; i < this.timings.length; i++) this.timings[i] += TIMING_STARTS[i];
  }

  setPatient(band: number, sex: number): void {
    this.group = groupOf(band, sex);
    this.circumstances[3] = band;
    this.circumstances[4] = FIRST_SEX + sex;
    this.circumstances[5] = FIRST_JOINT + this.group * NOVELTIES + bandOf(this.size - this.earlier, NOVELTY_CUTS);
  }

  private setRole(place: number, role: number, scale: number): void {
    this.roles[place] = role;
    this.roleScales[place] = scale;
  }
}
