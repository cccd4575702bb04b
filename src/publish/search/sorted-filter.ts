import { sortOrder } from "../../support/sort-order.ts";

export type RowTest = (row: number) => boolean;

/** Gives the rows that pass every test, in order. */
export type SortedFilter<Column> = (tests: RowTest[], sort: Column, ascending?: boolean) => Int32Array;

function strikeOut(isOut: Uint8Array, passes: RowTest): void {
  for (let row = 0; row < isOut.length; row++) if (isOut[row] === 0 && !passes(row)) isOut[row] = 1;
}

function remaining(order: Int32Array, isOut: Uint8Array): Int32Array {
  const rows = new Int32Array(order.length);
  let size = 0;
  for (let i = 0; i < order.length; i++) if (isOut[order[i]] === 0) rows[size++] = order[i];
  return rows.subarray(0, size);
}

/** Each order is worked out once. Rows are tested as they lie in memory, which is far faster than in that order. */
export function createSortedFilter<Column extends string>(
  valuesOf: (column: Column) => ArrayLike<number>,
): SortedFilter<Column> {
  const orders = new Map<string, Int32Array>();
  return (tests, sort, ascending) => {
    const direction = ascending ? "ascending" : "descending";
    const order = orders.get(`${sort} ${direction}`) ?? sortOrder(valuesOf(sort), direction);
    orders.set(`${sort} ${direction}`, order);
    const isOut = new Uint8Array(order.length);
    for (const test of tests) strikeOut(isOut, test);
    return remaining(order, isOut);
  };
}
