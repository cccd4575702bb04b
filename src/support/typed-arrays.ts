export type NumberArray = Uint8Array | Uint16Array | Int32Array | Float32Array | Float64Array;

export function blankLike<T extends NumberArray>(array: T, length: number): T {
  return new (array.constructor as new (length: number) => T)(length);
}

/** `array` itself if it holds `length` values, else a copy with room to spare, for `most` values at most. */
export function withRoom<T extends NumberArray>(array: T, length: number, most = Number.POSITIVE_INFINITY): T {
  if (length <= array.length) return array;
  const larger = blankLike(array, Math.max(length, Math.min(most, array.length * 2)));
  larger.set(array);
  return larger;
}

/** The values at `indexes`, in that order. */
export function gather<T extends NumberArray>(values: T, indexes: Int32Array): T {
  const gathered = blankLike(values, indexes.length);
  for (let i = 0; i < indexes.length; i++) gathered[i] = values[indexes[i]];
  return gathered;
}

/** The numbers below `length` that pass the test, ascending. */
export function indexesWhere(length: number, passes: (index: number) => boolean): Int32Array {
  const indexes = new Int32Array(length);
  let size = 0;
  for (let i = 0; i < length; i++) if (passes(i)) indexes[size++] = i;
  return indexes.subarray(0, size);
}

/** Picks runs out of a flat array: the new starts, and the old position of each value in them. */
export function gatherRuns(starts: Int32Array, runs: Int32Array): { starts: Int32Array; positions: Int32Array } {
  const newStarts = new Int32Array(runs.length + 1);
  for (let i = 0; i < runs.length; i++) newStarts[i + 1] = newStarts[i] + starts[runs[i] + 1] - starts[runs[i]];
  const positions = new Int32Array(newStarts[runs.length]);
  for (let i = 0, next = 0; i < runs.length; i++) {
    for (let position = starts[runs[i]]; position < starts[runs[i] + 1]; position++) positions[next++] = position;
  }
  return { starts: newStarts, positions };
}

/** Zeros that threads can share without a copy. */
export function sharedInts(length: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(length * Int32Array.BYTES_PER_ELEMENT));
}

/** Where each run starts, for runs of these lengths laid end to end; one more entry says where the last ends. */
export function startsOfRuns(lengths: Int32Array): Int32Array {
  const starts = new Int32Array(lengths.length + 1);
  for (let i = 0; i < lengths.length; i++) starts[i + 1] = starts[i] + lengths[i];
  return starts;
}

/** The length of the longest run, given where each starts. */
export function longestRun(starts: Int32Array): number {
  let longest = 0;
  for (let run = 1; run < starts.length; run++) longest = Math.max(longest, starts[run] - starts[run - 1]);
  return longest;
}

/** How often each number below `keyCount` occurs. */
export function tally(keys: Uint8Array | Uint16Array | Int32Array, keyCount: number): Int32Array {
  const counts = new Int32Array(keyCount);
  for (let i = 0; i < keys.length; i++) if (keys[i] >= 0) counts[keys[i]]++;
  return counts;
}

/** The largest of values that are not negative, or 0 if there are none. */
export function largest(values: Int32Array | Float64Array): number {
  let most = 0;
  for (let i = 0; i < values.length; i++) most = Math.max(most, values[i]);
  return most;
}

/** For each number below `keyCount`, how many of the runs of `keys` hold it, however often. */
export function runsHolding(starts: Int32Array, keys: Int32Array, keyCount: number): Int32Array {
  const counts = new Int32Array(keyCount);
  const lastRun = new Int32Array(keyCount).fill(-1);
  for (let run = 0; run + 1 < starts.length; run++) {
    for (let i = starts[run], end = starts[run + 1]; i < end; i++) {
      counts[keys[i]] += +(lastRun[keys[i]] !== run);
      lastRun[keys[i]] = run;
    }
  }
  return counts;
}

/** The lowest and highest value, as printed. NaN is passed over. */
export function extent<T>(values: ArrayLike<number> | undefined, print: (value: number) => T): [T, T] | undefined {
  let [lowest, highest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let i = 0; values && i < values.length; i++) {
    if (values[i] < lowest) lowest = values[i];
    if (values[i] > highest) highest = values[i];
  }
  return lowest <= highest ? [print(lowest), print(highest)] : undefined;
}
