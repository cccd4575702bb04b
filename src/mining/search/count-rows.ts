/** Plane p holds bit p of 32 counters, one in each of its bits. */
const planes = new Int32Array(32);

/** The carry of adding three words, bit by bit. */
function carryOf(a: number, b: number, c: number): number {
  return (a & b) | ((a ^ b) & c);
}

/** Adds up the rows with carry-save adders (Harley and Seal), eight at a time, into the first `depth` planes. */
function addRows(rows: Int32Array, from: number, to: number, depth: number): void {
  let ones = 0;
  let twos = 0;
  let fours = 0;
  for (let plane = 3; plane < depth; plane++) planes[plane] = 0;
  for (let i = from; i < to;) {
    let eights = 0;
    for (let half = 0; half < 2; half++) {
      const a = rows[i++];
      const b = rows[i++];
      const firstTwos = carryOf(ones, a, b);
      ones ^= a ^ b;
      const c = rows[i++];
      const d = rows[i++];
      const secondTwos = carryOf(ones, c, d);
      ones ^= c ^ d;
      const newFours = carryOf(twos, firstTwos, secondTwos);
      twos ^= firstTwos ^ secondTwos;
      eights |= fours & newFours;
      fours ^= newFours;
    }
    for (let plane = 3; eights !== 0; plane++) {
      const before = planes[plane];
      planes[plane] = before ^ eights;
      eights &= before;
    }
  }
  planes[0] = ones;
  planes[1] = twos;
  planes[2] = fours;
}

/**
 * For each of the lowest `bits` bits, counts the rows that have it into `counts`, from `first` on. A count that is well
 * under `leastCount` is given as 0. Returns whether any reaches it. The rows are followed by zeros to a multiple of 8.
 */
export function countRows(
  rows: Int32Array,
  from: number,
  to: number,
  bits: number,
  leastCount: number,
  counts: Int32Array,
  first: number,
): boolean {
  const depth = 32 - Math.clz32(to - from);
  addRows(rows, from, to, depth);
  let large = 0;
  for (let plane = 31 - Math.clz32(leastCount | 1); plane < depth; plane++) large |= planes[plane];
  for (let bit = 0; bit < bits; bit++) counts[first + bit] = 0;
  let isReached = false;
  for (let left = ((large << (32 - bits)) >>> (32 - bits)) | 0; left !== 0;) {
    const bit = 31 - Math.clz32(left);
    let count = 0;
    for (let plane = 0; plane < depth; plane++) count |= ((planes[plane] >> bit) & 1) << plane;
    counts[first + bit] = count;
    isReached ||= count >= leastCount;
    left ^= 1 << bit;
  }
  return isReached;
}
