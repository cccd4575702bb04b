/** The index of the first of the ascending values that is at least `value`. */
function firstAtLeast(sorted: Float64Array, value: number): number {
  let low = 0;
  for (let high = sorted.length - 1; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Benjamini-Hochberg q-values, in the order of the p-values. `familySize` counts every hypothesis that could have been
 * listed; those that were not are taken to have p = 1, which can only make a q too large. NaN stays NaN.
 */
export function benjaminiHochberg(pValues: ArrayLike<number>, familySize: number = pValues.length): Float64Array {
  const qValues = new Float64Array(pValues);
  const sorted = qValues.slice().sort();
  const family = Math.min(Math.max(familySize, sorted.length), Number.MAX_VALUE);
  const qByRank = new Float64Array(sorted.length);
  for (let rank = sorted.length, least = 1; rank > 0; rank--) {
    const q = (sorted[rank - 1] * family) / rank;
    if (q < least) least = q;
    qByRank[rank - 1] = least;
  }
  for (let i = 0; i < qValues.length; i++) {
    if (!Number.isNaN(qValues[i])) qValues[i] = qByRank[firstAtLeast(sorted, qValues[i])];
  }
  return qValues;
}
