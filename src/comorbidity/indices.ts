import { tableAt } from "../codes/shipped-tables.ts";
import { entriesOf } from "../codes/table.ts";

export const INDICES = ["charlson", "elixhauser"] as const;
export type Index = (typeof INDICES)[number];

/** A condition of Charlson's or Elixhauser's index, as Quan and others coded them (Med Care 2005;43:1130). */
export interface Condition {
  index: Index;
  label: string;
  /** Charlson's of 1987, or van Walraven's of 2009. */
  weight: number;
  /** For Charlson's conditions, Quan's weight of 2011. */
  laterWeight: number;
  /** The place of the graver form, beside which it is not scored; or -1. */
  graver: number;
}

export function conditions(): Condition[] {
  const rows = entriesOf(tableAt("codes/index-weights.tsv")).map(([, row]) => row.split(" "));
  return rows.map(([index, label, weight, laterWeight, graver]) => ({
    index: index as Index,
    label,
    weight: Number(weight),
    laterWeight: Number(laterWeight),
    graver: rows.findIndex((other) => other[0] === index && other[1] === graver),
  }));
}
