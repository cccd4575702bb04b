import type { Cohort, FollowUp } from "../../cohort/cohort.ts";
import type { Timeline } from "../../cohort/timeline.ts";
import type { Case } from "../cases.ts";
import { JUST_NOW } from "../timing.ts";

/** Short of 1, which says that a period was followed to its end. */
const NEARLY_ALL = 0.999;

/**
 * What share of a period's onsets come in its first days, over all diseases. Follow-up that ends early has seen that
 * share, which just after a visit is well above its share of the days.
 */
export class OnsetShares {
  private readonly days: Int32Array;
  private readonly from: Int32Array;
  private readonly horizon: number;
  /** For cases just after a visit and for the others, by day: the onsets, and the cases whose follow-up ends on it. */
  private readonly onsets: Float64Array[];
  private readonly endings: Float64Array[];
  private expected?: Float64Array[];

  constructor({ days, followUp }: Cohort, horizonDays: number) {
    this.days = days as Int32Array;
    this.from = (followUp as FollowUp).from;
    this.horizon = horizonDays;
    this.onsets = [0, 1].map(() => new Float64Array(horizonDays + 1));
    this.endings = [0, 1].map(() => new Float64Array(horizonDays + 1));
  }

  add({ visits, knownAfter }: Timeline, { step, reached, day = 0, followedDays = 0 }: Case): void {
    const kind = this.kindOf(visits[step], day);
    this.endings[kind][followedDays]++;
    for (let later = step + 1; knownAfter[later - 1] < reached; later++) {
      this.onsets[kind][this.days[visits[later]] - day] += knownAfter[later] - knownAfter[later - 1];
    }
  }

  /** Call once every case has been added. */
  seenIn(followedDays: number, visit: number, day: number): number {
    if (followedDays === this.horizon) return 1;
    this.expected ??= this.onsets.map((onsets, kind) => {
      let [followed, sum] = [this.endings[kind].reduce((all, count) => all + count), 0];
      return onsets.map((count, elapsed) => {
        sum += followed > 0 ? count / followed : sum / elapsed;
        followed -= this.endings[kind][elapsed];
        return sum;
      });
    });
    const expected = this.expected[this.kindOf(visit, day)];
    return Math.min(NEARLY_ALL, expected[followedDays] / expected[this.horizon] || 0);
  }

  private kindOf(visit: number, day: number): number {
    return Number(day - this.from[visit] > JUST_NOW);
  }
}
