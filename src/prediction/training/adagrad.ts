import { addScaled } from "../vectors.ts";

/** Gradient descent on a table of numbers. Each one's steps shrink as its squared gradients add up (AdaGrad). */
export class NumberDescent {
  private readonly values: Float64Array;
  private readonly squares: Float64Array;
  private readonly rate: number;

  constructor(values: Float64Array, rate: number) {
    this.values = values;
    this.squares = new Float64Array(values.length).fill(1);
    this.rate = rate;
  }

  step(at: number, gradient: number, learningRate: number): void {
    this.squares[at] += gradient * gradient;
    this.values[at] -= (learningRate * this.rate * gradient) / Math.sqrt(this.squares[at]);
  }
}

/** Where the sums of a row begin: it keeps the first few examples of a rare disease from deciding everything. */
const FIRST_ROW_SQUARES = 0.1;

/** The same on rows of factors, with one sum a row, which is several times cheaper and learns as well. */
export class RowDescent {
  private readonly values: Float64Array;
  private readonly squares: Float64Array;
  private readonly rate: number;

  constructor(values: Float64Array, factors: number, rate: number) {
    this.values = values;
    this.squares = new Float64Array(values.length / factors).fill(FIRST_ROW_SQUARES);
    this.rate = rate;
  }

  /** For a gradient of `scale` × a vector with that mean square: the multiple of the vector to take from the row. */
  stepSize(row: number, scale: number, meanSquare: number, learningRate: number): number {
    this.squares[row] += scale * scale * meanSquare;
    return (learningRate * this.rate * scale) / Math.sqrt(this.squares[row]);
  }

  step(row: number, scale: number, vector: Float64Array, meanSquare: number, learningRate: number): void {
    addScaled(
      this.values,
      row * vector.length,
      -this.stepSize(row, scale, meanSquare, learningRate),
      vector,
      0,
      vector.length,
    );
  }
}
