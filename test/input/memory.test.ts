import { expect, it } from "vitest";
import { foreseeReading } from "../../src/input/scan/memory-needs.ts";
import { parseValue } from "../../src/options/parse.ts";
import { SIZE } from "../../src/options/values.ts";
import { checkFits } from "../../src/support/memory.ts";
import { checkpoint } from "../../src/support/task.ts";

const inUse = () => process.memoryUsage.rss();
const extentOf = (diagnoses: number) => ({ diagnoses, records: diagnoses / 4, bytes: 7 * diagnoses });

it("reads a limit in decimal or binary units, and refuses one without a unit", () => {
  const bytes = (size) => parseValue("The limit", SIZE, size);
  expect(["512MB", "0.5 gib", "1g", 1000].map(bytes)).toEqual([512e6, 2 ** 29, 1e9, 1000]);
  expect(() => bytes("4")).toThrow("such as 4GB");
});

it("refuses a table from its first rows, where the whole will not fit", () => {
  const foresee = () => foreseeReading(extentOf(0), inUse() + 3e8);
  expect(() => foresee()(extentOf(4e6), 0.04)).toThrow(/needs at least \d\.\d GB.*Raise memoryLimit/);
  expect(() => foresee()(extentOf(4e6), 0.5)).not.toThrow();
});

it("foresees nothing from a share that is unknown or stale", () => {
  const foresee = foreseeReading(extentOf(0), inUse() + 3e8);
  expect(() => {
    foresee(extentOf(3e5), 0);
    foresee(extentOf(4e5), 0.04);
    foresee(extentOf(4e6), 0.04);
  }).not.toThrow();
});

it("collects garbage before it refuses", () => {
  const limit = inUse() + 2e8;
  const held = [];
  // In a call of its own, so that no register of this function keeps the array alive.
  (() => held.push(new Uint8Array(1.5e8).fill(1)))();
  expect(() => checkFits("This", 1e8, "do less", limit)).toThrow(/^This needs at least .*, or do less\.$/);
  held.length = 0;
  expect(() => checkFits("This", 1e8, "do less", limit)).not.toThrow();
});

it("stops a stage that has outgrown the limit", () =>
  expect(checkpoint({ memoryLimit: 1e6 }, "Counting")).rejects.toThrow(/^Counting ran out of memory.*Raise/));
