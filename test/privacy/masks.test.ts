import * as fc from "fast-check";
import { expect, test } from "vitest";
import { LIST_LENGTHS } from "../../src/evaluation/evaluation.ts";
import { testDirection } from "../../src/links/direction.ts";
import { publishEvaluation } from "../../src/publish/evaluation.ts";
import { publishLinks } from "../../src/publish/links.ts";
import { strataToMask } from "../../src/publish/masks.ts";

const isSmall = (count) => count >= 1 && count <= 10;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const SEEDED = { seed: 11, numRuns: 500 };

test("one stratum masked beside its total has a second masked too: the smallest", () => {
  expect(strataToMask([[5], [300], [40], [0]])).toEqual([true, false, true, false]);
  expect(strataToMask([[5], [300], [7]])).toEqual([true, false, true]);
  expect(strataToMask([[300], [40]], [343])).toEqual([false, true]);
  expect(strataToMask([[300], [40]])).toEqual([false, false]);
});

test("no shown stratum, and nothing that the total leaves over, has a small cell", async () => {
  const cells = fc.array(fc.nat(40), { minLength: 3, maxLength: 3 });
  await fc.assert(
    fc.property(fc.array(cells, { maxLength: 6 }), cells, (strata, unknown) => {
      const totals = unknown.map((rest, cell) => rest + sum(strata.map((each) => each[cell])));
      fc.pre(!totals.some(isSmall));
      const masked = strataToMask(strata, totals);
      const shown = strata.filter((_, stratum) => !masked[stratum]);
      const leftOver = totals.map((total, cell) => total - sum(shown.map((each) => each[cell])));
      expect([...shown.flat(), ...leftOver].filter(isSmall)).toEqual([]);
    }),
    SEEDED,
  );
});

const linkOf = (count, rest, unexposedCount, unexposedRest, reverseCount) => ({
  from: "A",
  to: "B",
  count,
  exposed: count + rest,
  unexposedCount,
  unexposed: unexposedCount + unexposedRest,
  reverseCount,
  ...testDirection(count, reverseCount),
});
const published = (link) => publishLinks({ links: [link], adjustments: [], tested: 1 }, () => true).links;

test("a link is kept exactly when no cell of its table is small", async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(40), { minLength: 4, maxLength: 4 }), (cells) => {
      expect(published(linkOf(...cells, 0))).toHaveLength(cells.some(isSmall) ? 0 : 1);
    }),
    SEEDED,
  );
});

test("a link looks the same whichever small number its reverse count is", () => {
  for (let count = 11; count < 40; count++) {
    const [first, ...others] = Array.from({ length: 10 }, (_, i) => published(linkOf(count, 50, 50, 500, i + 1)));
    expect(first).toMatchObject([
      { reverseCount: null, directionP: null, direction: count > 22 ? "forward" : "unclear" },
    ]);
    for (const other of others) expect(other).toEqual(first);
  }
});

function resultOf(groups) {
  const [hits, cases] = [sum(groups.map(([hit]) => hit)), sum(groups.flat())];
  const hitRate = Object.fromEntries(LIST_LENGTHS.map((length) => [length, { value: hits / cases }]));
  const bins = groups.map(([hit, miss]) => ({ predicted: 0.5, observed: hit / (hit + miss), size: hit + miss }));
  return {
    cases,
    hitRate,
    coverage: hits / cases,
    recall: { 10: hits / cases, any: hits / cases },
    meanListLength: hits / cases,
    baselineAtSameLength: hits / cases,
    calibration: { error: 0, bins },
  };
}

test("an evaluation reveals no small number of cases, hits or misses, in a subgroup, a remainder or a bin", async () => {
  const group = fc.tuple(fc.nat(60), fc.nat(60)).filter((cells) => sum(cells) > 0);
  await fc.assert(
    fc.property(fc.array(group, { minLength: 2, maxLength: 6 }), (groups) => {
      const { cases, ...overall } = resultOf(groups);
      fc.pre(cases > 10);
      const subgroups = groups.slice(1).map((each, i) => ({ by: "age", group: String(i), ...resultOf([each]) }));
      const methods = [{ name: "backoff", ...overall, subgroups }];
      const weightEffects = [{ weighted: "backoff", unweighted: "backoff-unweighted" }];
      const evaluation = publishEvaluation({ cases, histories: cases + 3, split: {}, methods, weightEffects });
      const [method] = evaluation.methods;
      const cellsOf = (share, size) => [Math.round(share * size), size - Math.round(share * size)];
      const revealed = [
        ...method.subgroups.map((each) => each.cases),
        cases - sum(method.subgroups.map((each) => each.cases)),
      ];
      for (const shareOf of [
        (each) => each.hitRate[5]?.value ?? null,
        (each) => each.coverage,
        (each) => each.recall[10],
        (each) => each.meanListLength,
      ]) {
        const shown = method.subgroups
          .filter((each) => shareOf(each) !== null)
          .map((each) => cellsOf(shareOf(each), each.cases));
        const totals = shareOf(method) === null ? [] : cellsOf(shareOf(method), cases);
        revealed.push(
          ...shown.flat(),
          ...totals,
          ...totals.map((total, cell) => total - sum(shown.map((each) => each[cell]))),
        );
      }
      for (const { calibration } of [method, ...method.subgroups]) {
        revealed.push(...calibration.bins.flatMap(({ observed, size }) => cellsOf(observed, size)));
      }
      expect(revealed.filter(isSmall)).toEqual([]);
      expect(evaluation.histories).toBeNull();
      const isShown = !cellsOf(overall.coverage, cases).some(isSmall);
      const kept = [
        method.hitRate[5],
        method.baselineAtSameLength,
        evaluation.weightEffects[0],
        method.calibration.bins[0],
      ];
      expect(kept.map((each) => each !== null && each !== undefined)).toEqual([isShown, isShown, isShown, isShown]);
    }),
    SEEDED,
  );
});
