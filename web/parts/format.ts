import type { Maskable } from "../../src/publish/public-model.ts";
import type { Estimate } from "../../src/statistics/normal.ts";
import { withCommas } from "../../src/support/wording.ts";

export const HIDDEN = "hidden";

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const formatCount = (count: Maskable, masked = HIDDEN): string => (count === null ? masked : withCommas(count));

/** An observed share: "42%", "4.2%", "0.042%", and "100%" only for all. */
export function formatShare(share: number): string {
  if (share > 0.995 && share < 1) return ">99%";
  return `${share >= 0.1 || share === 0 ? Math.round(100 * share) : (100 * share).toPrecision(2)}%`;
}

/** "0.853", "3.24", "127", "1,270". */
export function formatRatio(ratio: number, digits = 3): string {
  if (!Number.isFinite(ratio)) return "–";
  const rounded = ratio.toPrecision(digits);
  return ratio >= 1 && rounded.includes("e") ? withCommas(Number(rounded)) : rounded;
}

export const formatWeight = (weight: number): string => String(Number(weight.toPrecision(3)));

export const formatInterval = ({ low, high }: Estimate, format: (limit: number) => string = formatRatio): string =>
  `${format(low)}–${format(high)}`;

/** An item that is a word or a group has no name but its code. */
export const titleOf = ({ code, name }: { code: string; name: string }): string => name || code;

/** "Female", "Age 65–79". */
export function groupTitle({ by, group }: { by: "sex" | "age"; group: string }): string {
  return by === "sex" ? capitalised(group) : `Age ${group.replace("-", "–")}`;
}
