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

/** The places of the columns that are neither constant nor determined by those before them. */
export function independentColumns(columns: readonly ArrayLike<number>[]): number[] {
  const rows = columns[0]?.length ?? 0;
  const centred = columns.map((column) => {
    const values = Float64Array.from(column);
    let mean = 0;
    for (let row = 0; row < rows; row++) mean += (values[row] - values[0]) / rows;
    for (let row = rows - 1; row >= 0; row--) values[row] -= values[0] + mean;
    return values;
  });
  const products = centred.map((a, i) =>
    centred.slice(0, i + 1).map((b) => {
      let sum = 0;
      for (let row = 0; row < rows; row++) sum += a[row] * b[row];
      return sum;
    }),
  );
  const kept: number[] = [];
  for (const place of columns.keys()) {
    const tried = [...kept, place];
    const matrix = tried.flatMap((i) => tried.map((j) => products[Math.max(i, j)][Math.min(i, j)]));
    if (!Number.isNaN(solve(matrix, tried)[0])) kept.push(place);
  }
  return kept;
}
