import { isSmallCount } from "../support/small-counts.ts";

/** Whether a part can be shown beside its whole. */
export function isSafeShare(part: number, whole: number): boolean {
  return !isSmallCount(part) && !isSmallCount(whole - part);
}

const sum = (cells: readonly number[]): number => cells.reduce((total, cell) => total + cell, 0);

/**
 * Which strata to hide, given each one's disjoint cells. Taking the shown strata from the total gives the hidden ones
 * together, so the smallest of the others are hidden too until that remainder has no small cell either.
 * `totalCells` may hold more than the strata do, such as patients of unknown sex.
 */
export function strataToMask(strata: readonly (readonly number[])[], totalCells?: readonly number[]): boolean[] {
  const masked = strata.map((cells) => cells.some(isSmallCount));
  const cellTotal = (cell: number, counts: (stratum: number) => boolean): number =>
    sum(strata.map((cells, stratum) => (counts(stratum) ? cells[cell] : 0)));
  const totals = totalCells ?? strata[0]?.map((_, cell) => cellTotal(cell, () => true)) ?? [];
  for (;;) {
    const revealed = totals.findIndex((total, cell) => isSmallCount(total - cellTotal(cell, (each) => !masked[each])));
    const [next] = [...strata.keys()]
      .filter((stratum) => !masked[stratum] && strata[stratum][revealed] > 0)
      .sort((a, b) => strata[a][revealed] - strata[b][revealed]);
    if (next === undefined) return masked;
    masked[next] = true;
  }
}
