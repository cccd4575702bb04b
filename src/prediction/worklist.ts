import { sortOrder } from "../support/sort-order.ts";
import { gather, withRoom } from "../support/typed-arrays.ts";

const LEAST_ROOM = 1024;

/** The patients most at risk of one disease. It holds at most twice its length, however many are offered. */
export class Worklist {
  private readonly length: number;
  private patients: Int32Array = new Int32Array(0);
  private scores: Float64Array = new Float64Array(0);
  private baselines: Float64Array = new Float64Array(0);
  private size = 0;
  private bar = Number.NEGATIVE_INFINITY;

  constructor(length: number) {
    this.length = length;
  }

  /** Of equals, the one offered first stays ahead. */
  offer(patient: number, score: number, baseline: number): void {
    if (score <= this.bar) return;
    this.patients = withRoom(this.patients, this.size + 1);
    this.scores = withRoom(this.scores, this.size + 1);
    this.baselines = withRoom(this.baselines, this.size + 1);
    this.patients[this.size] = patient;
    this.baselines[this.size] = baseline;
    this.scores[this.size++] = score;
    if (this.size >= Math.max(LEAST_ROOM, 2 * this.length)) this.trim();
  }

  /** Highest first. */
  *entries(): Generator<{ patient: number; score: number; baseline: number }> {
    this.trim();
    for (let i = 0; i < this.size; i++)
      yield { patient: this.patients[i], score: this.scores[i], baseline: this.baselines[i] };
  }

  private trim(): void {
    const order = sortOrder(this.scores.subarray(0, this.size), "descending").subarray(
      0,
      Math.min(this.size, this.length),
    );
    this.patients = gather(this.patients, order);
    this.scores = gather(this.scores, order);
    this.baselines = gather(this.baselines, order);
    this.size = order.length;
    if (this.size === this.length) this.bar = this.scores[this.size - 1];
  }
}
