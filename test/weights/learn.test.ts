import { describe, expect, test } from "vitest";
import { selectVisits } from "../../src/cohort/select.ts";
import { seededRandom } from "../../src/support/random.ts";
import { featuresOf } from "../../src/weights/features.ts";
import { tallyItems } from "../../src/weights/tallies.ts";
import { cohortOf, cohortOfBaskets } from "../support/cohorts.ts";
import { weighItems } from "../support/stages.ts";
import { cohortWith, weigh } from "./support.ts";

describe("the network's inputs", () => {
  const cohort = cohortOfBaskets([["A00", "I10", "Z99"], ["I10", "Z99"], ["I10"]], "icd10");
  const features = (of) => featuresOf(of.vocabulary, tallyItems(of));

  test("are the place in the list, the share as main diagnosis and the mean place in the visit", () => {
    const { position, importance, order } = features(cohort);
    expect(position[0]).toBe(0);
    expect(position).toEqual(position.toSorted());
    expect([...importance]).toEqual([1, 2 / 3, 0]);
    expect([...order]).toEqual([0, 0.5 / 3, 1]);
  });

  test("an importance column replaces the share, scaled from 0 to 1", () => {
    const importance = Float32Array.of(5, 2, 1, 4, Number.NaN, 3);
    expect([...features({ ...cohort, importance }).importance]).toEqual([1, 0.5, 0]);
  });
});

/** 30 causes, always a visit's main diagnosis, and 30 effects, always last. The knowledge lacks two of each. */
const CAUSES = Array.from({ length: 30 }, (_, index) => `A${index + 10}`);
const EFFECTS = Array.from({ length: 30 }, (_, index) => `N${index + 10}`);
const twoKinds = cohortOfBaskets(
  CAUSES.map((cause, index) => [cause, EFFECTS[index]]),
  "icd10",
);
const knowledge = Object.fromEntries(CAUSES.slice(2).map((cause) => [cause, EFFECTS.slice(2)]));

describe("published weights", () => {
  test("follow the fixed classes", async () => {
    const counts = { I50: 11, N17: 12, N18: 23, R57: 34 };
    const listOf = (index) => Object.keys(counts).filter((code) => index < counts[code]);
    const lists = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`Disease ${index}`, listOf(index)]));
    const cohort = cohortWith([...Object.keys(counts), "Z99"], "icd10");
    const { weight, source, notices } = await weigh(cohort, { weights: "published", knowledge: lists });
    expect(weight).toEqual({ I50: 0.2, N17: 0.4, N18: 0.6, R57: 0.8, Z99: 0 });
    expect(source).toMatchObject({ I50: "knowledge", Z99: "unpredicted" });
    expect(notices).toContain("1 unpredicted, at 0, which can drop them");
  });

  test("the network gives an uncovered disease the class of those like it", async () => {
    const { weight, source, network } = await weigh(twoKinds, { weights: "published", knowledge });
    expect(weight).toMatchObject({ A10: 0.2, A12: 0.2, N10: 0.8, N12: 0.8 });
    expect(source).toMatchObject({ A10: "network", A12: "knowledge", N10: "network", N12: "knowledge" });
    expect(network).toMatchObject({ hiddenSize: 7, examples: 56 });
    expect(network.trial).toBeUndefined();
  });
});

describe("learned weights", () => {
  test("are the default, and cut at quantiles", async () => {
    const cohort = cohortWith(["A00", "B00", "C00", "D00", "Z99"], "icd10");
    const lists = { A00: ["B00", "C00", "D00"], B00: ["C00", "D00"], C00: ["D00"] };
    const { mode, weight } = await weigh(cohort, { knowledge: lists });
    expect([mode, weight]).toEqual(["learned", { A00: 0.2, B00: 0.4, C00: 0.6, D00: 0.8, Z99: 0.2 }]);
  });

  test("assessing the network does not change them", async () => {
    const assessed = await weigh(twoKinds, { knowledge, assessNetwork: true });
    expect(assessed.values).toEqual((await weigh(twoKinds, { knowledge })).values);
    expect(assessed.network.crossValidation.accuracy).toBe(1);
    expect(assessed.network.crossValidation.baselineAccuracy).toBeLessThanOrEqual(0.5);
  });

  test("the trial can choose the hidden size", async () => {
    const { trial, hiddenSize } = (await weigh(twoKinds, { knowledge, hiddenSize: "trial" })).network;
    const fewest = Math.min(...trial.map(({ epochs }) => epochs));
    expect(trial.find((each) => each.hiddenSize === hiddenSize).epochs).toBe(fewest);
  });

  test("without ranks the knowledge still applies, and the notice says why the network does not", async () => {
    const { source, network, notices } = await weigh({ ...twoKinds, ranked: false }, { knowledge });
    expect(source).toMatchObject({ N10: "unpredicted", N12: "knowledge" });
    expect(network).toBeUndefined();
    expect(notices).toContain("ranks");
  });

  test("too little knowledge leaves the data unweighted, and says so", async () => {
    const { mode, values, notices } = await weigh(twoKinds, { knowledge: { A10: ["N10"] } });
    expect([mode, values]).toEqual(["none", undefined]);
    expect(notices).toMatch(/Unweighted.* 2 of the data's 60 diseases/);
  });

  test("nothing is learned from diseases that only other patients have", async () => {
    const half = selectVisits(twoKinds, (visit) => visit < 15);
    const alone = cohortOfBaskets(
      CAUSES.slice(0, 15).map((cause, index) => [cause, EFFECTS[index]]),
      "icd10",
    );
    const [ofHalf, ofAlone] = await Promise.all([half, alone].map((cohort) => weigh(cohort, { knowledge })));
    expect(ofHalf.network).toEqual(ofAlone.network);
    expect(ofHalf.weight).toMatchObject(ofAlone.weight);
  });

  test("the tallies of two halves add up to those of the whole", () => {
    const random = seededRandom(3);
    const cohort = cohortOfBaskets(Array.from({ length: 200 }, () => CAUSES.filter(() => random() < 0.3)));
    cohort.importance = Float32Array.from(cohort.items, random);
    const [even, odd] = [0, 1].map((side) => tallyItems(selectVisits(cohort, (visit) => visit % 2 === side)));
    for (const [name, whole] of Object.entries(tallyItems(cohort))) {
      expect(even[name].map((value, item) => value + odd[name][item])).toEqual(whole);
    }
  });
});

describe("--knowledge links", () => {
  test("weighs free text by the data's own links", async () => {
    const random = seededRandom(2);
    const patients = Array.from({ length: 3000 }, () => {
      const first = ["cough", "rash", "sugar", "pressure"][Math.floor(4 * random())];
      const risk = first === "sugar" || first === "pressure" ? 0.5 : 0.01;
      return { visits: [{ codes: [first] }, { codes: random() < risk ? [first, "kidney"] : [first] }] };
    });
    const { share, weight, source } = await weigh(cohortOf(patients), { knowledge: "links" });
    expect(share).toMatchObject({ kidney: 1, sugar: 0, pressure: 0 });
    expect(weight.kidney).toBeGreaterThan(weight.sugar);
    expect(source.cough).toBe("unpredicted");
  });

  test("is refused for data with no order in time", async () => {
    await expect(weigh(twoKinds, { knowledge: "links" })).rejects.toThrow(/knowledge: "links" needs links/);
  });

  test("is refused where only tallies are at hand", async () => {
    const data = { vocabulary: twoKinds.vocabulary, tallies: () => tallyItems(twoKinds) };
    await expect(weighItems(data, { knowledge: "links" })).rejects.toThrow(/one process/);
  });
});
