import { expect, test } from "vitest";
import { auroc, outcomesInTop } from "../../src/statistics/discrimination.ts";
import { seededRandom } from "../../src/support/random.ts";

test("the AUROC is the share of pairs in the right order, with ties as halves", () => {
  const random = seededRandom(1);
  const scores = Float64Array.from({ length: 300 }, () => Math.floor(12 * random()))
    .sort()
    .reverse();
  const happened = Uint8Array.from(scores, (score) => Number(random() < score / 20));
  const [cases, others] = [1, 0].map((kind) => scores.filter((_, i) => happened[i] === kind));
  const pairs = Array.from(cases).flatMap((a) => Array.from(others, (b) => (Math.sign(a - b) + 1) / 2));
  const ranked = { scores, happened, patients: Int32Array.from(scores.keys()) };
  const area = auroc(ranked);
  expect(area.value).toBeCloseTo(pairs.reduce((sum, each) => sum + each) / pairs.length, 12);
  expect(outcomesInTop(ranked)[300]).toBeCloseTo(cases.length, 9);

  const twice = (values) => values.constructor.from([...values].flatMap((value) => [value, value]));
  const repeated = auroc({ scores: twice(scores), happened: twice(happened), patients: twice(ranked.patients) });
  expect(repeated.low).toBeCloseTo(area.low, 12);
});
