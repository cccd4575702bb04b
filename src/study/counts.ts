import type { Rows } from "./matching.ts";
import type { Count, Sides } from "./study.ts";

/** `side` is what `isExposed` holds on it. */
export function onEachSide<T>(make: (side: number) => T): Sides<T> {
  return { exposed: make(1), comparators: make(0) };
}

export function countRows(
  { isExposed, patients }: Pick<Rows, "isExposed" | "patients">,
  counts: (row: number) => boolean,
): Sides<Count> {
  const sides = [0, 1].map(() => ({ entries: 0, patients: 0 }));
  const lastPatients = [-1, -1];
  for (let row = 0; row < patients.length; row++) {
    if (!counts(row)) continue;
    const side = isExposed[row];
    sides[side].entries++;
    if (lastPatients[side] !== patients[row]) sides[side].patients++;
    lastPatients[side] = patients[row];
  }
  return onEachSide((side) => sides[side]);
}
