const FURTHEST_INSERTION = 24;

/** Sorts a part of an array. Most runs are a few values, and in order already. */
export function sortRun(
  values: Int32Array,
  first: number,
  end: number,
  compare: (a: number, b: number) => number,
): void {
  for (let i = first + 1; i < end; i++) {
    const value = values[i];
    let place = i;
    for (; place > first && compare(values[place - 1], value) > 0; place--) values[place] = values[place - 1];
    values[place] = value;
    if (i - place > FURTHEST_INSERTION) {
      values.subarray(first, end).sort(compare);
      return;
    }
  }
}
