/** Reorders the run so that `rank` holds the value that sorting would put there, with none larger before it. */
function select(values: Int32Array, start: number, end: number, rank: number): void {
  for (let low = start, high = end - 1; low < high;) {
    const pivot = values[rank];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const swapped = values[left];
      values[left++] = values[right];
      values[right--] = swapped;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
}

/** The median of the values from `start` up to `end`, which it reorders. Linear in their number. */
export function median(values: Int32Array, start: number, end: number): number {
  const middle = start + ((end - start) >> 1);
  select(values, start, end, middle);
  if ((end - start) % 2 === 1) return values[middle];
  let below = values[start];
  for (let i = start + 1; i < middle; i++) below = Math.max(below, values[i]);
  return (below + values[middle]) / 2;
}
