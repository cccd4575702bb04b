import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { casesOf } from "../../scripts/results/frozen-tasks.ts";
import { evaluate } from "../../src/api/evaluate.ts";
import { loadCohort } from "../../src/api/load-cohort.ts";
import { patientCount } from "../../src/cohort/cohort.ts";
import { selectVisits } from "../../src/cohort/select.ts";
import { compareMethods } from "../../src/evaluation/compare.ts";
import { fittedMethods } from "../../src/evaluation/methods.ts";
import { sequela } from "../support/command.ts";
import { PUBLIC_DATA, publicFile, scratchFolder } from "../support/files.ts";
import { trainPredictor } from "../support/stages.ts";

const scratch = scratchFolder();

/** By task: the hit rate at 5, in percent, of a neural network that was trained independently of Sequela. */
const REFERENCES = {
  "nhds-2010": { principal: 82.8, "first-three": 78.9 },
  "diabetes-130": { "next-visit": 51.5 },
  "meps-icd9": { "next-visit": 31.4 },
};

describe.skipIf(!PUBLIC_DATA)("the combined prediction", () => {
  it.each(Object.entries(REFERENCES))(
    "on %s matches the neural network, is calibrated, and from 500 patients is about as good as frequency",
    async (folder, tasks) => {
      const split = publicFile(`${folder}/split`);
      const train = await loadCohort(join(split, "train.csv.gz"));
      const { coding } = train.vocabulary;
      const every = Math.ceil(patientCount(train) / 500);
      const few = selectVisits(train, (_visit, patient) => patient % every === 0);
      const [, fromAll] = fittedMethods(coding, await trainPredictor(train));
      const fromFew = fittedMethods(coding, await trainPredictor(few));
      for (const [task, reference] of Object.entries(tasks)) {
        const { methods } = await compareMethods([...fromFew, fromAll], await casesOf(split, task, coding), {});
        const [frequency, small, whole] = methods.map(({ hitRate }) => Number((100 * hitRate[5].value).toFixed(1)));
        expect(whole).toBeGreaterThanOrEqual(reference);
        expect(methods[2].calibration.error).toBeLessThanOrEqual(0.01);
        // From one sample of 500 to the next, the difference moves by about half a point.
        expect(small).toBeGreaterThanOrEqual(frequency - 0.5);
      }
    },
  );
});

describe.skipIf(!PUBLIC_DATA)("risks within a year", () => {
  it("in the dated MEPS rank better than LightGBM's, and come to what happened", async () => {
    const file = (name) => publicFile(`meps-dated/one-year/${name}.csv.gz`);
    const truth = gunzipSync(readFileSync(file("truth")))
      .toString()
      .trim()
      .split("\n")
      .slice(1);
    const codes = [...new Set(truth.map((line) => line.split(",")[1]))];
    const [model, risks] = ["meps.sequela", "risks.csv"].map(scratch.path);
    sequela(["fit", file("train"), "-o", model]);
    sequela(["predict", model, "--input", file("queries"), "--for", codes.join(), "-o", risks]);
    const scores = JSON.parse(
      execFileSync("node", [publicFile("../tools/score-risks.mjs"), risks, file("truth")], { encoding: "utf8" }),
    );
    expect(scores.meanAuroc).toBeGreaterThanOrEqual(0.675);
    expect(Math.abs(scores.predictedOverObserved - 1)).toBeLessThanOrEqual(0.1);
  });

  it("in the synthetic Medicare claims are, at their highest, within chance of what happened", async () => {
    const { methods } = await evaluate(publicFile("cms-synpuf"), { horizon: "1y", folds: 5, weights: "none" });
    const { predicted, observed, standardError } = methods
      .find(({ name }) => name === "combined")
      .calibration.bins.at(-1);
    expect(Math.abs(predicted - observed)).toBeLessThan(2 * standardError);
  });
});
