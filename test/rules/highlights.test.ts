import { expect, it } from "vitest";
import { mine } from "../../src/api/mine.ts";
import { syntheticRecords } from "../../src/api/synthetic.ts";

const records = syntheticRecords({ patients: 1500 });

it.each([{ pairs: true }, { minCount: 20, statistics: true }])(
  "the few rules that are shown keep the q-values that they have among all, with %j",
  async (options) => {
    const qValuesOf = async (show?: number) => {
      const rules = await mine(records, { ...options, weights: "none", show });
      return Object.fromEntries([...rules].map((rule) => [`${rule.antecedent} → ${rule.consequent}`, rule.q_value]));
    };
    const [all, shown] = [await qValuesOf(), await qValuesOf(10)];
    expect(Object.keys(shown)).toHaveLength(10);
    expect(all).toMatchObject(shown);
  },
);

it("diseases that avoid each other are shown last, however surprising", async () => {
  const baskets = { a: 400, b: 400, "a;b": 100, "c;d": 12, c: 4, d: 4 };
  const rows = Object.entries(baskets).flatMap(([code, copies]) => Array.from({ length: copies }, () => ({ code })));
  const shown = [...(await mine(rows, { weights: "none", show: 4 }))];
  expect(shown.map(({ lift }) => lift > 1)).toEqual([true, false]);
});
