import type { Scores } from "./ranking.ts";
import type { Scorer } from "./scorer.ts";

/** One period's scores, held to those of the periods between it and the default. */
export class BoundedScorer implements Scores {
  readonly own: Scorer;
  readonly ceilings: Float64Array;
  private readonly neighbours: readonly Scorer[];
  private readonly bound: (a: number, b: number) => number;

  constructor(own: Scorer, neighbours: readonly Scorer[] = [], bound: (a: number, b: number) => number = Math.max) {
    this.own = own;
    this.ceilings = own.ceilings;
    this.neighbours = neighbours;
    this.bound = bound;
  }

  prepare(only?: readonly number[]): void {
    const { ceilings } = this;
    this.own.prepare(only);
    for (const neighbour of this.neighbours) {
      neighbour.prepare(only);
      for (let b = 0; b < ceilings.length; b++) ceilings[b] = this.bound(ceilings[b], neighbour.ceilings[b]);
    }
  }

  baseline(disease: number): number {
    return this.own.baseline(disease);
  }

  score(disease: number): number {
    let score = this.own.score(disease);
    for (const neighbour of this.neighbours) score = this.bound(score, neighbour.score(disease));
    return score;
  }
}
