import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/support/random.ts";
import { crossValidate, trialWinner, tryHiddenSizes } from "../../src/weights/assessment.ts";
import { classOfShare, isClear, PUBLISHED_CUTS, quantileCuts, roundedClass } from "../../src/weights/classes.ts";
import { Network } from "../../src/weights/network.ts";
import { train } from "../../src/weights/training.ts";

/** Random points, each with the class that `classOf` gives it. */
function examplesOf(count, classOf) {
  const random = seededRandom(5);
  const inputs = Float64Array.from({ length: 3 * count }, () => 4 * random() - 2);
  const items = Int32Array.from({ length: count }, (_, item) => item);
  return { inputs, items, classes: Int8Array.from(items, (item) => classOf(inputs.subarray(3 * item), random)) };
}

const bySigns = ([x, y]) => 2 * Number(x > 0) + Number(y > 0);
const eachAlone = ({ items }) => Float64Array.from(items);
const SETTINGS = { hiddenSize: 7, seed: 1 };

describe("the network", () => {
  test("back-propagation gives the gradient that finite differences do", async () => {
    await fc.assert(
      fc.property(fc.integer({ min: 1, max: 12 }), fc.nat(3), fc.nat(), (hiddenSize, target, seed) => {
        const random = seededRandom(seed);
        const network = new Network(hiddenSize, random);
        const inputs = Float64Array.from({ length: 6 }, () => 4 * random() - 2);
        network.backPropagate(inputs, 1, target);
        for (const [index, slope] of network.gradient.slice().entries()) {
          const value = network.parameters[index];
          const [above, below] = [1e-5, -1e-5].map((shift) => {
            network.parameters[index] = value + shift;
            return network.backPropagate(inputs, 1, target);
          });
          network.parameters[index] = value;
          expect(slope).toBeCloseTo((above - below) / 2e-5, 8);
        }
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  test("learns classes that no straight line separates", () => {
    const examples = examplesOf(300, ([x, y]) => (x * y > 0 ? 3 : 0));
    const { network } = train(examples, SETTINGS);
    const right = examples.items.filter(
      (item) => roundedClass(network.run(examples.inputs, item)) === examples.classes[item],
    );
    expect(right.length).toBeGreaterThan(270);
  });

  test("a seed repeats a run, and another seed does not", () => {
    const examples = examplesOf(50, bySigns);
    const [first, again, other] = [1, 1, 2].map((seed) => train(examples, { hiddenSize: 7, seed }).network.parameters);
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
  });
});

describe("its assessment", () => {
  test("cross-validation is far above the baseline where the inputs tell the class", async () => {
    const examples = examplesOf(200, bySigns);
    const result = await crossValidate(examples, eachAlone(examples), SETTINGS, {});
    expect(result.accuracy).toBeGreaterThan(0.9);
    expect(result.baselineAccuracy).toBeLessThan(0.35);
  });

  test("and near chance where they do not", async () => {
    const examples = examplesOf(200, (_, random) => Math.floor(4 * random()));
    expect((await crossValidate(examples, eachAlone(examples), SETTINGS, {})).accuracy).toBeLessThan(0.35);
  });

  test("codes of one category are held out together, so that memory does not pass for skill", async () => {
    const few = examplesOf(15, (_, random) => Math.floor(4 * random()));
    const items = Int32Array.from({ length: 150 }, (_, item) => item);
    const copies = {
      items,
      inputs: Float64Array.from({ length: 450 }, (_, index) => few.inputs[index % 45]),
      classes: Int8Array.from(items, (item) => few.classes[item % 15]),
    };
    const families = Float64Array.from(items, (item) => item % 15);
    expect((await crossValidate(copies, eachAlone(copies), SETTINGS, {})).accuracy).toBeGreaterThan(0.85);
    expect((await crossValidate(copies, families, SETTINGS, {})).accuracy).toBeLessThan(0.5);
  });

  test("the trial counts each size's epochs to one error, and the fewest win", async () => {
    const examples = examplesOf(100, bySigns);
    const trial = await tryHiddenSizes(examples, 1, {});
    const curves = trial.map(({ hiddenSize }) => train(examples, { hiddenSize, seed: 1 }).errors);
    const reached = trial.map(({ epochs }, index) => curves[index][epochs - 1]);
    const notYet = trial.map(({ epochs }, index) => curves[index][epochs - 2]);
    expect(Math.max(...reached)).toBeLessThan(Math.min(...notYet));
    expect(trialWinner([5, 3, 3].map((epochs, index) => ({ hiddenSize: index + 6, epochs, error: 0 })))).toBe(7);
  });
});

describe("classes", () => {
  test("a share exactly on a published cut is in the lower class", () => {
    const classes = [0, 11, 12, 22, 23, 33, 34].map((lists) => classOfShare(lists / 500, PUBLISHED_CUTS));
    expect(classes).toEqual([0, 0, 1, 1, 2, 2, 3]);
  });

  test("without ties the learned cuts are the quartiles", () => {
    expect(quantileCuts(Float64Array.of(8, 7, 6, 5, 4, 3, 2, 1))).toEqual([2, 4, 6]);
  });

  test("equal shares stay together and leave no class empty", () => {
    const shares = Float64Array.of(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3);
    expect(Array.from(shares.slice(9), (share) => classOfShare(share, quantileCuts(shares)))).toEqual([0, 1, 2, 3]);
    expect(classOfShare(0.5, quantileCuts(Float64Array.of(0.5, 0.5)))).toBe(0);
  });

  test("an output between 0.3 and 0.7 is no prediction", () => {
    const outputs = [Float64Array.of(0.3, 0.7), Float64Array.of(0.31, 1), Float64Array.of(0, 0.69)];
    expect(outputs.map(isClear)).toEqual([true, false, false]);
    expect(roundedClass(Float64Array.of(0.9, 0.1))).toBe(2);
  });
});
