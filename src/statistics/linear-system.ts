/** Solves `matrix` × x = `values` for a symmetric, positive definite matrix given by rows. NaN if it is singular. */
export function solve(matrix: ArrayLike<number>, values: ArrayLike<number>): Float64Array {
  const size = values.length;
  const rows = Float64Array.from(matrix);
  const solution = Float64Array.from(values);
  for (let pivot = 0; pivot < size; pivot++) {
    const diagonal = rows[pivot * size + pivot];
    if (!(diagonal > 1e-10 * matrix[pivot * size + pivot])) return solution.fill(Number.NaN);
    for (let row = 0; row < size; row++) {
      if (row === pivot) continue;
      const factor = rows[row * size + pivot] / diagonal;
      for (let column = pivot; column < size; column++)
        rows[row * size + column] -= factor * rows[pivot * size + column];
      solution[row] -= factor * solution[pivot];
    }
  }
  return solution.map((value, row) => value / rows[row * size + row]);
}
